"""Loading a language model as a backbone: its layers, and of its output matrix only the letters' rows."""

import logging
from typing import Any

import torch
from torch import Tensor
from transformers import AutoModel, AutoModelForCausalLM, AutoModelForSeq2SeqLM, PreTrainedModel

from .loading_weights import load_tokenizer, load_whole
from .processing_prompt import chat_frame_of, letter_tokens


def describe_prompt(config: Any, tokenizer_name: Any, **hub: Any) -> None:
    """Record in a config what its prompt takes from the tokenizer, unless it has that already."""
    if config.letter_token_ids is None:
        tokenizer, is_seq2seq = load_tokenizer(tokenizer_name, **hub), config.encoder_config.is_encoder_decoder
        config.chat_frame = chat_frame_of(tokenizer)
        config.letter_token_ids = letter_tokens(tokenizer, config.chat_frame, is_encoder_decoder=is_seq2seq)


def load_language_model(name: Any, letter_ids: list[int], **loading: Any) -> tuple[PreTrainedModel, Tensor]:
    """Load the backbone that `loading["config"]` describes, and the output rows [26, d] of the letters."""
    is_seq2seq = loading["config"].is_encoder_decoder
    auto = AutoModelForSeq2SeqLM if is_seq2seq else AutoModelForCausalLM
    notices = logging.getLogger("transformers.modeling_utils")
    notices.addFilter(_is_not_about_tying)
    try:
        whole = load_whole(auto.from_pretrained, name, for_encoder=True, **loading)
    finally:
        notices.removeFilter(_is_not_about_tying)
    rows, config = whole.get_output_embeddings().weight.detach()[letter_ids], whole.config
    if not is_seq2seq:
        return whole.base_model, rows
    with torch.device("meta"):  # T5's class has its stacks beside the output matrix, and no inner model.
        backbone = AutoModel.from_config(config)
    backbone.shared, backbone.encoder, backbone.decoder = whole.shared, whole.encoder, whole.decoder
    return backbone, rows * (config.hidden_size**-0.5 if config.scale_decoder_outputs else 1)


def _is_not_about_tying(record: logging.LogRecord) -> bool:
    """Drop the notice that Flan-T5's output matrix is not its embedding, which is as it should be."""
    return "we will NOT tie them" not in record.getMessage()
