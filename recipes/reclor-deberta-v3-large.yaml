# ReClor from a large entailment model, on one GPU. Add --bf16 where the GPU has it.
# The backbone and the rates are those of `reclor-deberta-v3-large-cpu`. This recipe itself has run on a tiny model only.
data_dir: null  # Yours to give: --data_dir FOLDER
output_dir: outputs/reclor-deberta-v3-large
model_name_or_path: MoritzLaurer/DeBERTa-v3-large-mnli-fever-anli-ling-wanli
option_encoding: separate  # It beat `shared` on held-out questions, in the study `reclor-deberta-v3-settings`.
max_seq_length: 384
config_overrides:
  regulariser_weight: 0.01
frozen_layers: 0
num_train_epochs: 3
learning_rate: 1.0e-5
head_learning_rate: 3.0e-5
warmup_steps: 0.1
weight_decay: 0.01
total_batch_size: 16
per_device_train_batch_size: 16  # A ceiling. A single process halves it if memory runs out.
logging_steps: 50
save_strategy: epoch
save_total_limit: 1
