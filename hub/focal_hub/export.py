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
from modeling_focal.architectures.base_model import ReasonerForMultipleChoice
from modeling_focal.backbones.attention_implementation import set_attention_implementation
from modeling_focal.chains.layer import ChainLayer
from modeling_focal.layers.rgcn import GatedRelationalConv

from .onnx_model import FILE, NEEDS_THE_EXTRA, TOKEN_INPUTS
from .onnx_parity import Parity, batch_to_trace, logits_of, other_shapes, single_questions
from .quantization import quantize

logger = logging.getLogger(__name__)

TOLERANCE = 1e-4  # Of a probability.
MOST_NOISE = 0.15  # In int8. See `Parity`.
# The modules that stay in fp32 beside int8. They are small, and every answer or walk turns on them.
_STAYS_WHOLE = re.compile(r"head\.(score|chains)|letters|encoder\.entailment|_gate")

_THIRD_AXIS = {
    **dict.fromkeys(TOKEN_INPUTS, "length"),
    "node_spans": "nodes",
    "node_types": "nodes",
    "node_edges": "edges",
    "supernodes": "supernodes",
    "supernode_edges": "supernode_edges",
    "chain_steps": "chain_steps",
}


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
    notices = logging.getLogger("torch.onnx")
    level = notices.level
    notices.setLevel(logging.ERROR)
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    finally:
        notices.setLevel(level)


def export_onnx(
    model: ReasonerForMultipleChoice, processor: FocalProcessor, folder: Path, *, int8: bool = False
) -> float:
    """Write model.onnx, the config and the processor. Returns the largest difference from PyTorch's probabilities."""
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
        file, batches = Path(name, FILE), other_shapes(processor)
        program.save(file)
        if not (worst := Parity.of(file, batches, logits_of(model, batches)).largest_difference) <= TOLERANCE:
            raise ValueError(f"The export's probabilities differ from PyTorch's by {worst:.2g}. It is not kept.")
        if int8:
            scopes = {node.name: node.metadata_props.get("namespace", "") for node in program.model.graph}
            keep = [node for node, scope in scopes.items() if _STAYS_WHOLE.search(scope)]
            file, worst = _fastest_faithful_int8(file, keep, model, processor)
        for part in file.parent.iterdir():  # Large weights are in a file of their own.
            shutil.move(part, folder)
    processor.save_pretrained(str(folder))
    model.config.save_pretrained(folder)
    return worst


def _fastest_faithful_int8(
    source: Path, keep: list[str], model: ReasonerForMultipleChoice, processor: FocalProcessor
) -> tuple[Path, float]:
    """Quantize in the fastest way that the answers survive. Gives that file, and its largest difference."""
    batches = single_questions(processor)
    expected, target = logits_of(model, batches), source.parent / "int8" / FILE
    # A few of a language model's values are huge, and leave the rest of their tensor no precision.
    for inputs_too in [True, False] if model.letters is None else [False]:
        target.parent.mkdir()
        quantize(source, target, keep=keep, inputs_too=inputs_too)
        found = Parity.of(target, batches, expected)
        if not found.changed and found.noise <= MOST_NOISE:
            return target, found.largest_difference
        shutil.rmtree(target.parent)
        if inputs_too:
            logger.warning("Computing in int8 changes this model's answers, so only its weights are stored in int8.")
    raise ValueError(
        f"Int8 changes {found.changed} of {found.questions} trial answers, and its errors are {found.noise:.0%} of the "
        "differences between the options. Nothing is kept. Export this model without --quantize."
    )


def _traced(model: ReasonerForMultipleChoice, processor: FocalProcessor) -> Any:
    for module in model.modules():
        if isinstance(module, GatedRelationalConv | ChainLayer):
            module.backend = "native"  # torch-scatter's functions fix sizes that must stay open.
    if model.config.encoder_config.is_encoder_decoder:  # The exporter fails on fused attention with a position bias.
        set_attention_implementation(model.encoder, "eager")
    inputs = batch_to_trace(processor)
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
