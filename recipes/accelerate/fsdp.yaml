# Weights, gradients and optimiser state sharded over the GPUs. Set the count with `accelerate launch --num_processes N`.
compute_environment: LOCAL_MACHINE
distributed_type: FSDP
num_machines: 1
num_processes: 2
mixed_precision: "no"  # Pass --bf16 or --fp16 to the script.
use_cpu: false
fsdp_config:
  fsdp_version: 2
  fsdp_auto_wrap_policy: TRANSFORMER_BASED_WRAP  # By the encoder's own layers.
  fsdp_reshard_after_forward: true
  fsdp_state_dict_type: FULL_STATE_DICT  # For the optimiser and resuming. The model itself is always saved whole.
  fsdp_cpu_ram_efficient_loading: false  # The head is made on every rank, after the encoder has loaded.
  fsdp_offload_params: false
