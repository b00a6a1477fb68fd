# Strict puzzles: train on shallow ones, and score deeper ones with unseen names. Sized for one CPU core.
output_dir: outputs/puzzles
model_name_or_path: google/bert_uncased_L-2_H-128_A-2
option_encoding: shared
max_seq_length: 256
puzzle_strict: true
puzzle_train_size: 18000
puzzle_eval_size: 2000
puzzle_depths: [1, 2, 3]
puzzle_eval_depths: [4, 5]
breakdown_columns: [family, depth]
do_train: true
do_eval: true
do_predict: true
config_overrides:
  graph_version: 1
  # At the paper's 0.5 the regulariser flattens a small encoder's states: see docs/results.md.
  regulariser_weight: 0.01
  # Each puzzle is seen only twice, and dropout is slow on a CPU.
  encoder_config.attention_probs_dropout_prob: 0
  encoder_config.hidden_dropout_prob: 0
num_train_epochs: 2
learning_rate: 3.0e-4
head_learning_rate: 1.0e-3
warmup_steps: 0.1
weight_decay: 0.01
total_batch_size: 32
per_device_train_batch_size: 32
per_device_eval_batch_size: 64
logging_steps: 50
save_steps: 200
save_total_limit: 1
