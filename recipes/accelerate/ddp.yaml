# One process per GPU, each with the whole model. Set the count with `accelerate launch --num_processes N`.
compute_environment: LOCAL_MACHINE
distributed_type: MULTI_GPU
num_machines: 1
num_processes: 2
mixed_precision: "no"  # Pass --bf16 or --fp16 to the script.
use_cpu: false
