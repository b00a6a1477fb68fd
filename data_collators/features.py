"""From questions to features, cached through `datasets`."""

import hashlib
import json
import logging
import os
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from modeling_focal import FocalProcessor
from modeling_focal.processing_focal import truncation_summary
from modeling_focal.processing_padding import GRAPH_FEATURES
from modeling_focal.processing_question import Question

if TYPE_CHECKING:
    import datasets

logger = logging.getLogger(__name__)

FEATURES_VERSION = 1  # Raise it when the same inputs would give other features, so that no old cache is read.
QUESTIONS_PER_BATCH = 500


def featurize(
    questions: Sequence[Question],
    processor: FocalProcessor,
    *,
    cache_dir: str | os.PathLike[str] | None = None,
    overwrite_cache: bool = False,
    num_proc: int | None = None,
    name: str = "questions",
) -> "datasets.Dataset":
    """One row of model inputs per question, in order, with `labels` if every question has one.

    The rows are cached under `cache_dir` (by default that of `datasets`). `name` appears in the progress bar and in
    the summary of what truncation cut.
    """
    import datasets  # Here, so that the collator works without it.

    if not questions:
        raise ValueError(f"There are no {name} to featurize.")
    processor._check(questions)
    texts = {
        "context": [question.context for question in questions],
        "question": [question.question for question in questions],
        "options": [list(question.options) for question in questions],
    }
    fingerprint = _fingerprint(texts, processor)
    folder = Path(cache_dir or datasets.config.HF_DATASETS_CACHE, "focal_reasoner")
    folder.mkdir(parents=True, exist_ok=True)
    features = datasets.Dataset.from_dict(texts).map(
        _featurize_batch,
        fn_kwargs={"processor": processor},
        input_columns=list(texts),
        remove_columns=list(texts),
        features=_schema(has_graph=processor.graph is not None),
        batched=True,
        batch_size=QUESTIONS_PER_BATCH,
        num_proc=num_proc if num_proc and num_proc > 1 else None,
        cache_file_name=str(folder / f"{fingerprint}.arrow"),
        new_fingerprint=fingerprint,
        load_from_cache_file=not overwrite_cache,
        desc=f"Featurizing {name}",
    )
    if summary := truncation_summary(features["cut"][:], name, processor.max_seq_length):
        logger.warning(summary)
    else:
        logger.info("All %d %s fit in %d tokens.", len(features), name, processor.max_seq_length)
    labels = [question.label for question in questions]
    return features if None in labels else features.add_column("labels", labels)


def _featurize_batch(
    contexts: list[str], questions: list[str], options: list[list[str]], *, processor: FocalProcessor
) -> dict[str, list[Any]]:
    batch = [Question(context=c, question=q, options=o) for c, q, o in zip(contexts, questions, options, strict=True)]
    rows = processor._features(batch)
    return {name: [row[name] for row in rows] for name in rows[0]}


def _schema(*, has_graph: bool) -> "datasets.Features":
    """Stated, because a first batch without a single fact would leave the graph's columns without a type."""
    from datasets import Features, List, Value

    number = Value("int32")
    columns = {"input_ids": List(List(number)), "segment_ids": List(List(Value("int8"))), "cut": List(number)}
    if has_graph:
        columns |= {name: List(List(List(number) if item else number)) for name, (item, _) in GRAPH_FEATURES.items()}
    return Features(columns)


def _fingerprint(texts: dict[str, Any], processor: FocalProcessor) -> str:
    """Everything that the features depend on. The hash that `datasets` would take does not see the spaCy model."""
    tokenizer = json.loads(processor.tokenizer.backend_tokenizer.to_str())
    tokenizer |= {"truncation": None, "padding": None}  # These record its last call, not what it is.
    settings = {name: value for name, value in processor.to_dict().items() if name != "auto_map"}
    parser = processor._parser()
    state = [FEATURES_VERSION, texts, tokenizer, settings, parser and parser.identity()]
    return hashlib.sha256(json.dumps(state, sort_keys=True).encode()).hexdigest()[:32]
