# Every architecture on ReClor with a small encoder. docs/results.md has the outcome.
seeds: [1, 2, 3]
recipe: reclor-small
num_train_epochs: 1
runs:
  plain: {architecture: plain}
  plain-separate: {architecture: plain, option_encoding: separate}
  plain-mean: {architecture: plain, config_overrides: {pooling: mean}}
  focal: {}
  dagn: {architecture: dagn}
  dependency: {architecture: dependency}
