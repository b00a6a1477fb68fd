# What chains are worth on ProofWriter. docs/results.md has the outcome.
seeds: [1]
recipe: proofwriter
runs:
  chains: {}
  plain-mean: {architecture: plain, config_overrides: {pooling: mean}}
  head-alone: {config_overrides: {use_chains: false}}
  shuffled: {config_overrides: {shuffle_edges: true}}
