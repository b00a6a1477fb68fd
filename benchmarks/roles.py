"""Score the semantic role labeller on a file of the Universal Proposition Bank 1.0, such as en_ewt-up-test.conllu.

The labeller gets the raw sentences. An argument is right if it has the gold role and holds the gold head, and no gold
argument makes two right. The file's verbs are those that it tags VERB or AUX, and one that the labeller misses loses
all its arguments. `with_extra_verbs` also counts as wrong the arguments of words that are not among those verbs.
"""

import argparse
import json
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from modeling_focal import FocalReasonerConfig
from modeling_focal.graphs.semantic_roles.labeller import Frame, label_roles
from modeling_focal.text.parsing import load_parser

Gold = dict[int, list[tuple[str, int]]]  # For each verb, the roles and heads of its arguments. Words are offsets.
FORM, POS, SENSE = 1, 3, 10  # Columns. One for each predicate follows the sense.


def read_sentences(path: Path) -> Iterator[tuple[str, Gold]]:
    """Yield each sentence that has been annotated with roles. A word is the offset of its last character."""
    for block in path.read_text(encoding="utf-8").strip().split("\n\n"):
        lines = block.split("\n")
        if "# propbank = no-up" in lines:
            continue
        text = next(line.removeprefix("# text = ") for line in lines if line.startswith("# text = "))
        rows, end = {}, 0
        for row in (line.split("\t") for line in lines):
            if row[0].isdigit():
                end = text.index(row[FORM], end) + len(row[FORM])
                rows[end - 1] = row
        predicates = [place for place, row in rows.items() if row[SENSE] not in ("_", "")]
        gold = {
            verb: [(row[column], head) for head, row in rows.items() if "ARG" in row[column]]
            for column, verb in enumerate(predicates, start=SENSE + 1)
            if rows[verb][POS] in ("VERB", "AUX")
        }
        yield text, gold


def count(frames: Sequence[Frame], gold: Gold) -> Counter[str]:
    """Count a sentence's `gold` arguments, those `found` for its verbs, the `right` ones, and other words' `extra`."""
    counts = Counter(gold=sum(map(len, gold.values())))
    left = {verb: list(arguments) for verb, arguments in gold.items()}
    for frame in frames:
        verb = next((place for place in gold if frame.verb.start <= place < frame.verb.end), None)
        if verb is None:
            counts["extra"] += len(frame.arguments)
            continue
        for role, phrase in frame.arguments:
            held = [each for each in left[verb] if each[0] == role and phrase.start <= each[1] < phrase.end]
            counts.update(found=1, right=bool(held), words=len(phrase.words))
            if held:
                left[verb].remove(held[0])
    return counts


def figures(right: int, found: int, gold: int) -> dict[str, float]:
    shares = {"precision": right / found, "recall": right / gold, "f1": 2 * right / (found + gold)}
    return {name: round(100 * share, 1) for name, share in shares.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("--graph_version", type=int, default=FocalReasonerConfig.graph_version)
    args = parser.parse_args()
    config, sentences = FocalReasonerConfig(graph_version=args.graph_version), list(read_sentences(args.file))
    texts = (text for text, _ in sentences)
    parsed = load_parser(config.spacy_model, entities=False).parse(texts, config.graph_spec.repairs)
    total = sum((count(label_roles(parsed[text]), gold) for text, gold in sentences), Counter[str]())
    report = {
        "sentences": len(sentences),
        "arguments": total["gold"],
        **figures(total["right"], total["found"], total["gold"]),
        "with_extra_verbs": figures(total["right"], total["found"] + total["extra"], total["gold"]),
        "words_per_argument": round(total["words"] / total["found"], 1),
    }
    print(json.dumps(report))


if __name__ == "__main__":
    main()
