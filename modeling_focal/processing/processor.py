"""The one path from text to model inputs, for training and for prediction."""

import gc
import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from transformers import BatchFeature, PreTrainedTokenizerBase, ProcessorMixin
from transformers.dynamic_module_utils import get_class_from_dynamic_module
from transformers.utils import logging

from focal_questions.dialogue import is_dialogue
from focal_questions.question import Question

from ..base.backbone_families import backbone_family
from ..base.config import ReasonerConfig
from ..base.processor_checks import vocabulary_checksum
from ..base.strict_loading import HUB_ARGUMENTS, load_tokenizer, require_tokenizer_config
from ..remote_code.names import EXTENSION_PREFIX
from ..remote_code.saving import RemoteCodeMixin
from .features import view_features
from .padding import pad_features, token_count
from .tokenization import Template, View, tokenize

if TYPE_CHECKING:
    from ..graphs.structure import Graph
    from ..text.parsing import Parser

logger = logging.get_logger(f"transformers.{__name__}")

DEFAULT_MAX_LENGTH = 512
DEFAULT_LISTED_LENGTH = 2048  # That row holds all of the options.


@contextmanager
def _without_garbage_collection() -> Iterator[None]:
    """Pause the garbage collector. Graphs make millions of small objects, and each collection walks all of torch's."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


class FocalProcessor(RemoteCodeMixin, ProcessorMixin):
    """Parses, tokenises and truncates questions, and aligns their graphs to the tokens.

    Make one with `from_encoder_pretrained`, which takes these settings from the model's config.

    Args:
        tokenizer: The encoder's tokenizer. It must give offsets.
        max_seq_length: The most tokens in one option's view or, under `listed`, in the prompt.
        option_encoding: Under `shared`, all of a question's options keep the same part of the context.
        graph: The config's `graph_settings()`.
        spacy_model: The spaCy pipeline, which is loaded when the first text is parsed.
        spacy_model_version: The version that the model was trained with.
        option_count: The only option count that the model takes, if it has one.
        prompt_token_ids: The model's prompt tokens, which go before the question.
        chat_frame: Under `listed`, the texts before and after the prompt.
        prompt: The config's `prompt_settings()`.
    """

    tokenizer: PreTrainedTokenizerBase
    part = "processor"

    def __init__(
        self,
        tokenizer: PreTrainedTokenizerBase,
        max_seq_length: int = DEFAULT_MAX_LENGTH,
        option_encoding: str = "separate",
        graph: dict[str, Any] | None = None,
        spacy_model: str | None = None,
        spacy_model_version: str | None = None,
        option_count: int | None = None,
        prompt_token_ids: list[int] | None = None,
        chat_frame: list[str] | None = None,
        prompt: dict[str, Any] | None = None,
    ) -> None:
        super().__init__(tokenizer)
        if not tokenizer.is_fast:
            raise ValueError(f"{type(tokenizer).__name__} gives no offsets. Use a tokenizer with a tokenizer.json.")
        if len(tokenizer) <= len(tokenizer.all_special_ids):  # What transformers makes where the files are missing.
            raise ValueError(f"The tokenizer of {tokenizer.name_or_path} has no vocabulary: tokenizer.json is missing.")
        if tokenizer.pad_token is None:  # As with most decoders. Padding is masked, so any token will do.
            tokenizer.pad_token = tokenizer.eos_token
        specials = 0 if option_encoding == "listed" else len(Template.of(tokenizer, prompt_token_ids))
        if max_seq_length <= specials:
            raise ValueError(f"max_seq_length is {max_seq_length}, and the special tokens alone take {specials}.")
        self.max_seq_length = max_seq_length
        self.option_encoding = option_encoding
        self.graph = graph
        self.spacy_model = spacy_model
        self.spacy_model_version = spacy_model_version
        self.option_count = option_count
        self.prompt_token_ids = prompt_token_ids
        self.chat_frame = chat_frame
        self.prompt = prompt

    @classmethod
    def from_encoder_pretrained(
        cls,
        name_or_path: str | os.PathLike[str],
        *,
        config: ReasonerConfig,
        max_seq_length: int | None = None,
        **tokenizer_kwargs: Any,
    ) -> Self:
        """Make the processor for the model with this `config`, on the tokenizer at `name_or_path`.

        It loads the config's spaCy model. It records in `config` that model's version, the coreference source, and
        the tokenizer's checksum and special tokens.
        `max_seq_length` defaults to 512 (2,048 under `listed`), or to what the encoder takes if that is less.
        """
        limit = backbone_family(config.encoder_config).position_limit(config.encoder_config)
        if max_seq_length is not None and limit is not None and max_seq_length > limit:
            raise ValueError(f"max_seq_length is {max_seq_length}, but the encoder takes {limit} tokens. Lower it.")
        tokenizer = load_tokenizer(name_or_path, **tokenizer_kwargs)
        default = DEFAULT_LISTED_LENGTH if config.option_encoding == "listed" else DEFAULT_MAX_LENGTH
        processor = cls(
            tokenizer,
            max_seq_length=max_seq_length or min(limit or default, default),
            option_encoding=config.option_encoding,
            graph=config.graph_settings(),
            spacy_model=getattr(config, "spacy_model", None),
            spacy_model_version=getattr(config, "spacy_model_version", None),
            option_count=config.required_option_count,
            prompt_token_ids=config.prompt_token_ids,
            chat_frame=config.chat_frame,
            prompt=config.prompt_settings(),
        )
        config.vocabulary_checksum = vocabulary_checksum(tokenizer)
        for name in ("pad_token_id", "bos_token_id", "eos_token_id"):  # Or Trainer would set them, with a warning.
            if (token := getattr(tokenizer, name)) is not None:
                setattr(config, name, token)
        if parser := processor.parser():
            config.spacy_model_version = processor.spacy_model_version = parser.version
            config.coref_source = parser.coref_source
        return processor

    @classmethod
    def get_processor_dict(cls, pretrained_model_name_or_path: Any, **kwargs: Any) -> Any:
        """Read the stored settings, and load the checkpoint's own graph builder if it has one and is trusted.

        Settings that are missing are an error. The stock method would go on with the defaults.
        """
        hub = {name: kwargs[name] for name in HUB_ARGUMENTS if name in kwargs}
        stored, unused = super().get_processor_dict(pretrained_model_name_or_path, **kwargs)
        if "max_seq_length" not in stored:
            raise OSError(
                f"{pretrained_model_name_or_path} is incomplete: it has no processor_config.json. Save the processor "
                "beside the model. For an encoder, call FocalProcessor.from_encoder_pretrained."
            )
        require_tokenizer_config(pretrained_model_name_or_path)
        reference = stored.get("auto_map", {}).get("AutoProcessor", "")
        if reference.startswith(EXTENSION_PREFIX) and hub.pop("trust_remote_code", False):
            get_class_from_dynamic_module(reference, pretrained_model_name_or_path, **hub)
        return stored, unused

    def needed_code(self, folder: Path) -> list[type | str]:
        needed: list[type | str] = ["processing.prompt"] if self.option_encoding == "listed" else []
        if self.graph:
            from ..graphs.specs import spec_of

            needed += ["processing.graph_features", spec_of(self.graph).builder]
        return [*needed, type(self)]

    def refer_to(self, entry: str) -> None:
        self.auto_map = {"AutoProcessor": f"{entry}.{type(self).__name__}"}

    def __getstate__(self) -> dict[str, Any]:
        """Pickle with the name of the module that registers the graph builder, which a spawned worker has not run."""
        if self.graph:
            from ..graphs.specs import spec_of

            with suppress(ValueError):  # This process lacks it too. Padding needs none, and parsing says what to do.
                return vars(self) | {"builder_module": spec_of(self.graph).builder.__module__}
        return vars(self)

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        if builder_module := vars(self).pop("builder_module", None):
            with suppress(ImportError):
                import_module(builder_module)

    def __call__(
        self,
        *,
        context: str | Sequence[str],
        question: str | Sequence[str] | None = None,
        options: Sequence[str] | Sequence[Sequence[str]],
        return_tensors: str | None = None,
    ) -> BatchFeature:
        """Make a padded batch of one question, or of lists of contexts, questions and option lists.

        Without `return_tensors`, as in `Dataset.map`, it also has each question's `length`, for Trainer to group by.
        """
        rows: Any = [(context, question, options)]
        if not isinstance(context, str):
            asked = [question] * len(context) if question is None or isinstance(question, str) else question
            if not 0 < len(context) == len(asked) == len(options):
                raise ValueError(
                    f"Got {len(context)} contexts, {len(asked)} questions and {len(options)} option lists."
                )
            rows = zip(context, asked, options, strict=True)
        features = self.features([Question(context=c, question=q or "", options=o) for c, q, o in rows])
        if any(any(feature["cut"]) for feature in features):
            logger.warning_once(f"Text was cut to fit max_seq_length={self.max_seq_length}, the context first.")
        batch: dict[str, Any] = self.pad(features)
        if return_tensors is None:
            lengths = list(map(token_count, features))
            batch["length"] = lengths[0] if isinstance(context, str) else lengths
        return BatchFeature(batch, tensor_type=return_tensors)

    def pad(self, features: Sequence[Mapping[str, Any]], *, length: int | None = None) -> dict[str, np.ndarray]:
        """Pad the `features` of some questions into a batch, and their tokens to `length` if that is given."""
        return pad_features(features, pad_token_id=self.tokenizer.pad_token_id, length=length, graph=self.graph)

    def parser(self) -> "Parser | None":
        """Load the parser, or give None for a model without a graph."""
        if self.graph is None or self.spacy_model is None:
            return None
        from .graph_features import parser_of

        return parser_of(self)

    def check_option_counts(self, questions: Sequence[Question]) -> None:
        """Raise a ValueError for a question with a number of options that the model does not take."""
        for question in questions:
            if self.option_count not in (None, len(question.options)):
                raise ValueError(
                    f"Question {question.id!r} has {len(question.options)} options, but option_interaction='concat' "
                    f"takes exactly num_options={self.option_count}. Train with option_interaction=mean for any count."
                )

    @_without_garbage_collection()
    def features(self, questions: Sequence[Question]) -> list[dict[str, Any]]:
        """Turn each question into the model's inputs, as unpadded lists by option.

        A row also has `lacks_facts`, and `cut`: the context, question and option tokens and the graph nodes that its
        worst-hit option lost.
        """
        self.check_option_counts(questions)
        features, needs_facts = [], self.graph is not None and self.graph.get("units") == "facts"
        for (views, cut), graphs in zip(self.views(questions), self.graphs(questions), strict=True):
            row = view_features(views, graphs)
            kept = zip(graphs, row.get("node_spans", []), strict=True)
            cut.append(max((len(graph.nodes) - len(spans) for graph, spans in kept), default=0))
            features.append(row | {"cut": cut, "lacks_facts": needs_facts and not any(row["supernodes"])})
        return features

    def views(self, questions: Sequence[Question]) -> Iterator[tuple[list[View], list[int]]]:
        """Yield each question's views, and the most tokens that one lost from the context, question and option."""
        if self.option_encoding == "listed":
            from .prompt import listed_views

            fit: dict[str, Any] = {"chat_frame": self.chat_frame, "prompt": self.prompt, "length": self.max_seq_length}
            yield from (listed_views(self.tokenizer, q, is_dialogue=is_dialogue(q.context), **fit) for q in questions)
            return
        template = Template.of(self.tokenizer, self.prompt_token_ids)
        opening = tokenize(self.tokenizer, (text for q in questions for text in (q.context, q.question, *q.options)))
        following = tokenize(self.tokenizer, (text for q in questions for text in q.options), lead=" ")
        for question in questions:
            context, asked = opening[question.context], opening[question.question]
            options = [(following if question.question else opening)[option] for option in question.options]
            longest, dialogue = max(map(len, options)), is_dialogue(question.context)
            views = [
                View.fit(
                    template,
                    (context, asked, option),
                    length=self.max_seq_length,
                    reserved=longest if self.option_encoding == "shared" else len(option),
                    is_dialogue=dialogue,
                )
                for option in options
            ]
            cut = [
                len(context) - min(len(view.context) for view in views),
                len(asked) - min(len(view.question) for view in views),
                longest - max(len(view.option) for view in views),
            ]
            yield views, cut

    def graphs(self, questions: Sequence[Question]) -> Iterator[list["Graph"]]:
        """Yield each question's graphs, one per option, before any truncation.

        Where those would pass the limit on a graph's size, they are built from the part of the context that fits.
        """
        if self.graph is None or self.spacy_model is None:
            return ([] for _ in questions)
        from .graph_features import question_graphs

        return question_graphs(self, questions)
