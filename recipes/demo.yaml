# `make demo`: learns to follow chains on short puzzles, and is scored on longer ones with unseen names.
output_dir: outputs/demo
model_name_or_path: google/bert_uncased_L-2_H-128_A-2
option_encoding: shared
puzzle_strict: true
puzzle_families: [all]
puzzle_train_size: 6400
puzzle_eval_size: 480
puzzle_depths: [1, 2, 3]
puzzle_eval_depths: [4, 5, 6]
breakdown_columns: [family]
preprocessing_num_workers: 2
config_overrides:
  use_chains: true
  regulariser_weight: 0.01
  # Each puzzle is seen once, so dropout would only cost time.
  head_dropout: 0
  encoder_config.attention_probs_dropout_prob: 0
  encoder_config.hidden_dropout_prob: 0
num_train_epochs: 1
learning_rate: 1.0e-4
head_learning_rate_factor: 1
warmup_steps: 0.1
total_batch_size: 16
per_device_train_batch_size: 16
logging_steps: 50
save_strategy: "no"
