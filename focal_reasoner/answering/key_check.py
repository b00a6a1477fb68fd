"""The prover alone on a file of questions, where it checks the keys if the file has any."""

import sys
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from tqdm.auto import tqdm

from focal_logic import Result
from focal_logic.findings import FAULTS, KINDS, Finding, check_key
from focal_questions.question import Question
from focal_questions.reading.questions import stream_questions
from focal_questions.reading.settings import ReadingOptions

from .journal import Answers, Journal
from .proving import Proving, kept_results, printed_keys
from .question_locations import question_places

MOST_LISTED = 20  # Faults on standard error. The output has them all.


@dataclass(frozen=True)
class Checked:
    """A question, where it stands in its file, the prover's result and, in a file with keys, the finding."""

    question: Question
    place: str
    result: Result
    finding: Finding | None


class FileCheck:
    """One pass of the prover over a file, which counts its findings and notes the first faults."""

    def __init__(self, file: Path, reading: ReadingOptions, proving: Proving) -> None:
        self.file, self.reading, self.proving = file, reading, proving
        self.counts = Counter[tuple[str, bool]]()  # By the kind, and by whether it rests on an assumption.
        self.faults: list[str] = []

    def results(self, journal: Journal) -> Iterator[Checked]:
        """Prove and check each question, in order."""
        # This first pass also finds a bad row before any answer is given.
        keyed = Counter(question.label is not None for question in stream_questions(self.file, self.reading))
        results = kept_results(stream_questions(self.file, self.reading, warn=False), self.proving, journal)
        places = question_places(self.file, self.reading)
        for (question, result), place in zip(tqdm(results, "Proving", keyed.total()), places, strict=True):
            finding = check_key(result, question.label) if keyed[True] else None
            if finding:
                self.counts[finding.kind, finding.basis == "assumed"] += 1
            if finding and finding.kind in FAULTS and len(self.faults) < MOST_LISTED:
                self.faults.append(_fault_in_brief(question, place, finding))
            yield Checked(question, place, result, finding)

    def answers(self, journal: Journal) -> Answers:
        """Yield the same as the keys that `prove` prints."""
        for checked in self.results(journal):
            found = checked.finding.to_dict() | {"finding_place": checked.place} if checked.finding else {}
            yield checked.question, printed_keys(checked.result) | found

    def print_findings(self) -> None:
        """Print the first faults, and then how often each finding was made, on standard error."""
        lines = list(self.faults)
        if unlisted := sum(count for (kind, _), count in self.counts.items() if kind in FAULTS) - len(lines):
            lines.append(f"The output has {unlisted:,} more.")
        for kind in KINDS if self.counts else ():
            lines.append(f"{kind:<14}{self.counts[kind, False]:>6,}")
            if assumed := self.counts[kind, True]:
                lines.append(f"{kind:<14}{assumed:>6,}  {_condition(kind)}")
        for line in lines:
            print(line, file=sys.stderr)


def _condition(kind: str) -> str:
    return "under a convention" if kind == "several_right" else "only on an assumption"


def _fault_in_brief(question: Question, place: str, finding: Finding) -> str:
    kind = f"{finding.kind} {_condition(finding.kind)}" if finding.basis == "assumed" else finding.kind
    words = f"{_opening(question.context, 50)} {_opening(question.question, 120)}".strip()
    return f"{_opening(place, 80)}: {kind}. {finding.summary}\n    {words}"


def _opening(text: str, length: int) -> str:
    """Shorten a user's text to one line, without the control characters that a terminal would obey."""
    line = " ".join("".join(mark if mark.isprintable() else " " for mark in text).split())
    return line if len(line) <= length else f"{line[:length].rstrip()}…"
