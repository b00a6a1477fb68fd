"""Runs commands on each rank of a process group. One that opens with "fsdp" is really sharded, and
one with "fsdp-shards" also keeps its state in shards, as Accelerate does by default.

On CPU ranks Accelerate would ignore an FSDP config without a word, so its state is corrected here.
"""

import gc
import json
import os
import sys
from pathlib import Path

import torch
from accelerate.commands.launch import _validate_launch_command, launch_command_parser
from accelerate.state import AcceleratorState, DistributedType, PartialState
from accelerate.utils.launch import prepare_multi_gpu_env
from torch.distributed.fsdp import FSDPModule

from focal_reasoner.cli import main
from focal_reasoner.training.trainer import ReasonerTrainer

CONFIG = Path(__file__).parents[1] / "recipes/accelerate/fsdp.yaml"
real_init, real_step = AcceleratorState.__init__, ReasonerTrainer.training_step


def sharding_init(self, *args, fsdp_plugin=None, **kwargs):
    real_init(self, *args, fsdp_plugin=fsdp_plugin, **kwargs)
    if fsdp_plugin is not None and self.distributed_type == DistributedType.MULTI_CPU:
        self.distributed_type = PartialState._shared_state["distributed_type"] = DistributedType.FSDP
        if self._mixed_precision != "no":
            fsdp_plugin.set_mixed_precision(self._mixed_precision)
        self.fsdp_plugin = fsdp_plugin


def checked_step(self, model, *args, **kwargs):
    assert isinstance(
        model, FSDPModule if "ACCELERATE_USE_FSDP" in os.environ else torch.nn.parallel.DistributedDataParallel
    )
    return real_step(self, model, *args, **kwargs)


def flatten_as_cudnn_does(self):
    """cuDNN moves a recurrent layer's weights into one buffer of its own."""
    for weight in filter(lambda weight: type(weight) is torch.nn.Parameter, self._flat_weights):
        weight.data = weight.data.clone()


AcceleratorState.__init__, ReasonerTrainer.training_step = sharding_init, checked_step
torch.nn.RNNBase.flatten_parameters = flatten_as_cudnn_does
launch, _, _ = _validate_launch_command(launch_command_parser().parse_args(["--config_file", str(CONFIG), "none.py"]))
launch.main_process_port = 0
variables = {name: value for name, value in prepare_multi_gpu_env(launch).items() if "FSDP" in name}
for kind, *argv in json.loads(Path(sys.argv[1]).read_text()):
    for name, value in variables.items():
        os.environ.update({name: value}) if kind != "ddp" else os.environ.pop(name, None)
    if kind == "fsdp-shards":
        os.environ["FSDP_STATE_DICT_TYPE"] = "SHARDED_STATE_DICT"
    main(argv)
    gc.freeze()  # Every Trainer collects garbage, and would walk all that is imported.
    torch.distributed.barrier()
os._exit(0)  # FSDP keeps the process group alive, and a gloo thread that outlives Python can abort it.
