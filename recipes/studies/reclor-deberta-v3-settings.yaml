# The choices behind `reclor-deberta-v3-base`, tried on the model of half its depth. Each run changes one thing in the first.
# Give --train_file and --validation_fraction, so that they are made on a held-out part of train.
seeds: [1]
recipe: reclor-deberta-v3-base
model_name_or_path: cross-encoder/nli-deberta-v3-small
max_train_samples: 1200
num_train_epochs: 1
save_strategy: "no"
data_seed: 0
option_encoding: shared
config_overrides: {passage_sees_options: false}
frozen_layers: 1
learning_rate: 3.0e-5
head_learning_rate: 1.0e-4
runs:
  first: {}
  sees-options: {config_overrides: {passage_sees_options: true}}
  higher-rates: {learning_rate: 8.0e-5, head_learning_rate: 3.0e-4}
  half-frozen: {frozen_layers: 3}
  separate: {option_encoding: separate}
  # As many questions as `separate` trains in the time of `first`.
  separate-same-time: {option_encoding: separate, max_train_samples: 545}
