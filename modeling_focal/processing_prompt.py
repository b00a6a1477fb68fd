"""The prompt of the `listed` encoding: a language model reads the lettered options, and answers with a letter."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from string import ascii_uppercase
from typing import Any

from .processing_question import Question
from .processing_tokens import Template, Tokens, View

_CUE = "\nAnswer:"
_MESSAGE = "FOCAL_MESSAGE"


def chat_frame_of(tokenizer: Any) -> list[str] | None:
    """Find what the chat template writes before and after a user's message, if the tokenizer has a template."""
    if not tokenizer.chat_template:
        return None
    chat = [{"role": "user", "content": _MESSAGE}]
    text = tokenizer.apply_chat_template(chat, tokenize=False, add_generation_prompt=True, enable_thinking=False)
    before, _, after = text.partition(_MESSAGE)
    return [before, after]


def letter_tokens(tokenizer: Any, chat_frame: Sequence[str] | None, *, is_encoder_decoder: bool) -> list[int]:
    """Find the token with which an answer names each letter. Only after "Answer:" does a space come first."""
    before = "" if is_encoder_decoder else chat_frame[1] if chat_frame else f"{_CUE} "
    ids = [tokenizer(before + letter, add_special_tokens=False)["input_ids"][-1] for letter in ascii_uppercase]
    if len(set(ids)) < len(ids):
        raise ValueError(f"The tokenizer of {tokenizer.name_or_path} does not tell the letters A to Z apart.")
    return ids


def listed_views(
    tokenizer: Any, question: Question, *, chat_frame: Sequence[str] | None, length: int, is_dialogue: bool
) -> tuple[list[View], list[int]]:
    """Give a question's views, and the tokens that its context, question and worst-hit option lost.

    The prompt is tokenised whole, as the backbone's own users would, and only then divided.
    """
    before, after = chat_frame or ("", "")
    has_context, is_asked = bool(question.context), bool(question.question)
    frames = [before, "\n\n" * has_context + "Question: " * is_asked, "\n" * is_asked + "Options:"]
    pieces = [frames[0], question.context, frames[1], question.question, frames[2], ""]
    for letter, option in zip(ascii_uppercase, question.options, strict=False):
        pieces += [f"\n({letter}) ", option]
    opening, context, between, asked, heading, _, *listed, closing = _divided(
        tokenizer, [*pieces, _CUE + after], add_special_tokens=chat_frame is None
    )
    letters, options = listed[::2], listed[1::2]
    room = length - sum(map(len, (opening, between, heading, *letters, closing)))
    if room < len(options):
        raise ValueError(
            f"Question {question.id!r} needs {length - room + len(options)} tokens for its letters and cues alone. "
            f"Raise --max_seq_length from {length}."
        )
    longest = max(map(len, options))
    each = bisect_right(range(longest + 1), room, key=lambda most: sum(min(len(o), most) for o in options)) - 1
    kept = [option.keeping(each) for option in options]
    room -= sum(map(len, kept))
    kept_question = asked.keeping(room)
    kept_context = context.keeping(min(len(context), room - len(kept_question)), from_end=is_dialogue)
    views = [
        View(
            Template(opening.ids, between.ids, [], heading.ids, letter.ids, closing.ids),
            kept_context,
            kept_question,
            own,
        )
        for letter, own in zip(letters, kept, strict=True)
    ]
    return views, [len(context) - len(kept_context), len(asked) - len(kept_question), longest - each]


def _divided(tokenizer: Any, pieces: list[str], *, add_special_tokens: bool) -> list[Tokens]:
    """Tokenise pieces as one text. They alternate between ours and the user's, who gets any token that has both."""
    specials = [re.escape(token.content) for token in tokenizer.added_tokens_decoder.values() if token.special]
    pattern = re.compile("|".join(specials) or r"(?!)")
    # A "</s>" in the user's text must not end the prompt. It loses its last character, which moves no offset.
    pieces = [pattern.sub(lambda found: f"{found[0][:-1]} ", p) if n % 2 else p for n, p in enumerate(pieces)]
    text = "".join(pieces)
    encoded = tokenizer(text, add_special_tokens=add_special_tokens, return_offsets_mapping=True, verbose=False)
    ids, owners = encoded["input_ids"], encoded.sequence_ids()
    first = owners.index(0)
    last = first + owners.count(0)
    starts, ends = (list(side) for side in zip(*encoded["offset_mapping"], strict=True))
    parts, begin, offset = [], 0, 0
    for number, piece in enumerate(pieces, start=1):
        limit = offset + len(piece)
        cut = bisect_right(ends, limit, first, last) if number % 2 else bisect_left(starts, limit, first, last)
        cut = len(ids) if number == len(pieces) else begin if number % 2 == 0 and not piece else max(cut, begin)
        own = slice(begin, cut)
        parts.append(Tokens(ids[own], [at - offset for at in starts[own]], [at - offset for at in ends[own]]))
        begin, offset = cut, limit
    return parts
