model_name_or_path: encoder
train_file: questions.jsonl
validation_file: questions.jsonl
option_encoding: shared
config_overrides:
  regulariser_weight: 0.1
use_lora: true
lora_rank: 2
max_steps: 6
learning_rate: 0.02
head_learning_rate: 0.03
total_batch_size: 4
save_strategy: "no"
use_cpu: true
