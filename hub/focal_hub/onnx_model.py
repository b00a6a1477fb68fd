"""An exported folder behind the interface of a model, so that the commands can run it."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn

from modeling_focal.base.losses import ReasonerOutput

FILE = "model.onnx"
NEEDS_THE_EXTRA = "ONNX needs the `onnx` extra. In a checkout: pip install '.[onnx]'"
TOKEN_INPUTS = ("input_ids", "attention_mask", "segment_ids")
_MOST_WORKERS = 4  # One question is too little work to keep many cores busy.


def is_exported(folder: str) -> bool:
    return Path(folder, FILE).is_file() and not any(Path(folder).glob("*.safetensors"))


class OnnxModel(nn.Module):
    """Scores with onnxruntime on the CPU, each question by itself and several side by side.

    That spends nothing on padding. Also, int8 scales a whole tensor at once, so a batch's answers would affect each
    other.
    """

    device, dtype = torch.device("cpu"), torch.float32

    def __init__(self, folder: Path, config: Any) -> None:
        super().__init__()
        self.workers = min(torch.get_num_threads(), _MOST_WORKERS)
        self.config, self.session = config, open_session(folder / FILE, torch.get_num_threads() - self.workers + 1)

    def forward(self, **batch: Tensor) -> ReasonerOutput:
        arrays = {each.name: batch[each.name].cpu().numpy() for each in self.session.get_inputs()}
        outputs: dict[str, Any] = {"logits": torch.full(batch["option_mask"].shape, torch.finfo(self.dtype).min)}
        if any(each.name == "chain" for each in self.session.get_outputs()):
            outputs["chain"] = torch.zeros(batch["chain_steps"].shape[:3], dtype=torch.long)

        def score(row: int) -> None:
            mask = arrays["attention_mask"][row]
            options, length = mask.any(1).sum(), mask.sum(1).max()
            inputs = {name: values[row : row + 1, :options] for name, values in arrays.items()}
            inputs |= {name: inputs[name][..., :length] for name in TOKEN_INPUTS}
            for output, found in zip(outputs.values(), self.session.run(list(outputs), inputs), strict=True):
                output.numpy()[row, :options] = found[0]

        with ThreadPoolExecutor(self.workers) as pool:
            list(pool.map(score, range(len(arrays["attention_mask"]))))
        return ReasonerOutput(**outputs)


def open_session(file: Path, threads: int | None = None) -> Any:
    """Open an ONNX file on the CPU. A call gets so many threads, its own among them, or else as many as torch has."""
    try:
        import onnxruntime
    except ImportError as error:
        raise ImportError(NEEDS_THE_EXTRA) from error
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads or torch.get_num_threads()
    try:
        return onnxruntime.InferenceSession(file, options, providers=["CPUExecutionProvider"])
    except Exception as error:  # onnxruntime's own errors have no other base.
        raise OSError(f"{file} cannot be read. Copy all of its folder again, or export anew. {error}") from error
