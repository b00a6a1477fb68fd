# What the graph head adds to DeBERTa-v3-base, and how much of that its edges give.
seeds: [42, 1, 2]
recipe: reclor-deberta-v3-base
runs:
  plain: {architecture: plain, config_overrides: {pooling: mean}}
  focal: {}
  shuffled: {config_overrides: {shuffle_edges: true}}
