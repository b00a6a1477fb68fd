data_dir: null
model_name_or_path: sentence-transformers/all-MiniLM-L6-v2
option_encoding: shared
config_overrides:
  encoder_config.attention_probs_dropout_prob: 0
max_seq_length: 192
num_train_epochs: 1
learning_rate: 1e-4
head_learning_rate: 5e-4
warmup_steps: 0.1
weight_decay: 0.01
total_batch_size: 16
per_device_train_batch_size: 4
logging_steps: 10
save_steps: 100
save_total_limit: 1
output_dir: outputs/mutual-small
