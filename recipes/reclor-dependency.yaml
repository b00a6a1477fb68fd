# Men, Yi and Li, Table II: DepReasoner.
# Settings that the paper does not give are ours. See docs/dependency.md.
data_dir: null  # Yours to give: --data_dir FOLDER
output_dir: outputs/reclor-dependency
architecture: dependency
model_name_or_path: distilbert/distilbert-base-uncased
option_encoding: separate
max_seq_length: 256
num_train_epochs: 10
learning_rate: 2.0e-5
head_learning_rate: 5.0e-4
warmup_steps: 0.1
weight_decay: 0.01
total_batch_size: 16
per_device_train_batch_size: 16
logging_steps: 50
eval_strategy: epoch
save_strategy: epoch
save_total_limit: 1
