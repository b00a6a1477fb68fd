# `make demo`: generated logic puzzles, sized for two CPU cores.
output_dir: outputs/demo
model_name_or_path: sentence-transformers/all-MiniLM-L6-v2
option_encoding: shared
puzzle_train_size: 3200
puzzle_eval_size: 450
breakdown_columns: [family, depth]
config_overrides:
  regulariser_weight: 0.01
  # Each puzzle is seen once, so dropout would only cost time.
  head_dropout: 0
  encoder_config.attention_probs_dropout_prob: 0
  encoder_config.hidden_dropout_prob: 0
num_train_epochs: 1
learning_rate: 1.5e-4
head_learning_rate: 1.0e-3
warmup_steps: 0.1
total_batch_size: 8
per_device_train_batch_size: 8
logging_steps: 25
save_strategy: "no"
