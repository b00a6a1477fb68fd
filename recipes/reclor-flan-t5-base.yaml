# ReClor on an instruction-tuned encoder-decoder, for one epoch. Not run: it has no measured result.
data_dir: null  # Yours to give: --data_dir FOLDER
output_dir: outputs/reclor-flan-t5-base
model_name_or_path: google/flan-t5-base
max_seq_length: 512
config_overrides:
  regulariser_weight: 0.01
  encoder_config.dropout_rate: 0
num_train_epochs: 1
learning_rate: 2.0e-4
warmup_steps: 0.1
total_batch_size: 16
per_device_train_batch_size: 8
logging_steps: 10
save_steps: 25
save_total_limit: 1
