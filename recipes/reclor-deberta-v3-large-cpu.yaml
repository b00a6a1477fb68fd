# ReClor from a large entailment model, on a CPU. Add --use_cpu --bf16 where the CPU has bfloat16 instructions.
# The batch and warm-up are the paper's. Stop it at any time, and run the same command again to go on.
data_dir: null  # Yours to give: --data_dir FOLDER
output_dir: outputs/reclor-deberta-v3-large-cpu
# Its training had long passages, and no exam questions. cross-encoder/nli-deberta-v3-large, which saw only single
# sentences, needed 1,800 questions to reach the loss at which this model starts.
model_name_or_path: MoritzLaurer/DeBERTa-v3-large-mnli-fever-anli-ling-wanli
option_encoding: separate  # It beat `shared` on held-out questions, in the study `reclor-deberta-v3-settings`.
max_seq_length: 384
config_overrides:
  regulariser_weight: 0.01
  encoder_config.hidden_dropout_prob: 0  # In one epoch no question is seen twice.
  encoder_config.attention_probs_dropout_prob: 0
frozen_layers: 6  # In that study, freezing half of the layers cost nothing.
num_train_epochs: 1
learning_rate: 1.0e-5  # The highest that DeBERTa-v3's authors use, since there is only one epoch.
head_learning_rate: 3.0e-5  # About the same multiple as in `reclor-deberta-v3-base`.
warmup_steps: 0.1
weight_decay: 0.01
total_batch_size: 16
per_device_train_batch_size: 4
logging_steps: 2
save_strategy: "no"
save_minutes: 20
save_total_limit: 1
