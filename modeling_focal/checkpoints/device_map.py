"""Keeping the head in working order under a `device_map`."""

from typing import Any


def keep_head_loaded(model: Any) -> None:
    """Bring back a head that the map has offloaded. Its layers read each other's weights, which no hook would fetch."""
    hook = getattr(model.head, "_hf_hook", None)
    if hook is None or not any(weight.is_meta for weight in model.head.parameters()):
        return
    try:
        from accelerate.hooks import AlignDevicesHook, add_hook_to_module, remove_hook_from_module
    except ImportError as error:
        raise ImportError("A device_map needs Accelerate. Install it with `pip install accelerate`.") from error
    weights = {}
    for prefix, module in model.head.named_modules():
        for name, _ in module.named_parameters(recurse=False):
            hooks = getattr(module._hf_hook, "hooks", [module._hf_hook])
            (own,) = (each for each in hooks if each.offload)
            weights[f"{prefix}.{name}".lstrip(".")] = own.weights_map[name].to(device := own.execution_device)
    remove_hook_from_module(model.head, recurse=True)
    model.head.load_state_dict(weights, assign=True)
    add_hook_to_module(model.head, AlignDevicesHook(device))
