"""The prompt of the `listed` encoding: a language model reads the lettered options, and answers with a letter."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Mapping, Sequence
from string import ascii_uppercase
from typing import Any

from focal_questions.question import Question

from .option_order import option_places
from .symbol_spelling import Spelled, spellings_for
from .tokenization import Template, Tokens, View

CUE = "\nAnswer:"


def written_prompt(question: Question, chat_frame: Sequence[str] | None) -> str:
    """Write a question's whole prompt, with the options in the order given."""
    return "".join(_pieces(question, question.options, chat_frame, movable=False))


def _pieces(
    question: Question, options: Sequence[str], chat_frame: Sequence[str] | None, *, movable: bool
) -> list[str]:
    """Give the prompt's text in pieces, which alternate between ours and the user's.

    With `movable`, an option's piece has the space before it and the line break after it. Whether those are tokens of
    their own depends on the option, so only then can the options' tokens change places.
    """
    before, after = chat_frame or ("", "")
    has_context, is_asked = bool(question.context), bool(question.question)
    ending = "\n" * movable
    pieces = [before, question.context, "\n\n" * has_context + "Question: " * is_asked, question.question]
    pieces += ["\n" * is_asked + "Options:" + ending, ""]
    for letter, option in zip(ascii_uppercase, options, strict=False):
        pieces += [f"({letter})", f" {option}\n"] if movable else [f"\n({letter}) ", option]
    return [*pieces, CUE.removeprefix(ending) + after]


def listed_views(
    tokenizer: Any,
    question: Question,
    *,
    chat_frame: Sequence[str] | None,
    prompt: Mapping[str, Any] | None,
    length: int,
    is_dialogue: bool,
) -> tuple[list[View], list[int]]:
    """Give a question's views, and the tokens that its context, question and worst-hit option lost.

    The prompt is tokenised whole, as the backbone's own users would, and only then divided. View n has option n and
    letter n, which the model may pair otherwise. `prompt` is the config's `prompt_settings()`.
    """
    places: list[Any] = option_places(question) if prompt else [None] * len(question.options)
    firsts = [place[0] if place else number for number, place in enumerate(places)]
    in_order = [option for _, option in sorted(zip(firsts, question.options, strict=True))]
    pieces = _pieces(question, in_order, chat_frame, movable=bool(prompt))
    spellings = spellings_for(tokenizer, question) if prompt else {}
    spelled = [Spelled.of(piece, spellings if number % 2 else {}) for number, piece in enumerate(pieces)]
    parts = _divided(tokenizer, [piece.text for piece in spelled], add_special_tokens=chat_frame is None)
    opening, context, between, asked, heading, _, *listed, cue = map(Spelled.located, spelled, parts)
    letters, options = listed[::2], [listed[1::2][first] for first in firsts]
    if prompt:  # An option's characters count from after its space.
        options = [Tokens(o.ids, [at - 1 for at in o.starts], [at - 1 for at in o.ends]) for o in options]
    closing = cue.ids + (prompt["closing_token_ids"] if prompt else [])
    room = length - sum(map(len, (opening, between, heading, *letters))) - len(closing)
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
            Template(opening.ids, between.ids, [], heading.ids, letter.ids, closing),
            kept_context,
            kept_question,
            own,
            place,
        )
        for letter, own, place in zip(letters, kept, places, strict=True)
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
