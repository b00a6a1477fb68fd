# RACE with RoBERTa-large on one GPU, as a first stage. Add --bf16 where the GPU has it. Then train on ReClor with
#   focal-reasoner train reclor-roberta-large --model_name_or_path outputs/race-roberta-large --data_dir data/reclor
# It has run with a small model only, and its settings are not tuned.
data_dir: null  # Yours to give: --data_dir FOLDER, or --dataset_name ehovy/race --dataset_config_name all
output_dir: outputs/race-roberta-large
model_name_or_path: FacebookAI/roberta-large
option_encoding: separate
max_seq_length: 512
config_overrides:
  # These three are those of reclor-roberta-large, so that it goes on with this head.
  graph_version: 1
  num_graph_layers: 2
  option_interaction: concat
  regulariser_weight: 0.01  # With the paper's sum over facts, a long passage would outweigh its answer.
num_train_epochs: 3
learning_rate: 1.0e-5
head_learning_rate: 1.0e-4
warmup_steps: 0.1
weight_decay: 0.01
total_batch_size: 16
per_device_train_batch_size: 16  # A ceiling. A single process halves it if memory runs out.
logging_steps: 100
eval_strategy: epoch
save_steps: 1000
save_total_limit: 1
