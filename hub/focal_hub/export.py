"""ONNX export, checked against PyTorch."""

import logging
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from modeling_focal import FocalProcessor, FocalReasonerForMultipleChoice, PlainEncoderForMultipleChoice
from modeling_focal.layer_chains import ChainLayer
from modeling_focal.layer_rgcn import GatedRelationalConv
from modeling_focal.modeling_base import ReasonerForMultipleChoice

TOLERANCE = 1e-4

_THIRD_AXIS = {
    "input_ids": "length",
    "attention_mask": "length",
    "segment_ids": "length",
    "node_spans": "nodes",
    "node_types": "nodes",
    "node_edges": "edges",
    "supernodes": "supernodes",
    "supernode_edges": "supernode_edges",
    "chain_steps": "chain_steps",
}
_CONTEXT = "Rosa is taller than Omar. Omar does not like her. London is a city. If London is a city, it rains. "
_OPTIONS = ["Rosa is taller than Omar.", "Omar likes London and Rosa.", "No.", "It rains.", "She lives in London."]


class _Logits(nn.Module):
    def __init__(self, model: ReasonerForMultipleChoice) -> None:
        super().__init__()
        self.model = model

    def forward(self, inputs: dict[str, Tensor]) -> Tensor:
        return self.model(**inputs).logits


@contextmanager
def _without_the_exporters_notices() -> Iterator[None]:
    """Silence what the exporter says of its own insides. The check against PyTorch tells whether it worked."""
    logger = logging.getLogger("torch.onnx")
    level = logger.level
    logger.setLevel(logging.ERROR)
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    finally:
        logger.setLevel(level)


def export_onnx(model: ReasonerForMultipleChoice, processor: FocalProcessor, folder: Path) -> float:
    """Write model.onnx and the processor. Returns the largest difference from PyTorch's probabilities."""
    if not isinstance(model, FocalReasonerForMultipleChoice | PlainEncoderForMultipleChoice):
        raise ValueError(f"Export takes Focal Reasoner and the plain model, and this is {model.config.title}.")
    if model.config.option_encoding == "listed":
        raise ValueError("Export takes models on encoders, and this one is on a language model.")
    try:
        import onnxruntime
        import onnxscript  # noqa: F401  The exporter needs it.
    except ImportError as error:
        raise ImportError("Export needs the `onnx` extra. In a checkout: pip install '.[onnx]'") from error
    model = model.float().eval()
    for module in model.modules():
        if isinstance(module, GatedRelationalConv | ChainLayer):
            module.backend = "native"  # torch-scatter's functions fix sizes that must stay open.

    def batch(contexts: list[str], counts: list[int]) -> dict[str, Tensor]:
        options = [(_OPTIONS * 6)[: processor.option_count or count] for count in counts]
        return dict(processor(context=contexts, question="Who is tall?", options=options, return_tensors="pt"))

    traced = batch([_CONTEXT, "It rains.", "Omar is short."], [4, 3, 4])
    axes: dict[str, Any] = {name: {0: "batch"} for name in traced}
    for name in traced:
        axes[name] |= {} if processor.option_count else {1: "options"}
        axes[name] |= {2: _THIRD_AXIS[name]} if name in _THIRD_AXIS else {}
    with _without_the_exporters_notices():
        program: Any = torch.onnx.export(
            _Logits(model).eval(),
            (),
            kwargs={"inputs": traced},
            input_names=list(traced),
            output_names=["logits"],
            dynamic_shapes={"inputs": axes},
            verbose=False,
        )
    folder.mkdir(parents=True, exist_ok=True)
    program.save(folder / "model.onnx")
    model.config.save_pretrained(folder)
    processor.save_pretrained(str(folder))

    session = onnxruntime.InferenceSession(folder / "model.onnx", providers=["CPUExecutionProvider"])
    worst = 0.0
    for inputs in (batch([""], [2]), batch([_CONTEXT * 2, "Red."], [5, 2])):
        (logits,) = session.run(None, {name: values.numpy() for name, values in inputs.items()})
        with torch.no_grad():
            difference = torch.from_numpy(logits).softmax(-1) - model(**inputs).logits.softmax(-1)
        worst = float(np.maximum(worst, difference.abs().max().item()))
    if not worst <= TOLERANCE:
        (folder / "model.onnx").unlink()
        raise ValueError(f"The exported model's probabilities differ from PyTorch's by {worst:.2g}, so it was removed.")
    return worst
