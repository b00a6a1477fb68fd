# What the graph head adds to DeBERTa. For the large model, copy this file and name `reclor-deberta-v3-large`.
seeds: [1, 2, 3]
recipe: reclor-deberta-v3-base
runs:
  plain: {architecture: plain, config_overrides: {pooling: mean}}
  focal: {}
