# ReClor with LoRA on a 7B decoder, for a GPU with bf16. Not run: its settings are the usual ones, and untuned.
data_dir: null  # Yours to give: --data_dir FOLDER
output_dir: outputs/reclor-qwen-7b-lora
model_name_or_path: Qwen/Qwen2.5-7B-Instruct
dtype: bfloat16
bf16: true
use_lora: true
lora_rank: 16
activation_checkpointing: true
max_seq_length: 512
config_overrides:
  regulariser_weight: 0.01
num_train_epochs: 1
learning_rate: 1.0e-4
head_learning_rate_factor: 1
warmup_steps: 0.1
total_batch_size: 16
per_device_train_batch_size: 16  # A ceiling. A single process halves it if memory runs out.
per_device_eval_batch_size: 4
logging_steps: 10
save_steps: 100
save_total_limit: 1
