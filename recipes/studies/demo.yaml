# What chains are worth on the demo's puzzles. docs/results.md has the outcome.
seeds: [1, 2, 3, 4, 5]
recipe: demo
runs:
  chains: {}
  plain-mean: {architecture: plain, config_overrides: {pooling: mean}}
  head-alone: {config_overrides: {use_chains: false}}
  shuffled: {config_overrides: {shuffle_edges: true}}
