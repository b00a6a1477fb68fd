"""From questions to features, cached through `datasets`."""

import json
import logging
import os
from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

from focal_questions.loading import load_questions
from focal_questions.question import Question
from focal_questions.truncation_report import TruncationReport
from modeling_focal import FocalProcessor
from modeling_focal.cards.dataset_names import describe_sources
from modeling_focal.graphs.specs import spec_of
from modeling_focal.processing.padding import CHAIN_FEATURES, GRAPH_FEATURES, token_count
from modeling_focal.processing.workers import usual_workers
from modeling_focal.remote_code.extensions import outside_sources

from .caching import cached_map

if TYPE_CHECKING:
    import datasets

logger = logging.getLogger(__name__)

FEATURES_VERSION = 2  # Raise it when the same inputs would give other features, so that no old cache is read.
QUESTIONS_PER_BATCH = 500


def featurize(
    questions: Any,
    processor: FocalProcessor,
    *,
    cache_dir: str | os.PathLike[str] | None = None,
    overwrite_cache: bool = False,
    num_proc: int | None = None,
    name: str = "questions",
    **reading: Any,
) -> "datasets.Dataset | datasets.DatasetDict":
    """Make one row of model inputs per question, in order, with `labels` if every question has one.

    `questions` is a list of them, or whatever `load_questions` takes, with its flags as further keyword arguments.
    A `DatasetDict`, or the dict that `load_questions` makes of one, gives a `DatasetDict`.
    The rows are cached under `cache_dir` (by default that of `datasets`). `name` appears in the progress bar and in
    the summary of what truncation cut. `num_proc` processes parse, or by default one for each core if that pays.
    """
    from datasets import DatasetDict

    if isinstance(questions, list) and not questions:
        raise ValueError(f"There are no {name} to featurize.")
    run = partial(
        _features, processor=processor, cache_dir=cache_dir, overwrite_cache=overwrite_cache, num_proc=num_proc
    )
    if isinstance(found := load_questions(questions, **reading), dict):
        return DatasetDict({split: run(each, name=f"{split} {name}") for split, each in found.items()})
    return run(found, name=name)


def _features(
    questions: Sequence[Question],
    *,
    processor: FocalProcessor,
    cache_dir: str | os.PathLike[str] | None,
    overwrite_cache: bool,
    num_proc: int | None,
    name: str,
) -> "datasets.Dataset":
    processor.check_option_counts(questions)
    texts: dict[str, list[Any]] = {
        "context": [question.context for question in questions],
        "question": [question.question for question in questions],
        "options": [list(question.options) for question in questions],
    }
    features = cached_map(
        partial(_featurize_batch, processor),
        {"id": [str(question.id) for question in questions], **texts},
        depends_on=[FEATURES_VERSION, texts, *_identity(processor)],
        cache_dir=cache_dir,
        overwrite_cache=overwrite_cache,
        num_proc=usual_workers(processor, len(questions)) if num_proc is None else num_proc,
        features=_schema(processor),
        batch_size=QUESTIONS_PER_BATCH,
        desc=f"Featurizing {name}",
    )
    features.info.description = describe_sources(question.dataset for question in questions)
    tally = TruncationReport(name, processor.max_seq_length)
    tally.add(features["cut"][:], features["lacks_facts"][:])
    for warning in tally.warnings():
        logger.warning(warning)
    if not tally.cut:
        logger.info("All %d %s fit in %d tokens.", len(features), name, processor.max_seq_length)
    labels = _labels(questions)
    return features if None in labels else features.add_column("labels", labels)


def _labels(questions: Sequence[Question]) -> list[Any]:
    """List the labels in one form: as indices or, if any question has a soft label, all as probabilities."""
    if not any(question.soft_label for question in questions):
        return [question.label for question in questions]
    return [
        q.soft_label or (None if q.label is None else [float(n == q.label) for n in range(len(q.options))])
        for q in questions
    ]


def _featurize_batch(processor: FocalProcessor, *columns: list[Any]) -> dict[str, list[Any]]:
    batch = [Question(id=i, context=c, question=q, options=o) for i, c, q, o in zip(*columns, strict=True)]
    rows = [row | {"length": token_count(row)} for row in processor.features(batch)]
    return {name: [row[name] for row in rows] for name in rows[0]}


def _schema(processor: FocalProcessor) -> "datasets.Features":
    """State the columns' types, which a first batch without a single fact would leave open for the graph's."""
    from datasets import Features, List, Value

    number = Value("int32")
    columns = {"input_ids": List(List(number)), "segment_ids": List(List(Value("int8"))), "cut": List(number)}
    columns |= {"lacks_facts": Value("bool"), "length": number}
    if processor.prompt:
        columns["option_places"] = List(List(number))
    if (graph := processor.graph) is not None:
        layouts = GRAPH_FEATURES | (CHAIN_FEATURES if graph.get("chains") else {})
        columns |= {name: List(List(List(number) if item else number)) for name, (item, _) in layouts.items()}
    return Features(columns)


def _identity(processor: FocalProcessor) -> list[Any]:
    """List all of a processor that decides its features."""
    tokenizer = json.loads(processor.tokenizer.backend_tokenizer.to_str())
    tokenizer |= {"truncation": None, "padding": None}  # These record its last call, not what it is.
    settings = {name: value for name, value in processor.to_dict().items() if name != "auto_map"}
    parser = processor.parser()
    identity = [tokenizer, settings, parser and parser.identity()]
    if processor.graph and (spec := spec_of(processor.graph)).source:  # Its author may edit it under one version.
        identity += [spec.source, outside_sources([spec.builder])]
    return identity
