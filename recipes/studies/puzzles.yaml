# What the graph is worth on strict puzzles. docs/results.md has the outcome.
seeds: [1, 2, 3]
recipe: puzzles
runs:
  plain: {architecture: plain, config_overrides: {pooling: first}}
  focal: {}
  shuffled: {config_overrides: {shuffle_edges: true}}
