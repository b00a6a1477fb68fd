"""Telling a user who runs in full precision that the hardware has a faster one."""

import logging

import torch

logger = logging.getLogger(__name__)


def has_fast_bf16(device: torch.device) -> bool:
    """Tell whether a device has instructions for bfloat16. Where it is emulated, it is slower than fp32."""
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    capabilities = torch.cpu.get_capabilities()
    return device.type == "cpu" and any(capabilities.get(name) for name in ("amx_bf16", "avx512_bf16"))


def suggest_bf16(device: torch.device, flags: str) -> None:
    if has_fast_bf16(device):
        logger.info("This hardware has fast bfloat16, and this run is in fp32. To use it, add: %s", flags)
