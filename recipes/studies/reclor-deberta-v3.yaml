# What the graph head adds to DeBERTa, and whether its edges are why. For the large model, copy this file and name
# `reclor-deberta-v3-large`.
seeds: [42, 1, 2]
recipe: reclor-deberta-v3-base
runs:
  plain: {architecture: plain, config_overrides: {pooling: mean}}
  focal: {}
  shuffled: {config_overrides: {shuffle_edges: true}}
