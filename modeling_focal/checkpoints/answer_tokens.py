"""Finding where a language model writes the letter of its answer, from its chat template and by asking it."""

from collections.abc import Sequence
from dataclasses import dataclass
from string import ascii_uppercase
from typing import Any

import torch
from transformers.integrations import is_fsdp_enabled

from focal_questions.question import Question

from ..processing.prompt import CUE, written_prompt

_MESSAGE, _REPLY = "FOCAL_MESSAGE", "FOCAL_REPLY"
_OPENINGS = ("", "(")
# They are in the style of an exam, since a model answers an easy question in words. Only the reply's form is read.
_TRIALS = (
    Question(
        context="Sales rose after the shop began to open late. So the new hours caused the rise.",
        question="Which one of the following, if true, most weakens the argument?",
        options=["The staff like the hours.", "A rival closed that week.", "The shop is old.", "Rents have risen."],
    ),
    Question(
        context="Every member may vote. Some voters are late. Ada is a member.",
        question="Which one of the following can be properly inferred from the statements above?",
        options=["Ada is late.", "No member is late.", "Ada may vote.", "Every voter is a member."],
    ),
)


@dataclass(frozen=True)
class AnswerPlace:
    """The tokens that a reply has before its letter, and the token that then stands for each letter."""

    lead: list[int]
    letters: list[int]


def chat_frame_of(tokenizer: Any, version: int) -> list[str] | None:
    """Find what the chat template writes before and after a user's message, if the tokenizer has a template."""
    if not tokenizer.chat_template:
        return None
    before, _, after = _chat(tokenizer, _MESSAGE).partition(_MESSAGE)
    return [before, after if version == 1 else after.rstrip(" ")]  # A space is part of the next token.


def _chat(tokenizer: Any, *messages: str) -> str:
    chat = [{"role": role, "content": text} for role, text in zip(("user", "assistant"), messages, strict=False)]
    return tokenizer.apply_chat_template(
        chat, tokenize=False, add_generation_prompt=len(chat) == 1, enable_thinking=False
    )


def _gap(tokenizer: Any, frame: Sequence[str]) -> str:
    """Find what a chat template puts between the prompt and the reply's first word. Mistral's has a space there."""
    answered, found, _ = _chat(tokenizer, _MESSAGE, _REPLY).partition(_MESSAGE)[2].partition(_REPLY)
    asking = _chat(tokenizer, _MESSAGE).partition(_MESSAGE)[2]
    return (answered if found and answered.startswith(asking) else asking).removeprefix(frame[1])


def possible_places(tokenizer: Any, frame: Sequence[str] | None, *, is_encoder_decoder: bool) -> list[AnswerPlace]:
    """List the ways in which a reply can begin, "A" and "(A", where the tokens tell the letters apart."""
    ending, gap = (CUE + frame[1], _gap(tokenizer, frame)) if frame else (CUE, " ")
    ending, gap = ("", "") if is_encoder_decoder else (ending, gap)
    known, places = tokenizer.encode(ending, add_special_tokens=False), []
    for opening in _OPENINGS:
        replies = [tokenizer.encode(ending + gap + opening + a, add_special_tokens=False) for a in ascii_uppercase]
        letters = [reply[-1] for reply in replies]
        # A bare letter is the last resort, and so is taken even where some letters are split otherwise than "A".
        is_regular = all(reply[:-1] == replies[0][:-1] for reply in replies) and replies[0][: len(known)] == known
        if len(set(letters)) == len(letters) and (is_regular or not opening):
            places.append(AnswerPlace(replies[0][len(known) : -1] if is_regular else [], letters))
    if not places:
        raise ValueError(f"The tokenizer of {tokenizer.name_or_path} does not tell the letters A to Z apart.")
    return places


def first_place(tokenizer: Any, frame: Sequence[str] | None, *, is_encoder_decoder: bool) -> AnswerPlace:
    """Give the place of the prompt's version 1: the reply's first token, with a space only after "Answer:"."""
    before = "" if is_encoder_decoder else frame[1] if frame else f"{CUE} "
    return AnswerPlace([], [tokenizer.encode(before + a, add_special_tokens=False)[-1] for a in ascii_uppercase])


def likeliest_place(model: Any, tokenizer: Any, frame: Sequence[str] | None) -> AnswerPlace:
    """Choose the place where a stock language model is likeliest to write an option's letter."""
    places = possible_places(tokenizer, frame, is_encoder_decoder=model.config.is_encoder_decoder)
    chosen = [max(places, key=lambda place: sum(_chance(model, tokenizer, frame, q, place) for q in _TRIALS))]
    if is_fsdp_enabled():  # Then only the first rank has loaded the weights.
        torch.distributed.broadcast_object_list(chosen)
    return chosen[0]


@torch.no_grad()
def _chance(model: Any, tokenizer: Any, frame: Sequence[str] | None, question: Question, place: AnswerPlace) -> float:
    """Give the probability that the reply begins with a place's lead and one of the question's letters."""
    ids = tokenizer.encode(written_prompt(question, frame), add_special_tokens=frame is None)
    inputs = {"input_ids": ids + place.lead}
    if model.config.is_encoder_decoder:
        inputs = {"input_ids": ids, "decoder_input_ids": [model.config.decoder_start_token_id, *place.lead]}
    output = model(
        **{name: torch.tensor([each], device=model.device) for name, each in inputs.items()}, use_cache=False
    )
    chances = output.logits[0, -len(place.lead) - 1 :].float().softmax(-1)
    of_the_lead = chances[list(range(len(place.lead))), place.lead].prod()
    return float(of_the_lead * chances[-1, place.letters[: len(question.options)]].sum())
