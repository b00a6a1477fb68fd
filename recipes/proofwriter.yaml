# ProofWriter's statements as True, False or Unknown, on a CPU.
data_dir: null  # Yours to give: --data_dir FOLDER
output_dir: outputs/proofwriter
model_name_or_path: google/bert_uncased_L-2_H-128_A-2
option_encoding: shared
config_overrides:
  use_chains: true
  regulariser_weight: 0.01
  # With attention dropout, torch has no fused attention on the CPU.
  encoder_config.attention_probs_dropout_prob: 0
num_train_epochs: 2
learning_rate: 1.0e-4
head_learning_rate_factor: 1
warmup_steps: 0.1
total_batch_size: 16
per_device_train_batch_size: 16
logging_steps: 50
save_steps: 200
save_total_limit: 1
