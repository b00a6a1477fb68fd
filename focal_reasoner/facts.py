"""What `facts` says of a text."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from tqdm.auto import tqdm

from data_collators.reading.files import read_lines
from modeling_focal import FocalReasonerConfig
from modeling_focal.graph_coref import Discourse
from modeling_focal.graph_facts import extract_facts
from modeling_focal.processing_question import check_text
from modeling_focal.text_parsing import load_parser
from modeling_focal.text_words import ParsedText, Phrase

LINES_PER_BATCH = 256


def describe_file(path: Path, *, encoding: str, spacy_model: str | None) -> Iterator[dict[str, Any]]:
    """Yield the description of each line of a text file."""
    lines, config = read_lines(path, encoding), FocalReasonerConfig()
    for number, line in enumerate(lines, start=1):
        check_text(line, f"{path}, line {number}")
    parser = load_parser(spacy_model or config.spacy_model, entities=False)
    for start in tqdm(range(0, len(lines), LINES_PER_BATCH), desc="Parsing", unit="batch"):
        batch = lines[start : start + LINES_PER_BATCH]
        parsed = parser.parse(batch, config.graph_spec.repairs)
        yield from (describe(parsed[line]) for line in batch)


def describe(parsed: ParsedText) -> dict[str, Any]:
    """List a text's facts, and the spans of each group of mentions that refer to one thing."""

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
