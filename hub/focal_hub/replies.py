"""What the app replies to a visitor's question, step by step."""

import html
from collections.abc import Callable, Iterator
from string import ascii_uppercase
from threading import Lock
from time import monotonic
from typing import Any

import gradio

from focal_questions.options import Choices
from focal_questions.question import MAX_CHARACTERS, MAX_OPTIONS, MIN_OPTIONS, Question

_SECONDS_BETWEEN_UPDATES = 0.3

Stages = Callable[[Question], Iterator[tuple[Any, float]]]
Reply = tuple[Any, ...]  # The answer, the explanation, the status and the Cancel button.


class Replies:
    """Answers the visitors. Each has one turn at a time, and a new question takes over from the last.

    Args:
        stages: Yields a question's `Explanations` as they grow, with the share that is done. The first has the answer.
        option_count: The number of options that the model needs, if it does not take any number.
    """

    def __init__(self, stages: Stages, option_count: int | None) -> None:
        self.stages, self.option_count = stages, option_count
        self.turns: dict[str | None, object] = {}
        self.cancelled: set[object] = set()  # With Gradio's own `cancels`, a late update can undo the notice.
        self.lock = Lock()  # A tokenizer cannot be shared between threads.

    def stop(self, request: gradio.Request) -> None:
        """Cancel the visitor's turn."""
        if turn := self.turns.get(request.session_hash):
            self.cancelled.add(turn)

    def respond(self, passage: str, asked: str, lines: str, request: gradio.Request) -> Iterator[Reply]:
        """Yield the replies to a question, until the visitor asks another."""
        visitor = request.session_hash
        turn = self.turns[visitor] = object()
        try:
            for reply in self._replies(passage, asked, lines, turn):
                if self.turns.get(visitor) is not turn:
                    yield (gradio.skip(),) * 4  # Gradio sends the last reply again when a turn ends.
                    return
                if reply:
                    yield reply
        finally:
            self.cancelled.discard(turn)
            if self.turns.get(visitor) is turn:
                del self.turns[visitor]

    def _replies(self, passage: str, asked: str, lines: str, turn: object) -> Iterator[Reply | None]:
        """Yield a reply after each step, or None where it is too soon for another."""
        yield "", "", _progress("Reading the question", None), gradio.update(visible=True)
        shown, status = 0.0, ""
        try:
            stages = self.stages(self._question(passage, asked, lines))
            while stage := self._next(stages):
                found, share = stage
                if turn in self.cancelled:
                    status = '<p role="status">Stopped before all the evidence was measured.</p>'
                    break
                if monotonic() < shown + _SECONDS_BETWEEN_UPDATES:
                    yield None
                    continue
                yield in_words(found.records[0]), "", _progress("Measuring the evidence", share), gradio.skip()
                shown = monotonic()
        except (OSError, ValueError) as error:
            yield "", "", f'<p role="alert">{as_text(f"Cannot answer. {error}")}</p>', gradio.update(visible=False)
        else:
            yield in_words(found.records[0]), found.to_frame(), status, gradio.update(visible=False)

    def _next(self, stages: Iterator[tuple[Any, float]]) -> tuple[Any, float] | None:
        with self.lock:
            return next(stages, None)

    def _question(self, passage: str, asked: str, lines: str) -> Question:
        """Read the three boxes. Its errors use the boxes' own names."""
        options = [line.strip() for line in lines.split("\n") if line.strip()]
        fewest, most = (self.option_count,) * 2 if self.option_count else (MIN_OPTIONS, MAX_OPTIONS)
        if not fewest <= len(options) <= most:
            wanted = f"exactly {most}" if fewest == most else f"from {fewest} to {most}"
            raise ValueError(f"Type {wanted} options, each on a line of its own. You typed {len(options) or 'none'}.")
        if not passage.strip() and not asked.strip():
            raise ValueError("Type a passage or a question.")
        for name, text in {"The passage": passage, "The question": asked, "An option": max(options, key=len)}.items():
            if len(text) > MAX_CHARACTERS:
                raise ValueError(f"{name} has {len(text):,} characters. Shorten it to {MAX_CHARACTERS:,} or fewer.")
        options = Choices(options).without_prefixes(f"{passage}\n{asked}")
        return Question(id=1, context=passage.strip(), question=asked.strip(), options=options)


def in_words(record: dict[str, Any]) -> str:
    """Write a record's answer for the answer box, with how far it can be trusted."""

    def option(number: int) -> str:
        return f"{ascii_uppercase[number]}. {record['options'][number]}"

    prover, best, scores = record.get("prover", {}), record.get("guess", record["best"]), record["scores"]
    shown = None if prover.get("shown") == "true" else prover.get("shown")
    if prover.get("basis") == "proved":
        return f"{f'Shown {shown}' if shown else 'Proved'}: {option(prover['label'])}"
    if prover.get("basis") == "assumed":
        condition = f"{(shown or 'follows').capitalize()} if:"
        return "\n".join([option(prover["label"]), condition, *(f"• {each}" for each in prover["assumptions"])])
    if not best:
        return f"No answer. {prover['reason']}"
    if len(best) > 1:
        lines = ["No answer: a tie between " + " and ".join(f"{ascii_uppercase[n]} ({scores[n]:.1%})" for n in best)]
    else:
        lines = [f"Guess: {option(best[0])} ({scores[best[0]]:.1%})"]
    if ruled_out := ", ".join(ascii_uppercase[number] for number in prover.get("excluded", ())):
        lines.append(f"The guess leaves out what a proof rules out: {ruled_out}.")
    if prover.get("reason"):
        lines.append(f"The prover left it open. {prover['reason']}")
    if record["tokens_cut"]:
        lines.append("The text was cut, so the model did not read all of it.")
    return "\n".join(lines)


def _progress(words: str, share: float | None) -> str:
    value = "" if share is None else f' value="{share:.2f}"'
    return f'<div role="status"><label>{words} <progress{value} style="width:100%"></progress></label></div>'


def as_text(text: str) -> str:
    """Escape text for Gradio's HTML, which also reads braces and dollars as templates."""
    return "".join(f"&#{ord(mark)};" if mark in "${}`" else mark for mark in html.escape(text))
