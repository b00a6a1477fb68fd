# Every architecture on ReClor with a small encoder. docs/results.md has the outcome.
seeds: [1, 2, 3]
recipe: reclor-small
num_train_epochs: 1
runs:
  plain: {architecture: plain, config_overrides: {pooling: first}}
  plain-separate: {architecture: plain, option_encoding: separate, config_overrides: {pooling: first}}
  plain-mean: {architecture: plain, config_overrides: {pooling: mean}}
  focal: {config_overrides: {graph_version: 1}}
  chains: {config_overrides: {use_chains: true}}
  dagn: {architecture: dagn}
  dependency: {architecture: dependency}
