"""How many keys that were changed at random the prover finds, and how many of the others it accuses.

python benchmarks/key_check.py proofwriter/dev.json
python benchmarks/key_check.py folio-train.jsonl --options True False Uncertain --share 0 --show 20
"""

import random
from collections import Counter
from pathlib import Path

from focal_logic import DEFAULT_MATCHER, Prover
from focal_logic.findings import FAULTS, KINDS, check_key
from focal_questions.reading.questions import stream_questions
from focal_questions.reading.settings import ReadingOptions
from focal_reasoner.commands.flags import CommandParser


def main() -> None:
    parser = CommandParser("key_check FILE", __doc__, ReadingOptions)
    parser.add_argument("file", type=Path, help="questions with keys")
    parser.add_argument("--matcher", default=DEFAULT_MATCHER)
    parser.add_argument("--share", type=float, default=0.1, help="of the keys to change")
    parser.add_argument("--show", type=int, default=0, help="print a random sample of the accused keys that were kept")
    parser.add_argument("--seed", type=int, default=0)
    reading, args = parser.parse_args_into_dataclasses()
    questions, chance = list(stream_questions(args.file, reading)), random.Random(args.seed)
    changed = set(chance.sample(range(len(questions)), round(args.share * len(questions))))

    counts, accused = Counter[tuple[bool, str, str | None]](), []
    for row, result in enumerate(Prover(matcher=args.matcher).prove_all(questions)):
        question = questions[row]
        others = [option for option in range(len(question.options)) if option != question.label]
        finding = check_key(result, chance.choice(others) if row in changed else question.label)
        counts[row in changed, finding.kind, finding.basis] += 1
        if row not in changed and finding.kind in FAULTS:
            accused.append((row, question, finding))

    print(f"| finding | basis | of {len(changed)} changed keys | of {len(questions) - len(changed)} others |")
    print("|---|---|---|---|")
    for kind, basis in sorted({key[1:] for key in counts}, key=lambda key: (KINDS.index(key[0]), key[1] or "")):
        print(f"| {kind} | {basis or ''} | {counts[True, kind, basis]} | {counts[False, kind, basis]} |")
    for row, question, finding in sorted(chance.sample(accused, min(args.show, len(accused)))):
        print(f"\nRow {row}: {finding.summary} ({finding.basis})\n{question.context}\n{question.question}")
        for claim, grounds in finding.reasons:
            sentences = [question.context[start:end] for start, end in grounds.proof]
            print(claim, *sentences, *grounds.counterexample, *grounds.assumptions, sep="\n  ")


if __name__ == "__main__":
    main()
