"""An answer as a line of JSON, and as the cells that a table gains."""

import json
import math
from collections.abc import Callable
from string import ascii_uppercase
from typing import Any

from focal_questions.question import Question
from focal_questions.reading.formula_escaping import FIRST_ANSWER_COLUMN
from modeling_focal.processing.ties import best_options

from .guessing import guessed_options
from .journal import Answer

_MARKS = ("tie", "tokens_cut", "chain_cut")  # A line has these only where they apply.
_ASSUMED_FINDINGS = {
    "confirmed": "Confirmed only on an assumption.",
    "several_right": "Two right answers under a convention.",
}


def answer_line(question: Question, answer: Answer) -> str:
    """Write an answer with the user's own columns, as a line of JSON."""
    row = {"id": question.id, **answer}
    own = question.columns | ({} if question.label is None else {"gold": question.label})
    for name, value in own.items():
        while name in row:  # The user's own column of that name is kept too.
            name = f"input_{name}"
        row[name] = _finite(value)
    unset = [name for name in _MARKS if name in answer and not answer[name]]
    return json.dumps({name: row[name] for name in row if name not in unset}, ensure_ascii=False, default=str)


def _finite(value: Any) -> Any:
    """Put null in place of NaN and infinity, which JSON does not have."""
    if isinstance(value, dict):
        return {name: _finite(item) for name, item in value.items()}
    if isinstance(value, list | tuple):
        return list(map(_finite, value))
    return None if isinstance(value, float) and not math.isfinite(value) else value


def chosen_options(answer: Answer) -> list[int]:
    """List the one option that an answer names, those that tie for a guess, or none if there is no answer."""
    if answer.get("tie") and answer.get("basis", "guessed") == "guessed":
        return guessed_options(answer["scores"], answer.get("excluded", ()))
    return [] if answer["label"] is None else [answer["label"]]


def added_cells(question: Question, answer: Answer) -> dict[str, Any]:
    """Give the cells that a question's row gains, by their column."""

    def sentences(spans: list[list[int]]) -> str:
        return " ".join(question.context[start:end] for start, end in spans)

    chosen = chosen_options(answer)
    cells: dict[str, Any] = {
        FIRST_ANSWER_COLUMN: " or ".join(ascii_uppercase[option] for option in chosen),
        "predicted_answer": " | ".join(question.options[option] for option in chosen),
    }
    if "scores" in answer:
        cells["probability"] = round(answer["scores"][answer["label"]], 4) if chosen else None
    is_judged = question.label is not None and chosen and not _leaves_the_key_open(answer)
    cells["is_right"] = question.label in chosen if is_judged else None
    if cells["is_right"] and len(chosen) > 1:
        cells["is_right"] = round(1 / len(chosen), 4)
    if "finding" in answer:
        cells |= {name: answer[name] for name in ("finding", "finding_basis")}
        cells["finding_reason"] = _finding_in_words(answer, sentences)
    if "basis" in answer:
        cells |= {"basis": answer["basis"], "shown": _shown_in_words(answer), "proof": sentences(answer["proof"])}
        cells |= {name: " ".join(answer[name]) for name in ("assumptions", "counterexample")}
    if "model_label" in answer:
        cells["model_letter"] = " or ".join(ascii_uppercase[option] for option in best_options(answer["scores"]))
    elif "unread" in answer:
        cells["unread"] = sentences(answer["unread"])
    if "chain" in answer:
        cells["chain"] = sentences(answer["chain"])
    return cells | {"note": _note(answer)}


def _leaves_the_key_open(answer: Answer) -> bool:
    """Say whether a finding holds the key neither right nor wrong, whichever option the prover answers."""
    kind = answer.get("finding")
    return kind == "unchecked" or (kind == "several_right" and answer["finding_basis"] == "assumed")


def _shown_in_words(answer: Answer) -> str:
    return f"What {ascii_uppercase[answer['label']]} says is {answer['shown']}." if answer["shown"] else ""


def _finding_in_words(answer: Answer, sentences: Callable[[list[list[int]]], str]) -> str:
    words, reasons = [answer["finding_summary"]], answer["finding_reasons"]
    if answer["finding_basis"] == "assumed" and answer["finding"] in _ASSUMED_FINDINGS:
        words.insert(0, _ASSUMED_FINDINGS[answer["finding"]])
    for reason in reasons:
        if len(reasons) > 1 and not words[-1].endswith(reason["claim"]):
            words.append(reason["claim"])
        is_the_answers = answer["shown"] and reason["claim"] == f"{ascii_uppercase[answer['label']]} is right."
        shown = answer["shown"] if is_the_answers else None
        if shown not in (None, "true"):
            words.append(_shown_in_words(answer))
        grounds = {
            "Proof": sentences(reason["proof"]),
            "Example" if shown == "possible" else "Counterexample": " ".join(reason["counterexample"]),
            "Assuming": " ".join(reason["assumptions"]),
        }
        words += [f"{name}: {text}" for name, text in grounds.items() if text]
    return " ".join(words)


def _note(answer: Answer) -> str:
    excluded = answer["excluded"] if answer.get("basis") == "guessed" else []
    ruled_out = ", ".join(ascii_uppercase[option] for option in excluded)
    notes = [
        ruled_out and f"The guess leaves out what a proof rules out: {ruled_out}.",
        answer.get("tie") and "The model's best options tie.",
        answer.get("tokens_cut") and f"The model did not read {answer['tokens_cut']:,} tokens, which did not fit.",
        answer.get("chain_cut") and "A walk was longer than --max_chain_steps, so the model did not try it.",
        answer.get("reason"),
    ]
    return " ".join(filter(None, notes))
