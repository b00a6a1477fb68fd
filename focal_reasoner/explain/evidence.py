"""Evidence by intervention: how each option's odds change when a part of the graph, or of the text, is taken away."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from torch import Tensor

from focal_questions.question import Question
from modeling_focal import FocalProcessor
from modeling_focal.architectures.base_model import ReasonerForMultipleChoice
from modeling_focal.graphs.specs import spec_of, unit_kind
from modeling_focal.graphs.structure import Graph
from modeling_focal.processing.features import view_features
from modeling_focal.processing.tokenization import Tokens, View

from .report import question_part
from .scoring import Scorer, log_odds
from .units import Unit, describe, find_units, links, sentence_units

TIE = 0.01  # Options whose log-probabilities are this close share first place.
# What one question may cost: in tokens that the backbone reads again, and in tokens and nodes that the head does.
BACKBONE_BUDGET, HEAD_BUDGET = 12_000, 250_000


def measure(
    model: ReasonerForMultipleChoice, processor: FocalProcessor, question: Question
) -> Iterator[tuple[dict[str, Any], float]]:
    """Yield a question's record, as docs/explain.md describes it, each time it grows, with the share that is done.

    The first has the answer and the model's walk.
    """
    (views, cut), graphs = next(processor.views([question])), next(processor.graphs([question]))
    settings = model.config.graph_settings()
    kind, graphs = (unit_kind(settings), graphs) if settings else (None, [])
    graphs = [_without_unread_edges(graph, view) for graph, view in zip(graphs, views, strict=False)]
    scorer = Scorer(model, view_features(views, graphs), processor.tokenizer.pad_token_id)
    if scorer.whole.isnan().any():
        raise ValueError(f"The scores of question {question.id!r} are not numbers. Check the model's weights.")
    found, label = find_units(graphs, views, kind) if kind else {}, int(scorer.whole.argmax())
    units, most_removed = list(found.values()), max(HEAD_BUDGET // scorer.head_cost, 4)
    has_passage_units = any(unit.is_in_passage for unit in units)
    most_masked = max(min(BACKBONE_BUDGET // scorer.backbone_tokens, most_removed - 1), not has_passage_units)
    sentences = [] if has_passage_units else sentence_units(question.context, views, most_masked)
    blank: dict[str, Any] = dict.fromkeys(["removed", "masked", "graph_effect", "effect", "best_without"])
    described = [describe(unit, question, settings and spec_of(settings)) | blank for unit in (*units, *sentences)]
    record: dict[str, Any] = {
        **question_part(question),
        "label": label,
        "scores": scorer.whole.exp().tolist(),
        "best": _best(scorer.whole),
        "chain": scorer.walk(label),
        "tokens_cut": sum(cut),
        "context_read": _read(views[label].context, question.context, is_cut=cut[0] > 0),
        "kind": kind,
        "graph_removed": None,
        "best_without_graph": None,
        "units": described[: len(units)],
        "sentences": described[len(units) :],
        "graphs": [],
    }
    for option, graph in enumerate(graphs):
        numbers = {place: number for number, ((_, place), unit) in enumerate(found.items()) if option in unit.readers}
        record["graphs"].append({"units": list(numbers.values()), "links": links(graph, numbers, model.config)})
    yield record, 0.0

    def note(number: int, scores: Tensor, change: str, *effects: str) -> None:
        described[number] |= {change: (scores - scorer.whole).tolist(), "best_without": _best(scores)}
        described[number] |= dict.fromkeys(effects, (log_odds(scorer.whole) - log_odds(scores)).tolist())

    removed = _worth_removing(units, views, scorer, label, most_removed)
    if kind:
        (scores,) = scorer.with_graphs([view_features(views, [g.keeping([False] * len(g.nodes)) for g in graphs])])
        record |= {"graph_removed": (scores - scorer.whole).tolist(), "best_without_graph": _best(scores)}
    variants = scorer.with_graphs(view_features(views, _without(units[number], graphs)) for number in removed)
    for done, (number, scores) in enumerate(zip(removed, variants, strict=True), start=1):
        note(number, scores, "removed", "graph_effect", "effect")
        yield record, done / len(removed) / 2

    # The passage's units come first, since they are what answers "why?".
    ranked = sorted(removed, key=lambda n: (not units[n].is_in_passage, -abs(described[n]["effect"][label])))
    masked, parts = [*range(len(units), len(described)), *ranked][:most_masked], [*units, *sentences]
    mask = _mask_token(processor)
    variants = scorer.with_tokens(
        view_features(views, _without(parts[n], graphs)) | {"input_ids": _masked(parts[n], views, mask)} for n in masked
    )
    for done, (number, scores) in enumerate(zip(masked, variants, strict=True), start=1):
        note(number, scores, "masked", "effect")
        yield record, 0.5 + done / len(masked) / 2


def _without_unread_edges(graph: Graph, view: View) -> Graph:
    """Drop the edges of the nodes that truncation cut, once, so that no variant has to."""
    is_read = [start < end for start, end in map(view.span, graph.nodes)]
    return replace(graph, node_edges=[edge for edge in graph.node_edges if is_read[edge[0]] and is_read[edge[1]]])


def _best(scores: Tensor) -> list[int]:
    return nearly_best(scores.exp().tolist())


def nearly_best(probabilities: Sequence[float]) -> list[int]:
    """List the options that share first place on a page."""
    least = max(probabilities) * math.exp(-TIE)
    return [option for option, probability in enumerate(probabilities) if probability >= least]


def _read(kept: Tokens, text: str, *, is_cut: bool) -> list[int]:
    if not is_cut:
        return [0, len(text)]
    return [max(kept.starts[0], 0), min(kept.ends[-1], len(text))] if len(kept) else [0, 0]


def _worth_removing(units: Sequence[Unit], views: Sequence[View], scorer: Scorer, label: int, most: int) -> list[int]:
    """List all units or, past `most`, one of the chosen option's own and those that its score is most sensitive to."""
    if len(units) <= most:
        return list(range(len(units)))
    sensitivity = scorer.sensitivity(label)

    def weight(unit: Unit) -> float:
        spans = ((option, views[option].span(node)) for option in unit.readers for node in unit.roles.values())
        return sum(float(sensitivity[option, start:end].sum()) for option, (start, end) in spans)

    own = [number for number, unit in enumerate(units) if unit.option == label][:1]
    shared = sorted((n for n, unit in enumerate(units) if unit.option is None), key=lambda n: -weight(units[n]))
    return list(dict.fromkeys([*own, *shared, *range(len(units))]))[:most]


def _without(unit: Unit, graphs: Sequence[Graph]) -> list[Graph]:
    return [
        graph.keeping([option not in unit.readers or index not in unit.indices for index in range(len(graph.nodes))])
        for option, graph in enumerate(graphs)
    ]


def _mask_token(processor: FocalProcessor) -> int:
    tokenizer = processor.tokenizer
    if processor.option_encoding == "listed":  # A language model has no mask token, but knows a blank.
        return tokenizer.encode("_", add_special_tokens=False)[-1]
    return tokenizer.unk_token_id if tokenizer.mask_token_id is None else tokenizer.mask_token_id


def _masked(unit: Unit, views: Sequence[View], mask: int) -> list[list[int]]:
    rows = [view.input_ids for view in views]
    for option in unit.readers:
        for start, end in map(views[option].span, unit.roles.values()):
            rows[option][start:end] = [mask] * (end - start)
    return rows
