"""A stock `AutoModelForMultipleChoice` checkpoint behind our interface, so that people can compare with it."""

from typing import Any

import torch
from torch import Tensor
from transformers import AutoModelForMultipleChoice

from modeling_focal import FocalProcessor, PlainEncoderConfig, PlainEncoderForMultipleChoice
from modeling_focal.base.inputs import QUESTION
from modeling_focal.base.losses import ReasonerOutput
from modeling_focal.base.strict_loading import load_strictly


class _StockConfig(PlainEncoderConfig):
    title = "Stock model for multiple choice"


class _StockModel(PlainEncoderForMultipleChoice):
    """Its `encoder` is the whole stock model, which reads the pair (context, question and option) for each option."""

    def forward(
        self, input_ids: Tensor, attention_mask: Tensor, segment_ids: Tensor, option_mask: Tensor, sizes: Any = None
    ) -> ReasonerOutput:
        has_types = getattr(self.encoder.config, "type_vocab_size", 0) > 1
        types = {"token_type_ids": (segment_ids >= QUESTION).long()} if has_types else {}
        logits = self.encoder(input_ids=input_ids, attention_mask=attention_mask, **types).logits.float()
        return ReasonerOutput(logits=logits.masked_fill(option_mask == 0, torch.finfo(logits.dtype).min))


def load_stock_model(name: str, dtype: Any, hub: dict[str, Any]) -> tuple[Any, FocalProcessor]:
    """Load a stock checkpoint with its own head, and a processor for it."""
    stock = load_strictly(
        AutoModelForMultipleChoice.from_pretrained, name, is_foreign=True, dtype=dtype or "float32", **hub
    )
    config = _StockConfig(encoder_config=stock.config)
    processor = FocalProcessor.from_encoder_pretrained(name, config=config, **hub)
    if processor.tokenizer.padding_side == "left":
        raise ValueError(f"{name} scores a row's last token, and so needs padding on the left, which we do not do.")
    return _StockModel(config, stock), processor
