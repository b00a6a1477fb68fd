"""From features to a batch."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import torch

from modeling_focal import FocalProcessor
from modeling_focal.base.sizes import BatchSizes
from modeling_focal.processing.padding import pad_features


@dataclass
class DataCollatorForFocal:
    """Pads rows of `featurize` to the batch's own sizes, or the tokens to `max_seq_length` on request.

    `with_sizes` adds `sizes`, with which `forward` never waits for an accelerator. It is not a tensor: `to` leaves it
    on the host, and an ONNX file does not take it.
    """

    processor: FocalProcessor
    pad_to_max_length: bool = False
    with_sizes: bool = False

    def __call__(self, features: Sequence[Mapping[str, Any]]) -> dict[str, Any]:
        processor = self.processor
        length = processor.max_seq_length if self.pad_to_max_length else None
        batch = pad_features(
            features, pad_token_id=processor.tokenizer.pad_token_id, length=length, graph=processor.graph
        )
        tensors = {name: torch.from_numpy(values) for name, values in batch.items()}
        return tensors | {"sizes": BatchSizes.of(batch)} if self.with_sizes else tensors
