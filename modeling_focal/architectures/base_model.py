"""The path that every architecture shares: encoder, head, loss."""

import inspect
from dataclasses import replace
from typing import Any

import torch
from torch import Tensor, nn
from transformers import AutoModel, PreTrainedModel, initialization
from transformers.utils import can_return_tuple

from ..backbones.compilation import compile_backbone
from ..backbones.encoder import Encoded, encode
from ..backbones.setup import prepare_backbone
from ..base.compatibility import lacks_packing
from ..base.config import ReasonerConfig
from ..base.inputs import OPTION, GraphBatch, HeadOutput, OptionViews
from ..base.losses import ReasonerOutput, Targets, mask_padding
from ..base.processor_checks import REMEDY, check_graph_checksums
from ..base.sizes import BatchSizes
from ..base.temperature import apply_temperature
from ..checkpoints.loading import LoadingMixin
from ..checkpoints.saving import SavingMixin


class ReasonerForMultipleChoice(LoadingMixin, SavingMixin, PreTrainedModel):
    """A pretrained encoder under a head that gives one logit per option.

    A subclass sets `config_class` and `head_class`. The head is a module that is built from the config, and is called
    with `OptionViews` and a `GraphBatch`, or None for a config without a graph. It returns a `HeadOutput`.
    On a language model or an entailment model, the head's score is added to the backbone's own, and its last layer,
    `score`, starts at zero.
    """

    config: Any
    config_class: Any
    head_class: type[nn.Module]
    has_new_head = False  # Whether the head is stored nowhere yet.
    base_model_prefix = "encoder"
    supports_gradient_checkpointing = True
    _supports_sdpa = True

    def __init__(self, config: ReasonerConfig, encoder: PreTrainedModel | None = None) -> None:
        super().__init__(config)
        if config.encoder_config is None:
            raise ValueError(
                "The config has no encoder_config. To put a new head on a pretrained encoder, call "
                f"{type(self).__name__}.from_encoder_pretrained(name)."
            )
        config.check_values()
        self.encoder = encoder if encoder is not None else AutoModel.from_config(config.encoder_config)
        self.letters = prepare_backbone(self.encoder, config)
        self.head = self.head_class(config.for_head()).to(self.encoder.dtype)
        self.post_init()
        if self.letters is not None or config.entailment_weight:
            self.silence_head()
        # FSDP shards the word embedding by itself, and fails if the layer around it is a unit too.
        words = self.get_input_embeddings()
        around = {type(module).__name__ for module in self.encoder.modules() if words in module.children()}
        self._no_split_modules = set(self._no_split_modules or ()) - around | {self.head_class.__name__}

    def silence_head(self) -> None:
        """Make a new head add nothing to the backbone's own scores."""
        last = getattr(self.head, "score", None)
        if not isinstance(last, nn.Linear):
            where = "a language model" if self.letters else "a model with a classifier, unless entailment_weight=0"
            raise ValueError(f"On {where}, {self.head_class.__name__} must end in an nn.Linear named `score`.")
        for weight in last.parameters():
            initialization.zeros_(weight)

    @torch.no_grad()
    def _init_weights(self, module: nn.Module) -> None:
        super()._init_weights(module)
        is_stock = type(module).__module__.partition(".")[0] in ("torch", "transformers", "peft")
        if isinstance(module, nn.RNNBase) or (not is_stock and hasattr(module, "reset_parameters")):
            module.reset_parameters()  # type: ignore[operator]

    def compile(self, **settings: Any) -> None:
        """Compile the backbone's layers in place. It takes `torch.compile`'s settings, and changes no checkpoint."""
        compile_backbone(self.encoder, **settings)

    def get_input_embeddings(self) -> nn.Module:
        return self.encoder.get_input_embeddings()

    def set_input_embeddings(self, value: nn.Module) -> None:
        self.encoder.set_input_embeddings(value)

    def resize_token_embeddings(self, *args: Any, **kwargs: Any) -> nn.Embedding:
        """Resize on the encoder, so that the new size is saved in the config that builds it."""
        return self.encoder.resize_token_embeddings(*args, **kwargs)

    def add_prompt_tokens(self, count: int) -> None:
        """Add `count` new tokens before every question, for MERIt's prompt tuning. Make the processor afterwards."""
        if self.letters is not None:
            raise ValueError("Prompt tokens are for encoders. A language model has a prompt of words.")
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
        chain_steps: Tensor | None = None,
        chain_claims: Tensor | None = None,
        encoded: Encoded | None = None,
        sizes: BatchSizes | None = None,
        option_places: Tensor | None = None,
        length: Any = None,
        **columns: Any,
    ) -> ReasonerOutput:
        """Score a batch from `FocalProcessor` or `DataCollatorForFocal`.

        Args:
            input_ids, attention_mask, segment_ids: [batch, options, length], under any option encoding.
            option_mask: [batch, options], 0 where a question has fewer options than the batch.
            option_places: [batch, options, 2], for a language model: an option's first letter, and whether it may move.
            node_spans, node_types, node_edges, supernodes, supernode_edges: See `GraphBatch`.
            chain_steps, chain_claims: Likewise, for a model with chains.
            inputs_embeds: [batch, options, length, d], in place of `input_ids`.
            encoded: What `encode` gave for these tokens, so that other graphs can be scored without the backbone.
            sizes: From a collator `with_sizes`. Without them, the host waits for the device once, to measure them.
            labels: [batch], the index of the right option, or [batch, options], each option's probability.
            num_items_in_batch: The entries of `labels` in the whole optimiser step. Trainer passes it, which makes
                accumulation over uneven batches equal to one full batch.
            length: Not read. Trainer drops the columns that are not named here, before it groups questions by this one.
            columns: Not read. They are a dataset's own columns, which the collator passes on for a custom loss.
        """
        if columns and (unread := columns.keys() & inspect.signature(self.encoder.forward).parameters.keys()):
            raise TypeError(f"{type(self).__name__} takes no {min(unread)}: it makes the backbone's inputs itself.")
        tokens = {"input_ids": input_ids, "inputs_embeds": inputs_embeds}
        if attention_mask is None or segment_ids is None:
            raise ValueError("attention_mask and segment_ids are needed: call model(**processor(...)).")
        present = attention_mask.bool().any(-1) if option_mask is None else option_mask.bool()
        parts = {
            "node_spans": node_spans,
            "node_types": node_types,
            "node_edges": node_edges,
            "supernodes": supernodes,
            "supernode_edges": supernode_edges,
            "chain_steps": chain_steps,
            "chain_claims": chain_claims,
        }
        token_mask = attention_mask.bool() & present[..., None]
        if torch.compiler.is_exporting():
            sizes = None
        elif sizes is None or lacks_packing(sizes) or len(sizes.option_counts) != len(present):
            # The last is under nn.DataParallel, which splits only the tensors.
            masks = {"attention_mask": token_mask, "segment_ids": segment_ids, "option_mask": present}
            sizes = BatchSizes.of(parts | masks | {"option_places": option_places})
        self._check_option_count(present.shape[1], sizes)
        if self.training:
            self._check_head_is_saved()
        graph = self._graph(parts, sizes)

        wanted: dict[str, Any] = {"output_attentions": output_attentions, "output_hidden_states": output_hidden_states}
        wanted = {name: getattr(self.config, name) if value is None else value for name, value in wanted.items()}
        encoded = encoded or self.encode(tokens, token_mask, segment_ids, wanted, sizes, option_places)
        embeddings = self.word_vectors(tokens) if graph and graph.chain_steps is not None else None
        is_read = token_mask & (segment_ids <= OPTION)
        views = OptionViews(encoded.states, is_read, segment_ids, present, embeddings, sizes, **wanted)
        head = self.head(views, graph)
        present = present.to(head.logits.device)  # A device_map may have put the head on another one.
        if encoded.starts is not None:
            head = replace(head, logits=head.logits + encoded.starts.to(present.device))
        temperature = 1 if self.training else self.config.score_temperature
        logits = mask_padding(apply_temperature(head.logits, present, temperature), present)

        losses = {} if labels is None else self.losses(head, Targets.of(labels, present, num_items_in_batch))
        chain = {"chain_scores": head.chain.scores, "chain": head.chain.order} if head.chain else {}
        by_row = {name: getattr(encoded, name) for name in ("hidden_states", "attentions", "token_origins")}
        return ReasonerOutput(logits=logits, **by_row, **losses, **chain, **head.internals)

    def encode(
        self,
        tokens: dict[str, Any],
        token_mask: Tensor,
        segment_ids: Tensor,
        wanted: dict[str, Any],
        sizes: BatchSizes | None = None,
        option_places: Tensor | None = None,
    ) -> Encoded:
        """Run the backbone, which is the part of `forward` that does not depend on the graph."""
        if sizes is None and not torch.compiler.is_exporting():
            sizes = BatchSizes.of(
                {"attention_mask": token_mask, "segment_ids": segment_ids, "option_places": option_places}
            )
        inputs, config = (token_mask, segment_ids, sizes), self.config
        if self.letters is None:
            return encode(self.encoder, tokens, *inputs, config=config, wanted=wanted)
        from ..backbones.language_model import run_language_model
        from ..backbones.listed_encoding import ListedEncoding

        encoding = ListedEncoding(*inputs).dealt(option_places, config, is_training=self.training)
        return run_language_model(self.encoder, self.letters, tokens, encoding, config=config, wanted=wanted)

    @torch.no_grad()
    def word_vectors(self, tokens: dict[str, Any]) -> Tensor:
        """Give the tokens' vectors out of context, [batch, options, length, e]."""
        given = tokens["inputs_embeds"]
        vectors = self.get_input_embeddings()(tokens["input_ids"]) if given is None else given
        if self.letters is None:
            return vectors
        from ..backbones.language_model import to_head_states

        return to_head_states(vectors)

    def losses(self, head: HeadOutput, targets: Targets) -> dict[str, Any]:
        """Give the `loss`, and its parts by their names in the output. An architecture may add its own."""
        answer = targets.cross_entropy(head.logits, smoothing=self.config.label_smoothing * self.training)
        if head.regulariser is None:
            return {"loss": answer.clone(), "answer_loss": answer}  # Trainer scales `loss` in place.
        penalty = head.regulariser.sum() / targets.count
        weights = [getattr(self.config, f"{part}_weight", 1) for part in ("answer", "regulariser")]
        return {"loss": weights[0] * answer + weights[1] * penalty, "answer_loss": answer, "regulariser_loss": penalty}

    def _check_head_is_saved(self) -> None:
        if self.has_new_head and hasattr(self, "peft_config") and not hasattr(self.head, "modules_to_save"):
            raise ValueError(
                "This PEFT adapter would leave out the model's new head, and score at random once it is loaded. Give "
                'its config modules_to_save=["head"], and target_modules in the encoder only.'
            )

    def _check_option_count(self, options: int, sizes: BatchSizes | None) -> None:
        required, counts = self.config.required_option_count, sizes.option_counts.tolist() if sizes else []
        if required and (options != required or set(counts) - {required}):
            raise ValueError(
                f"This model takes exactly {required} options (option_interaction='concat'), and the batch has "
                f"{sorted(set(counts))}. A model with option_interaction='mean' takes any count."
            )

    def _graph(self, parts: dict[str, Any], sizes: BatchSizes | None) -> GraphBatch | None:
        if (settings := self.config.graph_settings()) is None:
            return None
        check_graph_checksums(sizes.marks if sizes else [], self.config)
        needed = {name: part for name, part in parts.items() if settings.get("chains") or not name.startswith("chain")}
        if any(part is None for part in needed.values()):
            raise ValueError(f"{type(self).__name__} needs a graph. {REMEDY}")
        return GraphBatch(**needed | {"node_edges": needed["node_edges"].clamp(min=-1)}, sizes=sizes)
