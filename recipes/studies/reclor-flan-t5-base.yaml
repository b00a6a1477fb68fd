# What the graph head adds to a language model.
seeds: [1]
recipe: reclor-flan-t5-base
runs:
  plain: {architecture: plain, config_overrides: {pooling: first}}
  focal: {}
