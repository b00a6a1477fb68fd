"""ONNX export, checked against PyTorch."""

import logging
import re
import shutil
import tempfile
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn

from modeling_focal import FocalProcessor, FocalReasonerForMultipleChoice, PlainEncoderForMultipleChoice
from modeling_focal.layer_chains import ChainLayer
from modeling_focal.layer_rgcn import GatedRelationalConv
from modeling_focal.modeling_base import ReasonerForMultipleChoice

from .exported import FILE, NEEDS_THE_EXTRA, TOKEN_INPUTS, open_session
from .quantizing import quantize

TOLERANCE = 1e-4
# The modules that stay in fp32 beside int8. They are small, and every answer or proof turns on them.
_STAYS_WHOLE = re.compile(r"head\.(score|chains)|letters|_gate")

_THIRD_AXIS = {
    **dict.fromkeys(TOKEN_INPUTS, "length"),
    "node_spans": "nodes",
    "node_types": "nodes",
    "node_edges": "edges",
    "supernodes": "supernodes",
    "supernode_edges": "supernode_edges",
    "chain_steps": "chain_steps",
}
_CONTEXT = "Rosa is taller than Omar. Omar does not like her. London is a city. If London is a city, it rains. "
_OPTIONS = ["Rosa is taller than Omar.", "Omar likes London and Rosa.", "No.", "It rains.", "She lives in London."]


class _Outputs(nn.Module):
    def __init__(self, model: ReasonerForMultipleChoice) -> None:
        super().__init__()
        self.model = model

    def forward(self, inputs: dict[str, Tensor]) -> tuple[Tensor, ...]:
        output = self.model(**inputs)
        return (output.logits,) if output.chain is None else (output.logits, output.chain)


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


def export_onnx(
    model: ReasonerForMultipleChoice, processor: FocalProcessor, folder: Path, *, int8: bool = False
) -> float:
    """Write model.onnx and the processor. Returns the largest difference from PyTorch's probabilities."""
    if not isinstance(model, FocalReasonerForMultipleChoice | PlainEncoderForMultipleChoice):
        raise ValueError(f"Export takes Focal Reasoner and the plain model, and this is {model.config.title}.")
    try:
        import onnxruntime  # noqa: F401
        import onnxscript  # noqa: F401  The exporter needs it.
    except ImportError as error:
        raise ImportError(NEEDS_THE_EXTRA) from error
    program = _traced(model.float().eval(), processor)
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder) as name:
        draft = Path(name, FILE)
        program.save(draft)
        if not (worst := _largest_difference(draft, model, processor)) <= TOLERANCE:
            raise ValueError(f"The export's probabilities differ from PyTorch's by {worst:.2g}. It is not kept.")
        if int8:
            scopes = {node.name: node.metadata_props.get("namespace", "") for node in program.model.graph}
            quantize(draft, folder / FILE, keep=[name for name, scope in scopes.items() if _STAYS_WHOLE.search(scope)])
            worst = _largest_difference(folder / FILE, model, processor)
        else:
            for file in draft.parent.iterdir():  # Large weights are in a file of their own.
                shutil.move(file, folder)
    processor.save_pretrained(str(folder))
    model.config.save_pretrained(folder)
    return worst


def _batch(processor: FocalProcessor, contexts: list[str], counts: list[int]) -> dict[str, Tensor]:
    options = [(_OPTIONS * 6)[: processor.option_count or count] for count in counts]
    return dict(processor(context=contexts, question="Who is tall?", options=options, return_tensors="pt"))


def _traced(model: ReasonerForMultipleChoice, processor: FocalProcessor) -> Any:
    for module in model.modules():
        if isinstance(module, GatedRelationalConv | ChainLayer):
            module.backend = "native"  # torch-scatter's functions fix sizes that must stay open.
    if model.config.encoder_config.is_encoder_decoder:  # The exporter fails on fused attention with a position bias.
        model.encoder.set_attn_implementation("eager")
    inputs = _batch(processor, [_CONTEXT, "It rains.", "Omar is short."], [4, 3, 4])
    axes: dict[str, Any] = {name: {0: "batch"} for name in inputs}
    for name in inputs:
        axes[name] |= {} if processor.option_count else {1: "options"}
        axes[name] |= {2: _THIRD_AXIS[name]} if name in _THIRD_AXIS else {}
    with _without_the_exporters_notices():
        return torch.onnx.export(
            _Outputs(model).eval(),
            (),
            kwargs={"inputs": inputs},
            input_names=list(inputs),
            output_names=["logits", "chain"] if "chain_steps" in inputs else ["logits"],
            dynamic_shapes={"inputs": axes},
            verbose=False,
        )


@torch.no_grad()
def _largest_difference(file: Path, model: ReasonerForMultipleChoice, processor: FocalProcessor) -> float:
    """Compare the probabilities with PyTorch's, on other shapes than the traced one."""
    session, differences = open_session(file), []
    for inputs in (_batch(processor, [""], [2]), _batch(processor, [_CONTEXT * 2, "Red."], [5, 2])):
        (logits,) = session.run(["logits"], {name: values.numpy() for name, values in inputs.items()})
        differences.append((torch.from_numpy(logits).softmax(-1) - model(**inputs).logits.softmax(-1)).abs().max())
    return torch.stack(differences).max().item()
