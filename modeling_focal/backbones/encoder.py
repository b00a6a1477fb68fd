"""Running the pretrained encoder over a batch, in as few padded tokens as the row layout allows."""

from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor
from transformers import PreTrainedModel
from transformers.integrations import is_deepspeed_zero3_enabled, is_fsdp_managed_module

from ..base.backbone_families import backbone_family
from ..base.config import ReasonerConfig
from ..base.inputs import QUESTION
from ..base.sizes import BatchSizes
from .option_encoding import OptionEncoding, Rows

# Of one call without padding. Above 32 MB, glibc maps each tensor anew, and a base encoder's widest states reach that.
# Prediction has no gradients to add up over calls, and smaller tensors cause fewer page faults.
_TOKENS_IN_TRAINING, _TOKENS_IN_PREDICTION = 2560, 1280


@dataclass(frozen=True)
class Encoded:
    """What the backbone made of a batch."""

    states: Tensor  # [batch, options, length, d]
    hidden_states: tuple[Tensor, ...] | None = None  # By the backbone's rows, as are the attentions.
    attentions: tuple[Tensor, ...] | None = None
    starts: Tensor | None = None  # [batch, options] the backbone's own logit: of the letter, or of entailment
    token_origins: Tensor | None = None  # [rows, width] of those rows, if their states or attentions are wanted


def encode(
    encoder: PreTrainedModel,
    tokens: dict[str, Tensor | None],
    token_mask: Tensor,
    segment_ids: Tensor,
    sizes: BatchSizes | None,
    *,
    config: ReasonerConfig,
    wanted: dict[str, Any],
) -> Encoded:
    """Encode each option's view.

    `tokens` has `input_ids` or `inputs_embeds`, and `wanted` says whether to return attentions and hidden states.
    """
    if getattr(encoder.config, "type_vocab_size", 0) > 1:
        tokens = tokens | {"token_type_ids": (segment_ids >= QUESTION).long()}
    is_shared, sees_options = config.option_encoding == "shared", config.passage_sees_options
    encoding = OptionEncoding(token_mask, segment_ids, sizes, is_shared=is_shared, passage_sees_options=sees_options)
    calls = [encoding.rows()] if any(wanted.values()) else apply_row_layout(encoding.rows(), encoder, config.row_layout)
    dtype: Any = encoder.get_input_embeddings().weight.dtype  # A replica of nn.DataParallel has no `dtype`.
    projections: dict[Any, Any] = {}

    def call(rows: Rows) -> Any:
        inputs: dict[str, Any] = {name: rows.take(values) for name, values in tokens.items() if values is not None}
        inputs |= encoding.attention_inputs(rows, config=encoder.config, dtype=dtype)
        if "position_ids" in inputs and backbone_family(encoder.config).is_disentangled:
            from .deberta import run_deberta

            return run_deberta(encoder, **inputs, **wanted, longest=token_mask.shape[2], projections=projections)
        return encoder(**inputs, **wanted, return_dict=True)

    outputs = list(map(call, calls))
    states = encoding.to_views(calls, [output.last_hidden_state for output in outputs])
    classifier: Any = getattr(encoder, "entailment", None)
    starts = classifier and config.entailment_weight * classifier(states, token_mask)
    origins = calls[-1].token_origins() if any(wanted.values()) else None
    return Encoded(states, outputs[-1].hidden_states, outputs[-1].attentions, starts, origins)


def apply_row_layout(rows: Rows, encoder: PreTrainedModel, layout: str) -> list[Rows]:
    """Divide the rows among the encoder's calls, as `row_layout` says."""
    if layout == "padded" or not rows.lengths:  # An export knows no lengths.
        return [rows]
    needs_one_call = is_sharded(encoder)
    # A CPU pays for the attention of wide rows, and an accelerator for each call's kernel launches.
    if layout == "auto":
        layout = "unpadded" if rows.real.device.type == "cpu" else "packed"
    if getattr(encoder, "is_compiled", False):  # One call on one tensor, whose sizes alone change between batches.
        layout = "packed"
    family = backbone_family(encoder.config)
    if family.can_pack and (needs_one_call or layout == "packed"):
        return [rows.packed()]
    takes_blocks = family.is_disentangled or encoder.config._attn_implementation == "sdpa"
    if family.can_pack and takes_blocks and layout == "unpadded" and not torch.compiler.is_compiling():
        return rows.unpadded(most_tokens=_TOKENS_IN_TRAINING if torch.is_grad_enabled() else _TOKENS_IN_PREDICTION)
    return [rows] if needs_one_call else rows.bucketed()


def is_sharded(backbone: PreTrainedModel) -> bool:
    """Say whether ranks gather the backbone's shards. They would wait for ever, once their numbers of calls differ."""
    has_ranks = torch.distributed.is_available() and torch.distributed.is_initialized()
    return is_deepspeed_zero3_enabled() or (has_ranks and any(map(is_fsdp_managed_module, backbone.modules())))
