"""The path that every architecture shares: encoder, head, loss."""

import inspect
from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor, nn
from transformers import AutoModel, PreTrainedModel
from transformers.utils import ModelOutput, can_return_tuple

from .configuration_base import ReasonerConfig
from .layer_backbone import encode
from .loading_model import LoadsWhole
from .modeling_inputs import GraphBatch, OptionViews
from .processing_belonging import REMEDY, check_mark
from .saving_model import SavesModel


@dataclass
class ReasonerOutput(ModelOutput):
    """The scores of a batch and, if it has labels, its loss.

    Args:
        loss: The weighted sum of the two parts below. All three need `labels`.
        logits: [batch, options]. An option that is padding has the dtype's lowest value.
        answer_loss: The cross-entropy of the answer.
        regulariser_loss: The head's regulariser, unweighted, if it has one.
        hidden_states: The encoder's, by encoder row.
        attentions: The encoder's, by encoder row.
    """

    loss: Tensor | None = None
    logits: Tensor | None = None
    answer_loss: Tensor | None = None
    regulariser_loss: Tensor | None = None
    hidden_states: tuple[Tensor, ...] | None = None
    attentions: tuple[Tensor, ...] | None = None


class ReasonerForMultipleChoice(LoadsWhole, SavesModel, PreTrainedModel):
    """A pretrained encoder under a head that gives one logit per option.

    A subclass sets `config_class` and `head_class`. The head is a module that is built from the config, and is called
    with `OptionViews` and a `GraphBatch`, or None for a config without a graph. It returns a `HeadOutput`.
    """

    config: Any
    config_class: Any
    head_class: type[nn.Module]
    base_model_prefix = "encoder"
    supports_gradient_checkpointing = True
    accepts_loss_kwargs = True
    _supports_sdpa = True
    _auto_class: Any = "AutoModel"  # So that saving writes the code too, with all that it imports.

    def __init__(self, config: ReasonerConfig, encoder: PreTrainedModel | None = None) -> None:
        super().__init__(config)
        if config.encoder_config is None:
            raise ValueError(
                "The config has no encoder_config. To put a new head on a pretrained encoder, call "
                f"{type(self).__name__}.from_encoder_pretrained(name)."
            )
        config.check_values()
        self.encoder = encoder if encoder is not None else AutoModel.from_config(config.encoder_config)
        if "add_pooling_layer" in inspect.signature(type(self.encoder).__init__).parameters:
            self.encoder.pooler = None  # No head reads it, and a weight without a gradient stops DDP.
        self.head = self.head_class(config).to(self.encoder.dtype)
        self.name_own_code()
        self.post_init()

    @torch.no_grad()
    def _init_weights(self, module: nn.Module) -> None:
        super()._init_weights(module)
        is_stock = type(module).__module__.partition(".")[0] in ("torch", "transformers", "peft")
        if isinstance(module, nn.RNNBase) or (not is_stock and hasattr(module, "reset_parameters")):
            module.reset_parameters()  # type: ignore[operator]

    def get_input_embeddings(self) -> nn.Module:
        return self.encoder.get_input_embeddings()

    def set_input_embeddings(self, value: nn.Module) -> None:
        self.encoder.set_input_embeddings(value)

    def resize_token_embeddings(self, *args: Any, **kwargs: Any) -> nn.Embedding:
        """Resize on the encoder, so that the new size is saved in the config that builds it."""
        return self.encoder.resize_token_embeddings(*args, **kwargs)

    def add_prompt_tokens(self, count: int) -> None:
        """Add `count` new tokens before every question, for MERIt's prompt tuning. Make the processor afterwards."""
        if count < 1 or self.config.prompt_token_ids:
            raise ValueError(
                f"Cannot add {count} prompt tokens to a model with {len(self.config.prompt_token_ids or [])}. "
                "Add 1 or more, to a model that has none."
            )
        first = self.encoder.config.vocab_size
        self.resize_token_embeddings(first + count, mean_resizing=False)
        self.config.prompt_token_ids = list(range(first, first + count))

    @can_return_tuple
    def forward(
        self,
        input_ids: Tensor | None = None,
        attention_mask: Tensor | None = None,
        segment_ids: Tensor | None = None,
        option_mask: Tensor | None = None,
        node_spans: Tensor | None = None,
        node_types: Tensor | None = None,
        node_edges: Tensor | None = None,
        supernodes: Tensor | None = None,
        supernode_edges: Tensor | None = None,
        inputs_embeds: Tensor | None = None,
        labels: Tensor | None = None,
        num_items_in_batch: Tensor | int | None = None,
        output_attentions: bool | None = None,
        output_hidden_states: bool | None = None,
    ) -> ReasonerOutput:
        """Score a batch from `FocalProcessor` or `DataCollatorForFocal`.

        Args:
            input_ids, attention_mask, segment_ids: [batch, options, length], under either option encoding.
            option_mask: [batch, options], 0 where a question has fewer options than the batch.
            node_spans, node_types, node_edges, supernodes, supernode_edges: See `GraphBatch`.
            inputs_embeds: [batch, options, length, d], in place of `input_ids`.
            labels: [batch], the index of the right option.
            num_items_in_batch: The questions in the whole optimiser step. Trainer passes it, which makes
                accumulation over uneven batches equal to one full batch.
        """
        tokens = {"input_ids": input_ids, "inputs_embeds": inputs_embeds}
        if attention_mask is None or segment_ids is None:
            raise ValueError("attention_mask and segment_ids are needed: call model(**processor(...)).")
        present = attention_mask.bool().any(-1) if option_mask is None else option_mask.bool()
        self._check_option_count(present)
        graph = self._graph(node_spans, node_types, node_edges, supernodes, supernode_edges)

        token_mask = attention_mask.bool() & present[..., None]
        wanted = {"output_attentions": output_attentions, "output_hidden_states": output_hidden_states}
        wanted = {name: getattr(self.config, name) if value is None else value for name, value in wanted.items()}
        states, encoded = encode(self.encoder, tokens, token_mask, segment_ids, config=self.config, wanted=wanted)
        head = self.head(OptionViews(states, token_mask, segment_ids, present), graph)
        logits = head.logits.masked_fill(~present, torch.finfo(head.logits.dtype).min)

        losses = {} if labels is None else self._losses(logits, present, head.regulariser, labels, num_items_in_batch)
        return ReasonerOutput(
            logits=logits, hidden_states=encoded.hidden_states, attentions=encoded.attentions, **losses
        )

    def _check_option_count(self, option_mask: Tensor) -> None:
        required = self.config.required_option_count
        if required and not (option_mask.shape[1] == required and (torch.compiler.is_exporting() or option_mask.all())):
            raise ValueError(
                f"This model takes exactly {required} options (option_interaction='concat'), and the batch has "
                f"{sorted(set(option_mask.sum(1).tolist()))}. A model with option_interaction='mean' takes any count."
            )

    def _graph(self, *tensors: Tensor | None) -> GraphBatch | None:
        if self.config.graph_settings() is None:
            return None
        given = [tensor for tensor in tensors if tensor is not None]
        if len(given) < len(tensors):
            raise ValueError(f"{type(self).__name__} needs a graph. {REMEDY}")
        spans, types, edges, supernodes, supernode_edges = given
        if not torch.compiler.is_compiling():
            check_mark(edges, self.config)
        return GraphBatch(spans, types, edges.clamp(min=-1), supernodes, supernode_edges)

    def _losses(
        self, logits: Tensor, present: Tensor, regulariser: Tensor | None, labels: Tensor, count: Tensor | int | None
    ) -> dict[str, Any]:
        count = labels.shape[0] if count is None else count
        answer = nn.functional.cross_entropy(logits.float(), labels, reduction="sum") / count
        if self.training and self.config.label_smoothing:
            uniform = -logits.float().log_softmax(-1).masked_fill(~present, 0).sum(-1) / present.sum(-1)
            answer = torch.lerp(answer, uniform.sum() / count, self.config.label_smoothing)
        if regulariser is None:
            return {"loss": answer, "answer_loss": answer}
        penalty = regulariser.sum() / count
        loss = (
            getattr(self.config, "answer_weight", 1) * answer + getattr(self.config, "regulariser_weight", 1) * penalty
        )
        return {"loss": loss, "answer_loss": answer, "regulariser_loss": penalty}
