# The Focal Reasoner paper's Table 3, on MuTual.
seeds: [1, 2, 3]
recipe: mutual-roberta-base
runs:
  plain: {architecture: plain, config_overrides: {pooling: first}}
  focal: {}
