"""Stock transformers, in the ways that a user would run it, for `speed.py` to time beside our models."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from string import ascii_uppercase
from typing import Any

import torch
from contenders import BATCH_SIZE, MAX_LENGTH, SHAPES, Batch, Features, Ours, chunks, encoder_config, padded, score
from transformers import AutoModelForMultipleChoice, AutoModelForSeq2SeqLM, AutoTokenizer
from transformers.modeling_outputs import MultipleChoiceModelOutput

from data_collators import Question
from modeling_focal.base.backbone_families import backbone_family

# On a CPU, a step with more tokens is accumulated in parts, which keep its padding. Whole, it would need over 20 GB.
# DeBERTa keeps more for each token, and gets half as many.
TOKENS_AT_ONCE = 14_000
_INPUTS = ("input_ids", "attention_mask")


@dataclass
class Stock(Ours):
    """`AutoModelForMultipleChoice`, padded to a `fixed` length, `grouped` by length, or else to a batch's longest."""

    variant: str

    def model(self) -> Any:
        if self.encoder in SHAPES:
            return AutoModelForMultipleChoice.from_config(encoder_config(self.encoder))
        return AutoModelForMultipleChoice.from_pretrained(self.encoder, use_kernels=False, ignore_mismatched_sizes=True)

    def in_order(self, features: Features) -> Features:
        return sorted(features, key=_longest) if self.variant == "grouped" else features

    def steps(self, features: Features, pad_token_id: int) -> Iterator[list[Batch]]:
        for step in chunks(self.in_order(features), self.batch_size):
            batch = padded(step, pad_token_id, MAX_LENGTH if self.variant == "fixed" else None)
            is_whole = torch.cuda.is_available() or not torch.is_grad_enabled()
            most = TOKENS_AT_ONCE // (2 if backbone_family(encoder_config(self.encoder)).is_disentangled else 1)
            count = 1 if is_whole else -(-batch["input_ids"].numel() // most)
            names = (*_INPUTS, "labels")
            parts = zip(*(batch[name].chunk(count) for name in names), strict=True)
            yield [dict(zip(names, part, strict=True)) for part in parts]

    def text_predictor(self, model: Any) -> Any:
        tokenizer: Any = AutoTokenizer.from_pretrained(self.encoder)

        def predict(questions: Sequence[Question]) -> list[list[float]]:
            features = []
            for q in questions:
                pairs = [q.context] * len(q.options), [f"{q.question} {option}" for option in q.options]
                ids = tokenizer(*pairs, truncation="only_first", max_length=MAX_LENGTH)["input_ids"]
                features.append({"input_ids": ids, "segment_ids": ids, "labels": 0})
            return score(model, self.steps(features, tokenizer.pad_token_id))

        return predict


class StockBf16(Stock):
    """Under bf16 autocast, whatever precision the others have."""

    has_floor = False


@dataclass
class StockInt8(Stock):
    """Exported to ONNX, and quantized as ours is."""

    folder: Path

    trains = has_floor = False

    def prepare(self) -> None:
        from focal_hub.quantization import quantize

        inputs = {name: torch.ones(3, 4, 20, dtype=torch.long) for name in _INPUTS}
        axes = dict.fromkeys(_INPUTS, {0: "batch", 1: "options", 2: "length"})
        self.folder.mkdir(parents=True, exist_ok=True)
        torch.onnx.export(
            super().model(), (), self.folder / "fp32.onnx", kwargs=inputs, dynamic_shapes=axes, verbose=False
        )
        quantize(self.folder / "fp32.onnx", self.folder / "model.onnx")

    def model(self) -> Any:
        return _Session(self.folder / "model.onnx", encoder_config(self.encoder))


class _Session(torch.nn.Module):
    device = torch.device("cpu")

    def __init__(self, file: Path, config: Any) -> None:
        from focal_hub.onnx_model import open_session

        super().__init__()
        self.session, self.config = open_session(file), config

    def forward(self, **batch: torch.Tensor) -> MultipleChoiceModelOutput:
        (logits,) = self.session.run(None, {name: batch[name].numpy() for name in _INPUTS})
        return MultipleChoiceModelOutput(logits=torch.FloatTensor(logits))


class StockListed(Stock):
    """A loop over batches of prompts, which reads the letters' logits from an encoder-decoder."""

    trains = has_floor = False

    def model(self) -> Any:
        return AutoModelForSeq2SeqLM.from_pretrained(self.encoder, dtype="float32", use_kernels=False)

    def text_predictor(self, model: Any) -> Any:
        tokenizer: Any = AutoTokenizer.from_pretrained(self.encoder)
        replies = [tokenizer.encode(f"({letter}", add_special_tokens=False) for letter in ascii_uppercase]
        lead, letters = [model.config.decoder_start_token_id, *replies[0][:-1]], [reply[-1] for reply in replies]

        @torch.no_grad()
        def predict(questions: Sequence[Question]) -> list[list[float]]:
            prompts, scores = list(map(prompt_of, questions)), []
            for part in chunks(sorted(prompts, key=len) if self.variant == "grouped" else prompts, BATCH_SIZE):
                inputs = tokenizer(part, padding=True, return_tensors="pt").to(model.device)
                start = torch.tensor([lead] * len(part), device=model.device)
                scores += model(**inputs, decoder_input_ids=start, use_cache=False).logits[:, -1, letters].tolist()
            return scores

        return predict


def prompt_of(question: Question) -> str:
    """Write a question as `listed` does, without our processor."""
    options = "".join(
        f"({letter}) {option}\n" for letter, option in zip(ascii_uppercase, question.options, strict=False)
    )
    return f"{question.context}\n\nQuestion: {question.question}\nOptions:\n{options}Answer:"


def _longest(row: dict[str, Any]) -> int:
    return max(map(len, row["input_ids"]))
