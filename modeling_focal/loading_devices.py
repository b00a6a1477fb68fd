"""Spreading a model over devices, for a `device_map`."""

from typing import Any


def placed(model: Any, device_map: Any = None, max_memory: Any = None, offload_folder: Any = None) -> Any:
    """Spread a model over devices as `from_pretrained` would. An adapter is merged first, on the CPU."""
    if device_map is None:
        return model
    try:
        from accelerate import dispatch_model, infer_auto_device_map
    except ImportError as error:
        raise ImportError("A device_map needs Accelerate. Install it with `pip install accelerate`.") from error
    if device_map in ("auto", "balanced", "balanced_low_0", "sequential"):
        device_map = infer_auto_device_map(model, max_memory, no_split_module_classes=list(model._no_split_modules))
    return dispatch_model(
        model, device_map if isinstance(device_map, dict) else {"": device_map}, offload_dir=offload_folder
    )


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
