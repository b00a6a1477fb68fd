# Whether Focal Reasoner is below a plain model on ReClor with another seed too, and whether its fusion is why.
# Give --validation_fraction, so that the choice is made on a held-out part of train.
seeds: [2]
recipe: reclor-small
num_train_epochs: 1
data_seed: 0
runs:
  plain-mean: {architecture: plain, config_overrides: {pooling: mean}}
  focal: {}
  zero-fusion: {config_overrides: {fusion_starts_at_zero: true}}
