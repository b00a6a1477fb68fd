"""`focal-reasoner facts FILE`: the facts and coreference of each line of text."""

import argparse
import json
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from tqdm.auto import tqdm

from data_collators.reading_files import read_lines
from modeling_focal import FocalReasonerConfig
from modeling_focal.graph_coref import Discourse
from modeling_focal.graph_facts import extract_facts
from modeling_focal.processing_question import check_text
from modeling_focal.text_parsing import load_parser
from modeling_focal.text_words import ParsedText, Phrase

LINES_PER_BATCH = 256


def describe(parsed: ParsedText) -> dict[str, Any]:
    def role(phrase: Phrase) -> dict[str, Any]:
        text, head = parsed.text[phrase.start : phrase.end], parsed.text[phrase.head.start : phrase.head.end]
        return {"text": text, "start": phrase.start, "end": phrase.end, "head": head}

    clusters = defaultdict(list)
    for reference in Discourse().read(parsed):
        clusters[reference.entity].append([reference.phrase.start, reference.phrase.end])
    facts = [
        {
            "subject": role(fact.subject),
            "predicate": role(fact.predicate),
            "object": role(fact.object) if fact.object else None,
            "negated": fact.negated,
        }
        for fact in extract_facts(parsed)
    ]
    return {"facts": facts, "coref": [cluster for cluster in clusters.values() if len(cluster) > 1]}


def run(argv: Sequence[str]) -> None:
    parser = argparse.ArgumentParser(prog="focal-reasoner facts", description="One JSON line per line of text.")
    parser.add_argument("file", type=Path)
    parser.add_argument("--spacy_model", default=FocalReasonerConfig.spacy_model, help="a spaCy package or folder")
    parser.add_argument("--encoding", default="utf-8", help="the file's text encoding")
    args = parser.parse_args(argv)

    lines = read_lines(args.file, args.encoding)
    for number, line in enumerate(lines, start=1):
        check_text(line, f"{args.file}, line {number}")
    text_parser = load_parser(args.spacy_model, entities=False)
    for start in tqdm(range(0, len(lines), LINES_PER_BATCH), desc="Parsing", unit="batch"):
        batch = lines[start : start + LINES_PER_BATCH]
        parsed = text_parser.parse(batch)
        for line in batch:
            print(json.dumps(describe(parsed[line]), ensure_ascii=False))
