# Whether the fusion is what puts Focal Reasoner below a plain model on ReClor. It is judged on a held-out part of train.
seeds: [2]
recipe: reclor-small
num_train_epochs: 1
validation_fraction: 0.15
runs:
  plain-mean: {architecture: plain, config_overrides: {pooling: mean}}
  focal: {}
  zero-fusion: {config_overrides: {fusion_starts_at_zero: true}}
