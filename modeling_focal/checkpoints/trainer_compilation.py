"""Giving a Trainer's `torch_compile` to our model's own `compile`, where Accelerate would compile all of the model."""

from typing import Any

from accelerate.utils import DynamoBackend


def compile_if_requested(trainer: Any, model: Any) -> None:
    """Compile the model if the Trainer's arguments or `accelerate launch` ask for it, and keep Accelerate from it."""
    plugin = trainer.accelerator.state.dynamo_plugin
    if plugin.backend != DynamoBackend.NO:
        has_cuda_graphs = plugin.mode in ("reduce-overhead", "max-autotune") or plugin.backend == "CUDAGRAPHS"
        if has_cuda_graphs and trainer.args.gradient_accumulation_steps > 1:
            raise ValueError(
                "This --torch_compile_mode or backend uses CUDA graphs, which can give wrong gradients when those are "
                "accumulated. Use --torch_compile alone, or a batch that holds a whole step."
            )
        settings = {"backend": DynamoBackend(plugin.backend).value.lower(), "options": plugin.options}
        model.compile(**settings, mode=None if plugin.mode == "default" else plugin.mode)
        plugin.backend = DynamoBackend.NO
