"""The models that `speed.py` times, each with its own way from questions to batches."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import torch
from transformers import AutoConfig, AutoModelForMultipleChoice, AutoTokenizer, RobertaConfig

from data_collators import Question
from modeling_focal import FocalProcessor, MultipleChoicePipeline
from modeling_focal.processing_padding import pad_features
from modeling_focal.table_architectures import ARCHITECTURES

BATCH_SIZE = 16
MAX_LENGTH = 384  # The paper's, for ReClor.
LARGE, TINY = "roberta-large-shape", "tiny-shape"
SHAPES = {LARGE: (1024, 24, 16, 50265), TINY: (32, 2, 2, 1000)}  # Width, layers, heads and vocabulary of random models.
BASELINE = "stock, longest"
NAMES = [
    "stock, fixed",
    BASELINE,
    "stock, grouped",
    *(
        f"{head}, {encoding}"
        for encoding in ("separate", "shared")
        for head in ("plain", "focal", "dagn", "dependency")
    ),
]

Features = Sequence[dict[str, Any]]
Batch = dict[str, torch.Tensor]


def encoder_config(encoder: str) -> Any:
    if encoder not in SHAPES:
        return AutoConfig.from_pretrained(encoder)
    width, layers, heads, words = SHAPES[encoder]
    sizes = {"hidden_size": width, "num_hidden_layers": layers, "num_attention_heads": heads, "vocab_size": words}
    return RobertaConfig.from_dict(
        sizes | {"intermediate_size": 4 * width, "max_position_embeddings": 514, "type_vocab_size": 1}
    )


def contender(name: str, encoder: str) -> "Ours":
    head, variant = name.split(", ")
    return Stock("plain", "separate", encoder, variant) if head == "stock" else Ours(head, variant, encoder)


@dataclass
class Ours:
    head: str
    encoding: str
    encoder: str

    @property
    def features_name(self) -> str:
        return f"{self.head}, {self.encoding}"

    def config(self) -> Any:
        config_class = ARCHITECTURES[self.head].config_class
        return config_class(encoder_config=encoder_config(self.encoder), option_encoding=self.encoding)

    def processor(self) -> FocalProcessor:
        return FocalProcessor.from_encoder_pretrained(self.encoder, config=self.config(), max_seq_length=MAX_LENGTH)

    def model(self) -> Any:
        if self.encoder in SHAPES:
            return ARCHITECTURES[self.head](self.config())
        return ARCHITECTURES[self.head].from_encoder_pretrained(self.encoder, option_encoding=self.encoding)

    def steps(self, features: Features, pad_token_id: int) -> Iterator[list[Batch]]:
        """Yield the batches of each optimiser step."""
        return ([_batch(part, pad_token_id)] for part in _chunks(features, BATCH_SIZE))

    def text_predictor(self, model: Any) -> Any:
        return MultipleChoicePipeline(model, processor=self.processor(), batch_size=BATCH_SIZE, device=model.device)


@dataclass
class Stock(Ours):
    """`AutoModelForMultipleChoice`, padded to a `fixed` length, to the `longest` of a batch, or `grouped` by length."""

    padding: str

    def model(self) -> Any:
        if self.encoder in SHAPES:
            return AutoModelForMultipleChoice.from_config(encoder_config(self.encoder))
        return AutoModelForMultipleChoice.from_pretrained(self.encoder)

    def steps(self, features: Features, pad_token_id: int) -> Iterator[list[Batch]]:
        if self.padding == "grouped":
            features = sorted(features, key=lambda row: max(map(len, row["input_ids"])))
        # With fixed padding, 16 questions do not fit in memory at once.
        size, length = (4, MAX_LENGTH) if self.padding == "fixed" else (BATCH_SIZE, None)
        for step in _chunks(features, BATCH_SIZE):
            batches = (_batch(part, pad_token_id, length) for part in _chunks(step, size))
            yield [{name: batch[name] for name in ("input_ids", "attention_mask", "labels")} for batch in batches]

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


@torch.no_grad()
def score(model: Any, steps: Iterator[list[Batch]]) -> list[list[float]]:
    return [row for step in steps for batch in step for row in model(**on_device(batch, model)).logits.tolist()]


def on_device(batch: Batch, model: Any) -> Batch:
    return {name: values.to(model.device) for name, values in batch.items()}


def _chunks(rows: Features, size: int) -> Iterator[Features]:
    return (rows[start : start + size] for start in range(0, len(rows), size))


def _batch(features: Features, pad_token_id: int, length: int | None = None) -> Batch:
    padded = pad_features(features, pad_token_id=pad_token_id, length=length)
    return {name: torch.from_numpy(values) for name, values in padded.items()}
