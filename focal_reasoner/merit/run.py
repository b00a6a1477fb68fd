"""A run of `pretrain`: MERIt's instances from raw text, and training on them."""

import logging
import random
import shlex
from collections import Counter
from dataclasses import replace
from functools import partial
from typing import Any

from datasets import Dataset, Features, List, Value

from data_collators.caching import cached_map
from focal_questions.reading.questions import QuestionSet
from modeling_focal import FocalProcessor, FocalReasonerConfig
from modeling_focal.architectures.base_model import ReasonerForMultipleChoice
from modeling_focal.text.parsing import load_parser

from ..loading import hub_arguments
from ..settings.recipes import Settings
from ..training.run import Run
from ..training.trainer import ReasonerTrainer
from .corpus import hold_out, read_documents
from .entities import PARAGRAPHS_PER_SECTION, Sentence, link, parse_paragraphs
from .instances import build_instances
from .training import PARAGRAPH, MeritCollator, MeritModel, MeritTrainer

logger = logging.getLogger(__name__)


class Pretraining(Run):
    """A run whose questions are made from raw text, and whose loss adds masked-language modelling."""

    trainer_class = MeritTrainer

    def __init__(self, settings: Settings) -> None:
        flags, args = settings.model, settings.training
        if flags.architecture not in (None, "plain") or flags.use_lora or flags.prompt_tokens:
            raise ValueError(
                "Pre-training trains the whole plain model. Give --architecture, --use_lora and "
                "--prompt_tokens to `train`, with this run's folder as --model_name_or_path."
            )
        args.remove_unused_columns = False
        super().__init__(replace(settings, model=replace(flags, architecture="plain")))

    def next_command(self) -> str:
        start = ["focal-reasoner", "train", "--model_name_or_path", str(self.folder), "--architecture", "focal"]
        return shlex.join([*start, "--train_file", "YOUR_QUESTIONS.jsonl", "--output_dir", f"{self.folder}-tuned"])

    def load_splits(self) -> dict[str, QuestionSet]:
        corpus, flags = self.settings.data, self.settings.model
        documents = read_documents(corpus, self.settings.reading, cache_dir=flags.cache_dir, token=flags.token)
        limits, splits = {"train": corpus.max_train_samples, "validation": corpus.max_eval_samples}, {}
        for split, part in hold_out(documents, corpus.validation_fraction).items():
            with self.args.main_process_first(desc="parsing"):
                sections = self._sections(part, split) if part else []
            generator = random.Random(self.settings.data_seed)
            questions = [each.question(n, generator) for n, each in enumerate(build_instances(sections, generator))]
            kinds = Counter(question.columns["kind"] for question in questions)
            report = (
                f"The {split} text has {len(part)} documents, {sum(map(len, part))} paragraphs and "
                f"{sum(map(len, sections))} sentences with two entities or more. They gave {len(questions)} instances"
            )
            if questions:
                copies = sum(question.columns["counterfactual"] for question in questions)
                logger.info(
                    "%s: %d with option negatives and %d with context negatives, %d of them counterfactual.",
                    *(report, kinds["option"], kinds["context"], copies),
                )
                splits[split] = QuestionSet(questions[: limits[split]], f"the {split} instances", "merit-instances")
            elif split == "train":
                raise ValueError(
                    f"{report}, so there is nothing to train on. An instance needs two names that share a sentence, "
                    "and that other sentences of the document link through a third. Give more text, in English and "
                    "with capitals, and open each document of a text file with a line such as `= Title =`."
                )
            elif corpus.validation_fraction:
                logger.warning("%s, so nothing is evaluated.", report)
        return splits

    def _sections(self, documents: list[list[str]], split: str) -> list[list[Sentence]]:
        corpus, flags = self.settings.data, self.settings.model
        spacy_model = flags.spacy_model or FocalReasonerConfig.spacy_model
        paragraphs = [paragraph for document in documents for paragraph in document]
        parses = iter(
            cached_map(
                partial(parse_paragraphs, spacy_model),
                {"paragraph": paragraphs},
                depends_on=["merit 1", paragraphs, load_parser(spacy_model, entities=True).identity()],
                cache_dir=flags.cache_dir,
                overwrite_cache=corpus.overwrite_cache and self.args.local_process_index == 0,
                num_proc=corpus.preprocessing_num_workers,
                features=Features({"sentences": List(Value("string")), "names": List(List(Value("string")))}),
                batch_size=200,
                desc=f"Finding the entities of the {split} text",
            )
        )
        size = PARAGRAPHS_PER_SECTION
        sections = (text[start : start + size] for text in documents for start in range(0, len(text), size))
        return [link(section, [next(parses) for _ in section]) for section in sections]

    def featurize(self, processor: FocalProcessor) -> dict[str, Dataset]:
        features = super().featurize(processor)
        paragraphs = [question.columns["paragraph"] for question in self.splits["train"].questions]
        ids = processor.tokenizer(
            paragraphs, truncation=True, max_length=processor.max_seq_length, split_special_tokens=True
        )["input_ids"]
        return features | {"train": features["train"].add_column(PARAGRAPH, ids)}

    def model_and_collator(self, model: ReasonerForMultipleChoice, processor: FocalProcessor) -> tuple[Any, Any]:
        if processor.tokenizer.mask_token is None:
            raise ValueError("Masked-language modelling needs a tokenizer with a mask token. Use a BERT-like encoder.")
        flags = self.settings.model
        collator = MeritCollator(processor, self.settings.data.pad_to_max_length, with_sizes=True)
        return MeritModel(model, flags.model_name_or_path, **hub_arguments(flags)), collator

    def figures_before_training(self, trainer: ReasonerTrainer) -> dict[str, Any]:
        if trainer.eval_dataset is None:
            return {}
        held_out: Any = trainer.eval_dataset
        trainer.is_in_train = True  # Or --bf16_full_eval would round the weights that are about to be trained.
        metrics = trainer.predict(held_out).metrics or {}
        if not trainer.is_fsdp_enabled:
            # Accelerate would take the model as ready, and leave out DDP: each rank would train a model of its own.
            trainer.accelerator.unwrap_model(trainer.model, keep_fp32_wrapper=False)
            vars(trainer.model).pop("_is_accelerate_prepared", None)
        return {"start_accuracy": metrics["test_accuracy"]}
