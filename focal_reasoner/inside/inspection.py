"""Running a model on one question, and laying what it computed beside the words."""

import logging
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

import networkx
import torch
from torch import Tensor

from focal_questions.columns import as_question
from focal_questions.question import Question
from modeling_focal import FocalProcessor
from modeling_focal.backbones.attention_implementation import set_attention_implementation
from modeling_focal.base.inputs import FIRST, OPTION
from modeling_focal.base.processor_checks import check_processor
from modeling_focal.processing.features import view_features

from .levels import levels
from .words import Pooling, Word, words_by_token

logger = logging.getLogger(__name__)


@dataclass(frozen=True, kw_only=True, eq=False)
class OptionInside:
    """What a model computed for one option. A part that the model does not have is None.

    Args:
        text: The option.
        words: The words of the backbone's row that holds it. Under `shared` and `listed`, that has its rivals too.
        attentions: The backbone's, [layers, heads, words, words], from the first of those to the second.
        hidden_states: The backbone's, [1 + layers, words, d].
        nodes: The graph inside the facts. A node has its `text` and `states`, and an edge its `relation` and `gates`.
        supernodes: The graph between the facts, likewise. Node 0 is the global node.
        fusion_words: The words that hear the graph: the first token and the option's own.
        fusion: Their attention over the nodes of `supernodes`, [heads, fusion_words, supernodes].
    """

    text: str
    words: list[Word] = field(repr=False)
    attentions: Tensor | None = field(repr=False)
    hidden_states: Tensor = field(repr=False)
    nodes: networkx.MultiDiGraph | None = None
    supernodes: networkx.MultiDiGraph | None = None
    fusion_words: list[Word] | None = field(default=None, repr=False)
    fusion: Tensor | None = field(default=None, repr=False)


def look_inside(model: Any, processor: FocalProcessor, question: Question | Mapping[str, Any]) -> list[OptionInside]:
    """Run a model on a question, given as the pipeline takes it, and describe what it computed for each option."""
    if not hasattr(model, "encoder"):
        raise ValueError(
            f"look_inside takes one of this library's PyTorch models, and got a {type(model).__name__}. "
            "Load a checkpoint with AutoModel.from_pretrained."
        )
    check_processor(processor, model.config)
    question = as_question(question, 0)
    (views, cut), graphs = next(processor.views([question])), next(processor.graphs([question]))
    if any(cut):
        logger.warning("The words that did not fit max_seq_length=%d are left out.", processor.max_seq_length)
    read = zip(graphs if model.config.graph_settings() else [], views, strict=False)
    graphs = [graph.keeping([start < end for start, end in map(view.span, graph.nodes)]) for graph, view in read]
    output = _run(model, processor.pad([view_features(views, graphs)]))

    texts = [(question.context, question.question, option) for option in question.options]
    by_token = [words_by_token(view, option, texts[option], processor) for option, view in enumerate(views)]
    length, is_separate = max(map(len, by_token)), model.config.option_encoding == "separate"
    rows = [
        _backbone(output, row, [by_token[at // length][at % length] if at >= 0 else None for at in origins])
        for row, origins in enumerate(output.token_origins[: len(views) if is_separate else 1].tolist())
    ]
    found = []
    for option, (view, words) in enumerate(zip(views, by_token, strict=True)):
        head: dict[str, Any] = levels(graphs[option], texts[option], model.config, output, option) if graphs else {}
        if output.fusion_attentions is not None:
            fused = Pooling.of(
                [w if s in (FIRST, OPTION) else None for w, s in zip(words, view.segment_ids, strict=True)]
            )
            weights = output.fusion_attentions[0, option, :, : len(words), : 1 + len(graphs[option].supernodes)]
            head |= {"fusion_words": fused.words, "fusion": fused.mean(weights)}
        found.append(OptionInside(text=question.options[option], **rows[option if is_separate else 0], **head))
    return found


def _run(model: Any, batch: Mapping[str, Any]) -> Any:
    tensors = {name: torch.from_numpy(values).to(model.device) for name, values in batch.items()}
    with torch.no_grad(), _showing_attention(model):
        output = model(**tensors, output_attentions=True, output_hidden_states=True, return_dict=True)
    if "token_origins" not in output:
        raise ValueError(
            "This model runs the code of an earlier release, which its checkpoint carries. Import modeling_focal, and "
            "load it without trust_remote_code."
        )
    return output


@contextmanager
def _showing_attention(model: Any) -> Iterator[None]:
    """Switch to evaluation mode and to eager attention for a while. Fused attention returns no weights."""
    modes = {module: module.training for module in model.modules()}
    implementation = model.encoder.config._attn_implementation
    set_attention_implementation(model.eval().encoder, "eager")
    try:
        yield
    finally:
        set_attention_implementation(model.encoder, implementation)
        for module, is_training in modes.items():
            module.training = is_training


def _backbone(output: Any, row: int, by_token: Sequence[Word | None]) -> dict[str, Any]:
    """Give the `words` of one of the backbone's rows, with their `attentions` and `hidden_states`."""
    pooling = Pooling.of(by_token)
    attentions = [pooling.attention(layer[row]) for layer in output.attentions or ()]
    return {
        "words": pooling.words,
        "attentions": torch.stack(attentions) if attentions else None,
        "hidden_states": torch.stack([pooling.mean(layer[row]) for layer in output.hidden_states]),
    }
