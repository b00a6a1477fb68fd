# ReClor on a CPU. This is not the paper's setting.
data_dir: null  # Yours to give: --data_dir FOLDER
output_dir: outputs/reclor-small
max_seq_length: 192
num_train_epochs: 2
model_name_or_path: sentence-transformers/all-MiniLM-L6-v2
option_encoding: shared
config_overrides:
  # At the paper's 0.5 the regulariser flattens this small encoder's states: see docs/results.md.
  regulariser_weight: 0.01
  # With attention dropout, torch has no fused attention on the CPU.
  encoder_config.attention_probs_dropout_prob: 0
learning_rate: 1.0e-4
head_learning_rate: 5.0e-4
warmup_steps: 0.1
weight_decay: 0.01
total_batch_size: 16
per_device_train_batch_size: 16
logging_steps: 25
save_steps: 100
save_total_limit: 1
