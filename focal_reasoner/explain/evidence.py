"""Evidence by intervention: how each option's log-probability changes when a part of the graph is taken away."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Any

import torch
from torch import Tensor

from data_collators import Question
from modeling_focal import FocalProcessor
from modeling_focal.graph_structure import Graph
from modeling_focal.modeling_base import ReasonerForMultipleChoice
from modeling_focal.processing_padding import pad_features
from modeling_focal.processing_tokens import View, view_features
from modeling_focal.table_graphs import spec_of, unit_kind

from .units import Unit, describe, find_units, links

_BATCH_SIZE = 8


def explain_question(model: ReasonerForMultipleChoice, processor: FocalProcessor, question: Question) -> dict[str, Any]:
    """Measure one question's evidence, and return its record as docs/explain.md describes it."""
    (views, cut), graphs = next(processor.views([question])), next(processor.graphs([question]))
    settings, tokenizer = model.config.graph_settings(), processor.tokenizer
    kind, graphs = (unit_kind(settings), graphs) if settings else (None, [])
    units = find_units(graphs, views, kind) if kind else {}
    mask = tokenizer.unk_token_id if tokenizer.mask_token_id is None else tokenizer.mask_token_id

    def variants() -> Iterator[dict[str, Any]]:
        yield view_features(views, graphs)
        yield view_features(views, [graph.keeping([False] * len(graph.nodes)) for graph in graphs])
        for unit in units.values():
            features = view_features(views, _without(unit, graphs))
            yield features
            yield features | {"input_ids": _masked(unit, views, mask)}

    whole, *changed = _log_probabilities(model, variants(), tokenizer.pad_token_id)
    if whole.isnan().any():
        raise ValueError(f"The scores of question {question.id!r} are not numbers. Check the model's weights.")
    without_graph, *effects = ((row - whole).tolist() for row in changed)
    label = int(whole.argmax())
    record: dict[str, Any] = {
        "id": question.id,
        "context": question.context,
        "question": question.question,
        "options": list(question.options),
        "label": label,
        "gold": question.label,
        "scores": whole.exp().tolist(),
        "tokens_cut": sum(cut),
        "kind": kind,
        "graph_removed": without_graph if kind else None,
        "units": [
            describe(unit, question, spec_of(settings)) | {"removed": removed, "masked": masked}
            for unit, removed, masked in zip(units.values(), effects[::2], effects[1::2], strict=True)
        ],
        "graphs": [],
    }
    for option, graph in enumerate(graphs):
        numbers = {place: number for number, ((_, place), unit) in enumerate(units.items()) if option in unit.readers}
        record["graphs"].append({"units": list(numbers.values()), "links": links(graph, numbers, model.config)})
    return record


def _without(unit: Unit, graphs: Sequence[Graph]) -> list[Graph]:
    return [
        graph.keeping([option not in unit.readers or index not in unit.indices for index in range(len(graph.nodes))])
        for option, graph in enumerate(graphs)
    ]


def _masked(unit: Unit, views: Sequence[View], mask: int) -> list[list[int]]:
    rows = [view.input_ids for view in views]
    for option in unit.readers:
        for start, end in map(views[option].span, unit.roles.values()):
            rows[option][start:end] = [mask] * (end - start)
    return rows


@torch.no_grad()
def _log_probabilities(model: ReasonerForMultipleChoice, variants: Iterable[dict[str, Any]], padding: int) -> Tensor:
    variants, logits = iter(variants), []
    while features := list(islice(variants, _BATCH_SIZE)):
        batch = pad_features(features, pad_token_id=padding)
        logits.append(model(**{name: torch.from_numpy(rows).to(model.device) for name, rows in batch.items()}).logits)
    return torch.cat(logits).cpu().double().log_softmax(-1)
