"""The prover's part of a page, and the page that has no other: the report on a file's keys."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

from focal_logic import Result
from focal_logic.findings import FAULTS, KINDS, Finding
from focal_questions.question import Question

from ..answering.key_check import FileCheck
from ..answering.output import resuming
from ..answering.proving import printed_keys
from .page import Explanations

_ABOUT = "The prover checked these questions. It leaves open what it cannot settle, and no model has guessed."


def prover_part(result: Result, finding: Finding | None) -> dict[str, Any]:
    """Give what a record holds under `prover`: the keys that `prove` prints, and each option's grounds."""
    details = {"grounds": [asdict(each) for each in result.grounds], "contradiction": result.contradiction}
    return printed_keys(result) | details | (finding.to_dict() if finding else {})


def question_part(question: Question) -> dict[str, Any]:
    """Give the keys of a record that hold the question as it was read."""
    asked = {"context": question.context, "question": question.question, "options": list(question.options)}
    return {"id": question.id, **asked, "gold": question.label}


def _urgency(finding: Finding) -> tuple[int, ...]:
    """Order the findings: proved faults, other faults, and keys that are unchecked, assumed and then proved."""
    is_assumed, rank = finding.basis == "assumed", KINDS.index(finding.kind)
    return (0, is_assumed, rank) if finding.kind in FAULTS else (1, rank, not is_assumed)


def write_report(check: FileCheck, output: Path) -> None:
    """Write a file's questions as a page, with the most urgent findings first."""
    with resuming(output) as (journal, draft):
        checked = sorted(check.results(journal), key=lambda each: _urgency(each.finding) if each.finding else ())
        records = [
            question_part(each.question) | {"place": each.place, "prover": prover_part(each.result, each.finding)}
            for each in checked
        ]
        draft.write_text(Explanations(check.file.name, records, _ABOUT).to_html(), encoding="utf-8", newline="\n")
