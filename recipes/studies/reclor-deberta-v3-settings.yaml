# The choices behind `reclor-deberta-v3-base`. Each run changes one thing in the first.
# Give --train_file and --validation_fraction, so that they are made on a held-out part of train.
seeds: [1, 2]
recipe: reclor-deberta-v3-base
data_seed: 0
option_encoding: shared
config_overrides: {passage_sees_options: false}
frozen_layers: 3
learning_rate: 3.0e-5
head_learning_rate: 1.0e-4
runs:
  first: {}
  sees-options: {config_overrides: {passage_sees_options: true}}
  separate: {option_encoding: separate, num_train_epochs: 1}  # It costs over twice as much a question.
  separate-two-epochs: {option_encoding: separate}
  lower-rate: {learning_rate: 1.5e-5}
  higher-rate: {learning_rate: 6.0e-5}
  higher-head-rate: {head_learning_rate: 5.0e-4}
  frozen-0: {frozen_layers: 0}
  frozen-6: {frozen_layers: 6}
