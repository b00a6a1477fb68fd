"""`pipeline("multiple-choice")`."""

import math
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence, Sized
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import islice
from typing import Any

import torch
from transformers import Pipeline
from transformers.utils import logging

from .modeling_sizes import BatchSizes, takes_sizes
from .pipeline_memory import FlatMemory
from .processing_belonging import check_processor
from .processing_columns import as_question
from .processing_focal import FocalProcessor
from .processing_question import Question
from .processing_tally import Tally
from .processing_walks import proof_spans

logger = logging.get_logger(f"transformers.{__name__}")

DEFAULT_BATCH_SIZE = 8
WINDOW = 500  # Questions that are read together, and sorted by length to share batches.
PART = 32  # Of those, about so many are parsed at a time, while the model scores the ones before.


class MultipleChoicePipeline(Pipeline):
    """Answers `{"context", "question", "options"}` with `{"label", "answer", "scores"}`. Scores are probabilities.

    The keys may be any names that a file's columns may have, and one question may be given as keyword arguments.
    A model with chains adds `chain`: the character spans of the passage's sentences that prove the answer, in order.
    One question gives one answer, a list or a dataset gives a list, and a generator gives an iterator, all in order.
    Each step below takes many questions, because the stock batching cannot pad graphs.
    """

    processor: FocalProcessor
    _load_processor: Any = True
    _load_tokenizer: Any = False
    _load_image_processor: Any = False
    _load_video_processor: Any = False
    _load_feature_extractor: Any = False

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if self.processor is not None:
            self.processor = FocalProcessor.adopt(self.processor)
            check_processor(self.processor, self.model.config)

    def _sanitize_parameters(self, **parameters: Any) -> tuple[dict[str, Any], dict[str, Any], dict[str, Any]]:
        if unknown := parameters.keys() - {"local_files_only"}:  # `pipeline()` passes that one on.
            raise TypeError(f"The multiple-choice pipeline takes no argument {', '.join(sorted(unknown))}.")
        return {}, {}, {}

    def __call__(self, inputs: Any = None, *, batch_size: int | None = None, **columns: Any) -> Any:  # type: ignore[override]
        if (inputs is None) != bool(columns):
            raise TypeError("Pass either the questions, or one question's columns as keyword arguments.")
        inputs = columns or (inputs.to_dict("records") if hasattr(inputs, "itertuples") else inputs)
        batch_size = batch_size or self._batch_size or DEFAULT_BATCH_SIZE
        if isinstance(inputs, Mapping | Question | str):
            return list(self._answers([inputs], batch_size))[0]
        answers = self._answers(inputs, batch_size)
        return list(answers) if isinstance(inputs, Sized) else answers

    def _answers(self, inputs: Iterable[Any], batch_size: int) -> Iterator[dict[str, Any]]:
        questions = (as_question(row, number) for number, row in enumerate(inputs))
        tally = Tally("questions", self.processor.max_seq_length)
        memory = FlatMemory(self.model)
        while window := list(islice(questions, WINDOW)):
            with memory.answering(len(window)):
                answers = self._answer_window(window, batch_size, tally)
            yield from answers
        for warning in tally.warnings():
            logger.warning(warning)

    def _answer_window(self, window: list[Question], batch_size: int, tally: Tally) -> list[dict[str, Any]]:
        order = sorted(range(len(window)), key=lambda n: len(window[n].context) + max(map(len, window[n].options)))
        size = batch_size * math.ceil(PART / batch_size)
        parts = [[window[n] for n in order[start : start + size]] for start in range(0, len(order), size)]
        prepare, answers = partial(self.preprocess, batch_size=batch_size, tally=tally), []
        parser = ThreadPoolExecutor(1)
        try:
            for part, prepared in zip(parts, parser.map(prepare, parts), strict=True):
                answers += self.postprocess(self.forward(prepared), questions=part)
        finally:
            parser.shutdown(cancel_futures=True)
        return [answer for _, answer in sorted(zip(order, answers, strict=True))]

    def preprocess(self, input_: Sequence[Question], **parameters: Any) -> dict[str, Any]:
        features, size = self.processor.features(input_), parameters["batch_size"]
        parameters["tally"].add([row["cut"] for row in features], [row["lacks_facts"] for row in features])
        order = sorted(range(len(features)), key=lambda index: max(map(len, features[index]["input_ids"])))
        padded = (
            self.processor.pad([features[i] for i in order[start : start + size]])
            for start in range(0, len(order), size)
        )
        batches: list[dict[str, Any]] = [{name: torch.from_numpy(rows) for name, rows in b.items()} for b in padded]
        if takes_sizes(self.model):
            batches = [batch | {"sizes": BatchSizes.of(batch)} for batch in batches]
        return {"batches": batches, "order": order}

    def _forward(self, input_tensors: dict[str, Any], **parameters: Any) -> Any:
        rows: list[dict[str, Any]] = []
        for batch in input_tensors["batches"]:
            output = self.model(**batch)
            found = {"logits": output.logits}
            if output.get("chain") is not None:
                found |= {"order": output.chain, "steps": batch["chain_steps"]}
            rows += [dict(zip(found, row, strict=True)) for row in zip(*found.values(), strict=True)]
        return dict(zip(input_tensors["order"], rows, strict=True))

    def postprocess(self, model_outputs: Any, **parameters: Any) -> list[dict[str, Any]]:
        answers = []
        for index, question in enumerate(parameters["questions"]):
            output = model_outputs[index]
            scores = output["logits"][: len(question.options)].double().softmax(-1).tolist()
            if math.isnan(sum(scores)):
                raise ValueError(f"The scores of question {question.id!r} are not numbers. Check the model's weights.")
            label = scores.index(max(scores))
            answers.append({"label": label, "answer": question.options[label], "scores": scores})
            if "order" in output:
                answers[-1]["chain"] = proof_spans(output["steps"][label].tolist(), output["order"][label].tolist())
        return answers

    def save_pretrained(self, save_directory: str | os.PathLike[str], **kwargs: Any) -> None:
        """Save the model and the processor. The stock method would leave out the processor."""
        self.model.save_pretrained(save_directory, **kwargs)
        self.processor.save_pretrained(os.fspath(save_directory))
