"""Telling whether a processor belongs to a model. Another model's processor gives plausible scores that are wrong."""

import json
import zlib
from collections.abc import Iterable, Mapping
from typing import Any

REMEDY = (
    "Load the processor that was saved beside the model, or make one with "
    "FocalProcessor.from_encoder_pretrained(name, config=model.config)."
)


def graph_checksum(settings: Mapping[str, Any]) -> int:
    """Turn a config's `graph_settings()` into a number below -1, which a batch carries to say what made its graphs.

    It is the target of the last of `node_edges`, which is padding. It cannot be a tensor of its own: users pass the
    processor's whole batch to onnxruntime, and a stored ONNX file refuses an input that it does not know.
    """
    return -2 - _checksum(settings) % 2**30


def check_graph_checksums(checksums: Iterable[int], config: Any) -> None:
    """Raise a ValueError if a batch's graphs were made for another model. Graphs made by hand have no checksum."""
    if {each for each in checksums if each < -1} - {graph_checksum(config.graph_settings())}:
        raise ValueError(
            f"This batch's graphs come from another model's processor. {config.title} reads "
            f"{config.graph_settings()}. {REMEDY}"
        )


def vocabulary_checksum(tokenizer: Any) -> int:
    """Sum up which token has which id, leaving out tokens that were added later."""
    return _checksum(tokenizer.backend_tokenizer.get_vocab(with_added_tokens=False))


def check_processor(processor: Any, config: Any) -> None:
    """Raise a ValueError if a processor would not give the model with this config the inputs it was trained on."""
    pairs = {"prompt tokens": (processor.prompt_token_ids or None, config.prompt_token_ids or None)}
    if config.graph_settings() is not None:  # Any other model ignores a graph.
        pairs["graph"] = (processor.graph, config.graph_settings())
    if config.option_encoding != "separate" or processor.option_encoding == "listed":  # `shared` serves `separate`.
        pairs["chat frame"] = (processor.chat_frame, config.chat_frame)
        pairs["option encoding"] = (processor.option_encoding, config.option_encoding)
    pairs["prompt"] = (processor.prompt, config.prompt_settings())
    if config.vocabulary_checksum is not None:
        pairs["vocabulary checksum"] = (vocabulary_checksum(processor.tokenizer), config.vocabulary_checksum)
    for what, (found, needed) in pairs.items():
        if found != needed:
            raise ValueError(
                f"The processor does not belong to this model. It has the {what} {found}, and {config.title} needs "
                f"{needed}. {REMEDY}"
            )


def _checksum(value: Any) -> int:
    return zlib.crc32(json.dumps(value, sort_keys=True).encode())
