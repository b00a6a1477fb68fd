"""Our models as `speed.py` times them, each with its way from questions to batches."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
from transformers import AutoConfig, DebertaV2Config, RobertaConfig

from modeling_focal import FocalProcessor, MultipleChoicePipeline
from modeling_focal.architectures.registry import ARCHITECTURES
from modeling_focal.base.sizes import BatchSizes
from modeling_focal.processing.padding import pad_features

BATCH_SIZE = 16
MAX_LENGTH = 384  # The paper's, for ReClor.
LARGE, LARGE_DEBERTA, TINY, TINY_DEBERTA = (
    "roberta-large-shape",
    "deberta-large-shape",
    "tiny-shape",
    "deberta-tiny-shape",
)
NARROW = "narrow-shape"  # It launches what a large model does, and computes next to nothing.
# Width, layers, heads and vocabulary of random models.
SHAPES = {LARGE: (1024, 24, 16, 50265), TINY: (32, 2, 2, 1000), NARROW: (16, 24, 2, 1000)}
SHAPES |= {LARGE_DEBERTA: (1024, 24, 16, 128100), TINY_DEBERTA: SHAPES[TINY]}
_DEBERTA_V3 = {
    **{"relative_attention": True, "position_buckets": 256, "pos_att_type": ["p2c", "c2p"], "share_att_key": True},
    **{"norm_rel_ebd": "layer_norm", "position_biased_input": False},
}

Features = Sequence[dict[str, Any]]
Batch = dict[str, Any]


def encoder_config(encoder: str) -> Any:
    if encoder not in SHAPES:
        return AutoConfig.from_pretrained(encoder)
    width, layers, heads, words = SHAPES[encoder]
    sizes = {"hidden_size": width, "num_hidden_layers": layers, "num_attention_heads": heads, "vocab_size": words}
    sizes["intermediate_size"] = 4 * width
    if encoder in (LARGE_DEBERTA, TINY_DEBERTA):
        return DebertaV2Config.from_dict(sizes | _DEBERTA_V3 | {"pooler_hidden_size": width})
    return RobertaConfig.from_dict(sizes | {"max_position_embeddings": 514, "type_vocab_size": 1})


@dataclass
class Ours:
    """An architecture, or `chains` for Focal Reasoner with those, under an option encoding."""

    head: str
    encoding: str
    encoder: str

    batch_size = BATCH_SIZE
    trains = True
    has_floor = True  # Whether it is an encoder in the run's own precision, which is what the floor counts.

    @property
    def features_name(self) -> str:
        return f"{self.head}, {self.encoding}"

    def _class_and_settings(self) -> tuple[Any, dict[str, Any]]:
        own = {"use_chains": True} if self.head == "chains" else {}
        return ARCHITECTURES["focal" if own else self.head], {"option_encoding": self.encoding, **own}

    def processor(self) -> FocalProcessor:
        model_class, settings = self._class_and_settings()
        config = model_class.config_class(encoder_config=encoder_config(self.encoder), **settings)
        return FocalProcessor.from_encoder_pretrained(self.encoder, config=config, max_seq_length=MAX_LENGTH)

    def model(self) -> Any:
        model_class, settings = self._class_and_settings()
        if self.encoder in SHAPES:
            return model_class(model_class.config_class(encoder_config=encoder_config(self.encoder), **settings))
        return model_class.from_encoder_pretrained(self.encoder, **settings)

    def prepare(self) -> None:
        """Write what has to be made once, before any timing."""

    def in_order(self, features: Features) -> Features:
        """Put the questions in the order in which they are batched."""
        return features

    def steps(self, features: Features, pad_token_id: int) -> Iterator[list[Batch]]:
        """Yield the batches of each optimiser step."""
        for part in chunks(features, self.batch_size):
            batch = padded(part, pad_token_id)
            yield [batch | {"sizes": BatchSizes.of(batch)}]

    def text_predictor(self, model: Any) -> Any:
        return MultipleChoicePipeline(model, processor=self.processor(), batch_size=BATCH_SIZE, device=model.device)


@dataclass
class OursInt8(Ours):
    """What `export --quantize` writes, as `predict` runs it."""

    folder: Path

    trains = has_floor = False

    def prepare(self) -> None:
        from focal_hub.export import export_onnx

        export_onnx(super().model(), self.processor(), self.folder, int8=True)

    def model(self) -> Any:
        from focal_hub.onnx_model import OnnxModel

        return OnnxModel(self.folder, AutoConfig.from_pretrained(self.folder))


class OursListed(Ours):
    """An untrained language model, as `predict --one_pass` runs it."""

    trains = has_floor = False

    def model(self) -> Any:
        from focal_reasoner.loading import load_trained

        model, self.own_processor = load_trained(self.encoder, dtype="float32", one_pass=True)
        return model

    def processor(self) -> FocalProcessor:
        return self.own_processor


@torch.no_grad()
def score(model: Any, steps: Iterator[list[Batch]]) -> list[list[float]]:
    return [row for step in steps for batch in step for row in model(**on_device(batch, model)).logits.tolist()]


def on_device(batch: Batch, model: Any) -> Batch:
    return {name: values.to(model.device) for name, values in batch.items()}


def chunks(rows: Sequence[Any], size: int) -> Iterator[Sequence[Any]]:
    return (rows[start : start + size] for start in range(0, len(rows), size))


def padded(features: Features, pad_token_id: int, length: int | None = None) -> Batch:
    arrays = pad_features(features, pad_token_id=pad_token_id, length=length)
    return {name: torch.from_numpy(values) for name, values in arrays.items()}
