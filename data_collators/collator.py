"""From features to a batch."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch

from modeling_focal import FocalProcessor
from modeling_focal.base.sizes import BatchSizes
from modeling_focal.processing.labels import LABEL_NAMES, by_option
from modeling_focal.processing.padding import pad_features

_NOT_PASSED_ON = (*LABEL_NAMES, "length", "cut", "lacks_facts")  # The last three describe a question's features.


@dataclass
class DataCollatorForFocal:
    """Pads rows to the batch's own sizes, or the tokens to `max_seq_length` on request.

    The rows come from `featurize`, or from a `Dataset.map` that calls the processor. Their other columns are passed on:
    numbers as tensors, in which one number for each option is padded with zeros, and anything else as a list.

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
        counts = batch["option_mask"].sum(1).tolist()
        own = [name for name in features[0] if name not in batch and name not in _NOT_PASSED_ON]
        columns = {name: _column([row.get(name) for row in features], counts) for name in own}
        return tensors | columns | ({"sizes": BatchSizes.of(batch)} if self.with_sizes else {})


def _column(values: list[Any], option_counts: list[int]) -> Any:
    """Make a tensor of a column's values, if they are numbers of one shape or one number for each option."""
    try:
        arrays = [np.asarray(value) for value in values]
        is_by_option = [array.shape for array in arrays] == [(count,) for count in option_counts]
        column = torch.from_numpy(by_option(arrays) if is_by_option else np.stack(arrays))
    except (TypeError, ValueError):  # They are not numbers, or their shapes differ.
        return values
    return column.float() if column.dtype == torch.float64 else column
