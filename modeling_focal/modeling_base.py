"""The path that every architecture shares: encoder, head, loss."""

import inspect
import os
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any, Self

import torch
from huggingface_hub import ModelCard
from torch import Tensor, nn
from transformers import AutoConfig, AutoModel, PreTrainedModel
from transformers.integrations import is_deepspeed_zero3_enabled, is_fsdp_managed_module
from transformers.utils import ModelOutput, can_return_tuple

from .configuration_base import SHARED_ENCODERS, ReasonerConfig
from .layer_encoding import OptionEncoding, Rows
from .modeling_adapter import is_adapter, load_adapter
from .modeling_card import model_card
from .modeling_inputs import QUESTION, GraphBatch, OptionViews
from .modeling_loading import load_whole
from .pipeline_multiple_choice import MultipleChoicePipeline

HUB_ARGUMENTS = ("cache_dir", "force_download", "local_files_only", "revision", "token", "trust_remote_code")
_BLANK_CARD = "This model card has been automatically generated."


def _code_reference(cls: type) -> str:
    """How a checkpoint's config names a class in the files beside it."""
    return f"{cls.__module__.rpartition('.')[2]}.{cls.__name__}"


@dataclass
class ReasonerOutput(ModelOutput):
    """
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


class ReasonerForMultipleChoice(PreTrainedModel):
    """A pretrained encoder under a head that gives one logit per option. A subclass names its config and head."""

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
        config.auto_map = dict.fromkeys(["AutoModel", "AutoModelForMultipleChoice"], _code_reference(type(self)))
        pipeline = {"impl": _code_reference(MultipleChoicePipeline), "pt": ["AutoModelForMultipleChoice"]}
        config.custom_pipelines = {"multiple-choice": pipeline}
        self.post_init()

    @classmethod
    def from_pretrained(cls, pretrained_model_name_or_path: Any, *args: Any, **kwargs: Any) -> Any:
        """As for any model, but missing weights are an error unless `output_loading_info` asks for their names.

        A LoRA run's `adapter/` folder loads too, merged into the encoder that it names.
        """
        if not is_adapter(pretrained_model_name_or_path):
            return load_whole(super().from_pretrained, pretrained_model_name_or_path, *args, **kwargs)
        loading = {name: kwargs[name] for name in (*HUB_ARGUMENTS, "attn_implementation", "dtype") if name in kwargs}
        config = kwargs.get("config") or cls.config_class.from_pretrained(pretrained_model_name_or_path, **kwargs)
        model = load_adapter(cls, pretrained_model_name_or_path, config, **loading)
        report: dict[str, set[str]] = {"missing_keys": set(), "unexpected_keys": set(), "mismatched_keys": set()}
        return (model, report) if kwargs.get("output_loading_info") else model

    @classmethod
    def from_encoder_pretrained(
        cls, name_or_path: str | os.PathLike[str], *, dtype: torch.dtype | str = torch.float32, **kwargs: Any
    ) -> Self:
        """Put a new head on a pretrained encoder, or on the encoder of one of our checkpoints. It is ready to train.

        Keyword arguments set this model's config fields. `encoder_config` replaces the encoder's own config, and
        `attn_implementation` and the Hub's arguments (`revision`, `token`, ...) go to `from_pretrained`.
        """
        hub = {name: kwargs.pop(name) for name in HUB_ARGUMENTS if name in kwargs}
        loading = {name: kwargs.pop(name) for name in ["attn_implementation"] if name in kwargs}
        if unknown := kwargs.keys() - {field.name for field in fields(cls.config_class)}:
            raise TypeError(f"{cls.config_class.__name__} has no field {', '.join(sorted(unknown))}.")
        stored = AutoConfig.from_pretrained(name_or_path, **hub)
        is_ours = hasattr(stored, "option_encoding")
        encoder_config = kwargs.pop("encoder_config", None) or (stored.encoder_config if is_ours else stored)
        config = cls.config_class(encoder_config=encoder_config, **kwargs)
        if is_ours:
            stored.encoder_config = encoder_config
        loading |= {"config": stored if is_ours else encoder_config, "dtype": dtype}
        source = load_whole(AutoModel.from_pretrained, name_or_path, unused=("pooler.", "head."), **loading, **hub)
        encoder = source.encoder if is_ours else source
        config.encoder_config = encoder.config
        if is_ours or not Path(name_or_path).exists():
            config.base_model = stored.base_model if is_ours else os.fspath(name_or_path)
        return cls(config, encoder).train()

    def _upload_modified_files(self, working_dir: Any, repo_id: str, *args: Any, **kwargs: Any) -> Any:
        """The last step of `push_to_hub`. It puts our card in place of transformers' blank one, and keeps any other."""
        path = Path(working_dir, "README.md")
        if path.exists() and _BLANK_CARD in (card := ModelCard.load(path)).text:
            model_card(self.config, location=repo_id, tags=card.data.get("tags")).save(path)
        return super()._upload_modified_files(working_dir, repo_id, *args, **kwargs)

    @torch.no_grad()
    def _init_weights(self, module: nn.Module) -> None:
        super()._init_weights(module)
        is_ours = type(module).__module__.rpartition(".")[0] == __package__
        if isinstance(module, nn.RNNBase) or (is_ours and hasattr(module, "reset_parameters")):
            module.reset_parameters()  # type: ignore[operator]

    def get_input_embeddings(self) -> nn.Module:
        return self.encoder.get_input_embeddings()

    def set_input_embeddings(self, value: nn.Module) -> None:
        self.encoder.set_input_embeddings(value)

    def resize_token_embeddings(self, *args: Any, **kwargs: Any) -> nn.Embedding:
        """Resize on the encoder, so that the new size is saved in the config that builds it."""
        return self.encoder.resize_token_embeddings(*args, **kwargs)

    def add_prompt_tokens(self, count: int) -> None:
        """MERIt's prompt tuning: `count` new tokens before every question. Make the processor afterwards."""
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
        states, encoded = self._encode(tokens, token_mask, segment_ids, wanted)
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
            raise ValueError(
                f"{type(self).__name__} needs a graph. Make the inputs with the model's own processor: "
                "FocalProcessor.from_encoder_pretrained(name, config=model.config)."
            )
        return GraphBatch(*given)

    def _encode(
        self, tokens: dict[str, Tensor | None], token_mask: Tensor, segment_ids: Tensor, wanted: dict[str, Any]
    ) -> tuple[Tensor, Any]:
        """The states [batch, options, length, d], and the output of the encoder's last call."""
        config = self.encoder.config
        if getattr(config, "type_vocab_size", 0) > 1:
            tokens = tokens | {"token_type_ids": (segment_ids >= QUESTION).long()}
        encoding = OptionEncoding(token_mask, segment_ids, is_shared=self.config.option_encoding == "shared")
        calls = [encoding.rows()] if any(wanted.values()) else self._arrange(encoding.rows())
        outputs = [
            self.encoder(
                **{name: rows.take(values) for name, values in tokens.items() if values is not None},
                **encoding.attention_inputs(rows, config=config, dtype=self.encoder.dtype),
                **wanted,
                return_dict=True,
            )
            for rows in calls
        ]
        return encoding.to_views(calls, [output.last_hidden_state for output in outputs]), outputs[-1]

    def _arrange(self, rows: Rows) -> list[Rows]:
        """The encoder's calls, as `row_layout` says."""
        layout, config = self.config.row_layout, self.encoder.config
        if layout == "padded" or torch.compiler.is_exporting():
            return [rows]
        # Ranks that gather shards would wait for each other for ever, once their numbers of calls differ.
        is_sharded = is_deepspeed_zero3_enabled() or any(map(is_fsdp_managed_module, self.encoder.modules()))
        # A CPU pays for the attention of wide rows, and an accelerator for each call's kernel launches.
        wants_packing = is_sharded or layout == "packed" or (layout == "auto" and rows.real.device.type != "cpu")
        if wants_packing and config.model_type in SHARED_ENCODERS:
            return [rows.packed(hidden_size=config.hidden_size)]
        return [rows] if is_sharded else rows.bucketed()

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
        loss = self.config.answer_weight * answer + self.config.regulariser_weight * penalty
        return {"loss": loss, "answer_loss": answer, "regulariser_loss": penalty}
