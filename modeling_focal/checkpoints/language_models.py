"""Loading a language model as a backbone: its layers, and of its output matrix only the letters' rows."""

import logging
from typing import Any

import torch
from torch import Tensor
from transformers import AutoModel, AutoModelForCausalLM, AutoModelForSeq2SeqLM, PreTrainedModel

from ..base.strict_loading import HUB_ARGUMENTS, load_strictly, load_tokenizer
from .answer_tokens import chat_frame_of, first_place, likeliest_place


def describe_prompt(config: Any, tokenizer_name: Any, **hub: Any) -> None:
    """Record in a config the frame of the tokenizer's chat template, unless it has a prompt already."""
    if config.letter_token_ids is None:
        config.chat_frame = chat_frame_of(load_tokenizer(tokenizer_name, **hub), config.prompt_version)


def load_language_model(name: Any, own: Any, tokenizer_name: Any, **loading: Any) -> tuple[PreTrainedModel, Tensor]:
    """Load the backbone that `loading["config"]` describes, and the output rows [26, d] of the letters.

    Unless our config `own` has a prompt already, this records in it the prompt and where the answer is read.
    """
    is_seq2seq = loading["config"].is_encoder_decoder
    auto = AutoModelForSeq2SeqLM if is_seq2seq else AutoModelForCausalLM
    notices = logging.getLogger("transformers.modeling_utils")
    notices.addFilter(_is_not_about_tying)
    try:
        whole = load_strictly(auto.from_pretrained, name, for_encoder=True, **loading)
    finally:
        notices.removeFilter(_is_not_about_tying)
    if own.letter_token_ids is None:
        tokenizer = load_tokenizer(tokenizer_name, **{key: loading[key] for key in HUB_ARGUMENTS if key in loading})
        own.chat_frame = frame = chat_frame_of(tokenizer, own.prompt_version)
        if own.prompt_version == 1:
            place = first_place(tokenizer, frame, is_encoder_decoder=is_seq2seq)
        else:
            place = likeliest_place(whole, tokenizer, frame)
        own.answer_token_ids, own.letter_token_ids = place.lead, place.letters
    rows, config = whole.get_output_embeddings().weight.detach()[own.letter_token_ids], whole.config
    if not is_seq2seq:
        return getattr(whole.base_model, "language_model", whole.base_model), rows
    with torch.device("meta"):  # T5's class has its stacks beside the output matrix, and no inner model.
        backbone = AutoModel.from_config(config)
    backbone.shared, backbone.encoder, backbone.decoder = whole.shared, whole.encoder, whole.decoder
    return backbone, rows * (config.hidden_size**-0.5 if config.scale_decoder_outputs else 1)


def _is_not_about_tying(record: logging.LogRecord) -> bool:
    """Drop the notice that Flan-T5's output matrix is not its embedding, which is as it should be."""
    return "we will NOT tie them" not in record.getMessage()
