"""What `facts` says of a text."""

from collections import defaultdict
from collections.abc import Hashable, Iterator
from pathlib import Path
from typing import Any

from tqdm.auto import tqdm

from focal_questions.question import check_text
from focal_questions.reading.files import read_lines
from modeling_focal import FocalReasonerConfig
from modeling_focal.graphs.v1.coreference import Discourse
from modeling_focal.graphs.v1.facts import Fact, extract_facts
from modeling_focal.graphs.v2.coreference import Discourse2
from modeling_focal.graphs.v2.facts import extract_facts_2
from modeling_focal.graphs.v2.literals import Literal, quantifier_of
from modeling_focal.graphs.v2.logic import read_logic
from modeling_focal.text.parsing import load_parser
from modeling_focal.text.words import ParsedText, Phrase

LINES_PER_BATCH = 256


def describe_file(
    path: Path, *, encoding: str, spacy_model: str | None, graph_version: int | None
) -> Iterator[dict[str, Any]]:
    """Yield the description of each line of a text file."""
    version = FocalReasonerConfig.graph_version if graph_version is None else graph_version
    lines, config = read_lines(path, encoding), FocalReasonerConfig(graph_version=version)
    describe = _describe_1 if version == 1 else _describe_2
    for number, line in enumerate(lines, start=1):
        check_text(line, f"{path}, line {number}")
    parser = load_parser(spacy_model or config.spacy_model, entities=False)
    for start in tqdm(range(0, len(lines), LINES_PER_BATCH), desc="Parsing", unit="batch"):
        batch = lines[start : start + LINES_PER_BATCH]
        parsed = parser.parse(batch, config.graph_spec.repairs)
        yield from (describe(parsed[line]) for line in batch)


def _describe_1(parsed: ParsedText) -> dict[str, Any]:
    return {"facts": [_fact(parsed, fact) for fact in extract_facts(parsed)], "coref": _clusters(parsed, Discourse())}


def _describe_2(parsed: ParsedText) -> dict[str, Any]:
    facts = extract_facts_2(parsed)

    def literal(each: Literal) -> dict[str, Any]:
        predicate = facts[each.fact].predicate
        is_implied = each.word not in predicate.words  # The "is" of "red things".
        roles = {"subject": each.subject, "predicate": None if is_implied else predicate, "object": each.object}
        return {name: _role(parsed, phrase) for name, phrase in roles.items()} | {"negated": each.negated}

    rules = [
        {
            "conditions": list(map(literal, rule.conditions)),
            "results": list(map(literal, rule.results)),
            "variable": sorted([word.start, word.end] for word in rule.variable),
            "quantifier": rule.quantifier,
        }
        for sentence in read_logic(parsed, facts)
        for rule in sentence.rules
    ]
    described = [_fact(parsed, f) | {"quantifier": quantifier_of(f.subject, f.predicate.head)} for f in facts]
    return {"facts": described, "coref": _clusters(parsed, Discourse2()), "rules": rules}


def _fact(parsed: ParsedText, fact: Fact) -> dict[str, Any]:
    roles = {"subject": fact.subject, "predicate": fact.predicate, "object": fact.object}
    return {name: _role(parsed, phrase) for name, phrase in roles.items()} | {"negated": fact.negated}


def _role(parsed: ParsedText, phrase: Phrase | None) -> dict[str, Any] | None:
    if phrase is None:
        return None
    text, head = parsed.text[phrase.start : phrase.end], parsed.text[phrase.head.start : phrase.head.end]
    return {"text": text, "start": phrase.start, "end": phrase.end, "head": head}


def _clusters(parsed: ParsedText, discourse: Discourse) -> list[list[list[int]]]:
    """List the spans of each group of mentions that refer to one thing."""
    clusters: dict[Hashable, list[list[int]]] = defaultdict(list)
    for reference in discourse.read(parsed):
        if (span := [reference.phrase.start, reference.phrase.end]) not in clusters[reference.entity]:
            clusters[reference.entity].append(span)
    return [cluster for cluster in clusters.values() if len(cluster) > 1]
