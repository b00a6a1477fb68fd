"""`pipeline("multiple-choice")`."""

import math
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence, Sized
from contextlib import closing
from functools import partial
from typing import Any

import torch
from transformers import Pipeline
from transformers.utils import logging

from focal_questions.columns import as_question
from focal_questions.question import Question
from focal_questions.rows import as_rows
from focal_questions.truncation_report import TruncationReport

from ..base.processor_checks import check_processor
from ..base.sizes import BatchSizes
from ..remote_code.privacy import PrivatePushMixin
from .max_length import with_max_length
from .memory import MemoryTrimmer
from .padding import token_count
from .prefetching import Part, prefetched_windows
from .processor import FocalProcessor
from .ties import best_options
from .workers import FeatureWorkers

logger = logging.get_logger(f"transformers.{__name__}")

DEFAULT_BATCH_SIZE = 8
WINDOW = 500  # Questions that are read together, and sorted by length to share batches.
PART = 32  # Of those, about so many are parsed at a time, while the model scores the ones before.
USUAL_LENGTH = 512  # A batch of longer questions holds fewer, so that it has no more tokens.


class MultipleChoicePipeline(PrivatePushMixin, Pipeline):
    """Answers `{"context", "question", "options"}` with `{"label", "answer", "scores"}`. Scores are probabilities.

    The keys may be any names that a file's columns may have, and one question may be given as keyword arguments.
    One question gives one answer, a list, a dataset or a dict of columns gives a list, and a generator gives an
    iterator, all in order. It reads as many tokens as the backbone takes, or `max_seq_length` if it is made with that.

    An answer also has `tie`, which says that other options share the score of `label`, and `tokens_cut`, the number of
    tokens that did not fit. A model with chains adds `chain`, the character spans of the sentences on its walk, and
    `chain_cut`, which says that `max_chain_steps` kept it from trying a longer walk.

    `num_workers` processes parse while the model scores, or with 0 one thread does. By default, a large input gets a
    process for each core on Linux.

    Each step below takes many questions, because the stock batching cannot pad graphs.
    """

    processor: FocalProcessor
    _load_processor: Any = True
    _load_tokenizer: Any = False
    _load_image_processor: Any = False
    _load_video_processor: Any = False
    _load_feature_extractor: Any = False

    def __init__(self, *args: Any, max_seq_length: int | None = None, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if self.processor is not None:
            self.stored_processor = self.processor
            check_processor(self.stored_processor, self.model.config)
            self.processor = with_max_length(self.stored_processor, self.model.config, max_seq_length)

    def _sanitize_parameters(self, **parameters: Any) -> tuple[dict[str, Any], dict[str, Any], dict[str, Any]]:
        if unknown := parameters.keys() - {"local_files_only"}:  # `pipeline()` passes that one on.
            raise TypeError(f"The multiple-choice pipeline takes no argument {', '.join(sorted(unknown))}.")
        return {}, {}, {}

    def __call__(  # type: ignore[override]
        self, inputs: Any = None, *, batch_size: int | None = None, num_workers: int | None = None, **columns: Any
    ) -> Any:
        if (inputs is None) != bool(columns):
            raise TypeError("Pass either the questions, or one question's columns as keyword arguments.")
        inputs = as_rows(columns or inputs)
        batch_size = batch_size or self._batch_size or DEFAULT_BATCH_SIZE
        workers = FeatureWorkers(self.processor, self._num_workers if num_workers is None else num_workers)
        if isinstance(inputs, Mapping | Question | str):
            return list(self._answers([inputs], batch_size, workers))[0]
        answers = self._answers(inputs, batch_size, workers)
        return list(answers) if isinstance(inputs, Sized) else answers

    def _answers(self, inputs: Iterable[Any], batch_size: int, workers: FeatureWorkers) -> Iterator[dict[str, Any]]:
        questions = (as_question(row, number) for number, row in enumerate(inputs))
        report = TruncationReport("questions", self.processor.max_seq_length)
        memory = MemoryTrimmer(self.model)
        preprocess = partial(self.preprocess, batch_size=batch_size, workers=workers)
        windows = prefetched_windows(questions, preprocess, workers, WINDOW, batch_size * math.ceil(PART / batch_size))
        with closing(workers), closing(windows):
            for window, parts in windows:
                with memory.answering(len(window)):
                    answers = self._answer_window(window, parts, report)
                for answer in answers:
                    if isinstance(answer, ValueError):
                        raise answer
                    yield answer
        for warning in report.warnings():
            logger.warning(warning)

    def _answer_window(self, window: list[Question], parts: Iterable[Part], report: TruncationReport) -> list[Any]:
        """Answer some questions. One that is refused gets its error, so that it costs no other its answer."""
        answers: dict[int, Any] = {}
        for numbers, prepared in parts:
            if isinstance(prepared, ValueError):
                answers[numbers[0]] = prepared
                continue
            features = prepared.pop("features")
            report.add([row["cut"] for row in features], [row["lacks_facts"] for row in features])
            asked = {"questions": [window[n] for n in numbers], "features": features}
            answers.update(zip(numbers, self.postprocess(self.forward(prepared), **asked), strict=True))
        return [answers[number] for number in range(len(window))]

    def preprocess(self, input_: Sequence[Question], **parameters: Any) -> dict[str, Any]:
        features, size = parameters["workers"].features(input_), parameters["batch_size"]
        lengths = list(map(token_count, features))
        order = sorted(range(len(features)), key=lengths.__getitem__)
        groups: list[list[dict[str, Any]]] = []
        for index in order:
            if not groups or (len(groups[-1]) + 1) * max(lengths[index], USUAL_LENGTH) > size * USUAL_LENGTH:
                groups.append([])
            groups[-1].append(features[index])
        padded = map(self.processor.pad, groups)
        batches: list[dict[str, Any]] = [{name: torch.from_numpy(rows) for name, rows in b.items()} for b in padded]
        batches = [batch | {"sizes": BatchSizes.of(batch)} for batch in batches]
        return {"batches": batches, "order": order, "features": features}

    def _forward(self, input_tensors: dict[str, Any], **parameters: Any) -> Any:
        rows: list[dict[str, Any]] = []
        for batch in input_tensors["batches"]:
            output = self.model(**batch)
            found = {"logits": output.logits}
            if output.get("chain") is not None:
                found["order"] = output.chain
            rows += [dict(zip(found, row, strict=True)) for row in zip(*found.values(), strict=True)]
        return dict(zip(input_tensors["order"], rows, strict=True))

    def postprocess(self, model_outputs: Any, **parameters: Any) -> list[dict[str, Any]]:
        answers = []
        for index, (question, row) in enumerate(zip(parameters["questions"], parameters["features"], strict=True)):
            output = model_outputs[index]
            scores = output["logits"][: len(question.options)].double().softmax(-1).tolist()
            if math.isnan(sum(scores)):
                raise ValueError(f"The scores of question {question.id!r} are not numbers. Check the model's weights.")
            label, *rivals = best_options(scores)
            answer = {"label": label, "answer": question.options[label], "scores": scores}
            answer |= {"tie": bool(rivals), "tokens_cut": sum(row["cut"][:3])}
            answers.append(answer | (self._chain(row, output["order"].tolist(), label) if "order" in output else {}))
        return answers

    def _chain(self, row: dict[str, Any], orders: list[list[int]], label: int) -> dict[str, Any]:
        from .chain_features import has_longer_walk, walk_spans

        steps, limit = row["chain_steps"], self.model.config.max_chain_steps
        without_a_walk = [option for option in range(len(steps)) if not any(orders[option])]
        return {
            "chain": walk_spans(steps[label], orders[label][: len(steps[label])]),
            "chain_cut": any(has_longer_walk(steps[n], row["chain_claims"][n], limit) for n in without_a_walk),
        }

    def save_pretrained(self, save_directory: str | os.PathLike[str], **kwargs: Any) -> None:
        """Save the model and the processor. The stock method would leave out the processor."""
        self.model.save_pretrained(save_directory, **kwargs)
        pushing = {name: kwargs[name] for name in ("push_to_hub", "repo_id", "private", "token") if name in kwargs}
        self.stored_processor.save_pretrained(os.fspath(save_directory), **pushing)

    def _upload_modified_files(self, *args: Any, **kwargs: Any) -> Any:
        """Upload as the model does: with its card, and without local paths."""
        return self.model._upload_modified_files(*args, **kwargs)
