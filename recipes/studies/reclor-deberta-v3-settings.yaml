# The choices behind `reclor-deberta-v3-base`. Each run changes one thing in that recipe.
# Give --train_file and --validation_fraction, so that they are made on a held-out part of train.
seeds: [1, 2]
recipe: reclor-deberta-v3-base
save_strategy: "no"
data_seed: 0
runs:
  recipe: {}
  sees-options: {config_overrides: {passage_sees_options: true}}
  separate: {option_encoding: separate}
  lower-rate: {learning_rate: 1.5e-5}
  higher-rate: {learning_rate: 6.0e-5}
  higher-head-rate: {head_learning_rate: 5.0e-4}
  frozen-0: {frozen_layers: 0}
  frozen-6: {frozen_layers: 6}
