# Focal Reasoner on ReClor with RoBERTa-large, as in the paper's experimental setup.
# Where the paper cannot be followed, docs/reproducing.md lists it for all of these recipes.
data_dir: null  # Yours to give: --data_dir FOLDER
output_dir: outputs/reclor-roberta-large
model_name_or_path: FacebookAI/roberta-large
option_encoding: separate
max_seq_length: 384
config_overrides:
  graph_version: 1
  num_graph_layers: 2
  option_interaction: concat
  answer_weight: 1.0
  regulariser_weight: 0.5
  regulariser_reduction: sum
  head_dropout: 0.1
num_train_epochs: 10
learning_rate: 8.0e-6
head_learning_rate_factor: 1
warmup_steps: 0.1
weight_decay: 0.01
total_batch_size: 16
per_device_train_batch_size: 16  # A ceiling. A single process halves it if memory runs out.
logging_steps: 50
eval_strategy: epoch
save_strategy: epoch
save_total_limit: 1
