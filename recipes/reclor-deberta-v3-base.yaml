# ReClor from an entailment model. With --use_cpu --bf16, a step takes about 7.5 s and 6 GB on one Zen 4 core.
# The study `reclor-deberta-v3-settings` compares these settings with others.
data_dir: null  # Yours to give: --data_dir FOLDER
output_dir: outputs/reclor-deberta-v3-base
model_name_or_path: cross-encoder/nli-deberta-v3-base
option_encoding: shared  # `separate` scored higher in that study, but takes over twice as long.
max_seq_length: 384
config_overrides:
  passage_sees_options: false
  regulariser_weight: 0.01
  encoder_config.hidden_dropout_prob: 0
  encoder_config.attention_probs_dropout_prob: 0
frozen_layers: 3
num_train_epochs: 2
learning_rate: 3.0e-5
head_learning_rate: 1.0e-4
warmup_steps: 0.1
weight_decay: 0.01
total_batch_size: 8
per_device_train_batch_size: 8
logging_steps: 50
save_steps: 200
save_total_limit: 1
