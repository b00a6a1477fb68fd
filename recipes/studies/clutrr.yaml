# What chains are worth on CLUTRR. docs/results.md has the outcome.
seeds: [1]
recipe: clutrr
runs:
  chains: {}
  plain-mean: {architecture: plain, config_overrides: {pooling: mean}}
  head-alone: {config_overrides: {use_chains: false}}
  shuffled: {config_overrides: {shuffle_edges: true}}
