# Men, Yi and Li, Table II: DAGN with a Transformer block, 10 epochs.
# Settings that the paper does not give are those of DAGN's published script. See docs/dagn.md.
data_dir: null  # Yours to give: --data_dir FOLDER
output_dir: outputs/reclor-dagn-transformer
architecture: dagn
model_name_or_path: FacebookAI/roberta-large
option_encoding: separate
max_seq_length: 256
config_overrides:
  sequence_block: transformer
num_train_epochs: 10
learning_rate: 5.0e-6
head_learning_rate_factor: 1
warmup_steps: 0
adam_epsilon: 1.0e-6
weight_decay: 0.01
total_batch_size: 16
per_device_train_batch_size: 16  # A ceiling. A single process halves it if memory runs out.
logging_steps: 50
eval_strategy: epoch
save_strategy: epoch
save_total_limit: 1
