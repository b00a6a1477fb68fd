# The Focal Reasoner paper's Table 3 in one epoch and the shared encoding. docs/results.md has the outcome.
seeds: [42, 1, 2]
recipe: mutual-roberta-base
option_encoding: shared
num_train_epochs: 1
config_overrides:
  # At the paper's 0.5 the regulariser flattens the encoder's states: see docs/results.md.
  regulariser_weight: 0.01
  # With attention dropout, torch has no fused attention on the CPU.
  encoder_config.attention_probs_dropout_prob: 0
learning_rate: 3.0e-5  # Chosen on a slice of train.
head_learning_rate: 2.0e-4
per_device_train_batch_size: 16
per_device_eval_batch_size: 32
logging_steps: 10
eval_strategy: "no"  # The last checkpoint is scored in any case.
save_strategy: steps
save_steps: 25
runs:
  plain-mean: {architecture: plain, config_overrides: {pooling: mean}}
  plain: {architecture: plain, config_overrides: {pooling: first}}  # It stayed at chance with seed 42.
  focal: {}
  shuffled: {config_overrides: {shuffle_edges: true}}
