# The Focal Reasoner paper's Table 3 in one epoch and the shared encoding.
seeds: [42, 1, 2]
recipe: mutual-roberta-base
option_encoding: shared
num_train_epochs: 1
head_learning_rate: 2.0e-4
per_device_train_batch_size: 16
per_device_eval_batch_size: 32
runs:
  plain: {architecture: plain}
  focal: {}
  shuffled: {config_overrides: {shuffle_edges: true}}
