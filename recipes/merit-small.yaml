# `focal-reasoner pretrain merit-small --train_file TEXT`: MERIt on a CPU. This is not the paper's setting.
output_dir: outputs/merit-small
model_name_or_path: sentence-transformers/all-MiniLM-L6-v2
option_encoding: shared
max_seq_length: 192
breakdown_columns: [kind, counterfactual]
config_overrides:
  pooling: first
  # With attention dropout, torch has no fused attention on the CPU.
  encoder_config.attention_probs_dropout_prob: 0
num_train_epochs: 1
learning_rate: 1.0e-4
head_learning_rate: 1.0e-3
warmup_steps: 0.1
weight_decay: 0.01
total_batch_size: 16
per_device_train_batch_size: 16
logging_steps: 25
save_steps: 100
save_total_limit: 1
