# ReClor on an instruction-tuned encoder-decoder, for one epoch. It is sized for two hours of one CPU core in fp32.
data_dir: null  # Yours to give: --data_dir FOLDER
output_dir: outputs/reclor-flan-t5-base
model_name_or_path: google/flan-t5-base
max_seq_length: 512
config_overrides:
  regulariser_weight: 0.01
  encoder_config.dropout_rate: 0
  # The same function as T5's own, in one kernel.
  encoder_config.dense_act_fn: gelu_pytorch_tanh
# LoRA on the upper half of the encoder, and on the decoder.
frozen_layers: 6
use_lora: true
lora_rank: 16
lora_target_modules: [q, v, o, wi_1, wo]
num_train_epochs: 1
learning_rate: 1.5e-3
head_learning_rate: 2.0e-4
warmup_steps: 0.05
total_batch_size: 8
per_device_train_batch_size: 2  # Small tensors stay in a CPU's cache. On a GPU, give 8.
logging_steps: 20
save_steps: 100
save_total_limit: 1
