"""The prover alone on a file of questions, where it checks the keys if the file has any."""

import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from tqdm.auto import tqdm

from data_collators.reading.options import ReadingOptions
from data_collators.reading.questions import stream_questions
from focal_logic import Result
from focal_logic.findings import KINDS, Finding, check_key
from modeling_focal.processing.question import Question

from .journal import Answers, Journal
from .proving import Proving, kept_results

Checked = tuple[Question, Result, Finding | None]


class FileCheck:
    """One pass of the prover over a file, which counts its findings."""

    def __init__(self, file: Path, reading: ReadingOptions, proving: Proving) -> None:
        self.file, self.reading, self.proving = file, reading, proving
        self.counts = Counter[tuple[str, str | None]]()

    def results(self, journal: Journal) -> Iterator[Checked]:
        """Yield each question with its result and, in a file with keys, its finding."""
        # This first pass also finds a bad row before any answer is given.
        keyed = Counter(question.label is not None for question in stream_questions(self.file, self.reading))
        results = kept_results(stream_questions(self.file, self.reading, warn=False), self.proving, journal)
        for question, result in tqdm(results, "Proving", keyed.total()):
            finding = check_key(result, question.label) if keyed[True] else None
            if finding:
                self.counts[finding.kind, finding.basis] += 1
            yield question, result, finding

    def answers(self, journal: Journal) -> Answers:
        """Yield the same as the keys that `prove` prints."""
        for question, result, finding in self.results(journal):
            yield question, result.to_dict() | (finding.to_dict() if finding else {})

    def print_counts(self) -> None:
        """Print how often each finding was made, on standard error."""
        for kind in KINDS if self.counts else ():
            total = sum(count for (counted, _), count in self.counts.items() if counted == kind)
            assumed = self.counts[kind, "assumed"]
            note = f"  ({assumed:,} on an assumption)" if assumed else ""
            print(f"{kind:<14}{total:>6,}{note}", file=sys.stderr)
