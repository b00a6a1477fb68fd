"""Running a language model over the `listed` prompt, for its token states and its logit of each letter."""

from typing import Any

import torch
from torch import Tensor, nn
from transformers import PreTrainedModel

from .configuration_base import WIDEST_HEAD
from .layer_backbone import Encoded, arrange
from .layer_encoding import ListedEncoding, Rows
from .layer_pooling import linear_in_fp32
from .modeling_sizes import BatchSizes
from .processing_question import MAX_OPTIONS


class Letters(nn.Linear):
    """The rows of the backbone's output matrix for A to Z. The rest of that matrix is never kept."""

    def __init__(self, backbone_config: Any) -> None:
        super().__init__(backbone_config.hidden_size, MAX_OPTIONS, bias=False)
        self.cap = getattr(backbone_config, "final_logit_softcapping", None)

    def forward(self, input: Tensor) -> Tensor:
        logits = linear_in_fp32(input, self.weight)
        return self.cap * torch.tanh(logits / self.cap) if self.cap else logits


def keep_one_embedding(backbone: Any) -> None:
    """Take T5's two tied copies of its embedding away, which neither FSDP nor a resumed run could keep tied."""
    if hasattr(backbone.encoder, "embed_tokens"):
        del backbone.encoder.embed_tokens, backbone.decoder.embed_tokens
    backbone._tied_weights_keys, backbone.all_tied_weights_keys = {}, {}


def read_prompt(
    backbone: PreTrainedModel,
    letters: nn.Module,
    tokens: dict[str, Tensor | None],
    token_mask: Tensor,
    segment_ids: Tensor,
    sizes: BatchSizes | None,
    *,
    config: Any,
    shuffles: bool,
    wanted: dict[str, Any],
) -> Encoded:
    """Read each question's prompt. The arguments are those of `encode`."""
    encoding = ListedEncoding(token_mask, segment_ids, sizes, shuffles=shuffles)
    whole = encoding.rows()
    calls = [whole] if any(wanted.values()) else arrange(whole, backbone, config.row_layout)
    states, answers, outputs = zip(*(_call(backbone, rows, tokens, wanted) for rows in calls), strict=True)
    logits = letters(torch.cat(answers))
    order = torch.cat([rows.origin[:, 0] for rows in calls]).argsort().to(logits.device)
    starts = logits[order].gather(1, encoding.letters.to(logits.device))
    views = encoding.to_views(calls, [for_a_head(each) for each in states])
    prefix = "encoder_" * config.encoder_config.is_encoder_decoder
    return Encoded(views, outputs[-1].get(f"{prefix}hidden_states"), outputs[-1].get(f"{prefix}attentions"), starts)


def for_a_head(states: Tensor) -> Tensor:
    """Bring a language model's vectors to the size and width of an encoder's. T5's are tiny, and GPT-2's huge."""
    if states.shape[-1] > WIDEST_HEAD:
        states = nn.functional.adaptive_avg_pool1d(states.flatten(0, -2), WIDEST_HEAD).unflatten(0, states.shape[:-1])
    return nn.functional.layer_norm(states, states.shape[-1:])


def _call(backbone: Any, rows: Rows, tokens: dict[str, Any], wanted: dict[str, Any]) -> tuple[Tensor, Tensor, Any]:
    """Give the tokens' states [rows, width, d], the state from which the answer begins [rows, d], and the output."""
    inputs = {name: rows.take(values) for name, values in tokens.items() if values is not None}
    settings = {"attention_mask": rows.real.long(), "use_cache": False, "return_dict": True, **wanted}
    if not backbone.config.is_encoder_decoder:
        states = (output := backbone(**inputs, **settings)).last_hidden_state
        last = (rows.real.sum(1) - 1).to(states.device)
        return states, states[torch.arange(states.shape[0], device=states.device), last], output
    embed = backbone.get_input_embeddings()
    start = embed(torch.full_like(rows.origin[:, :1], backbone.config.decoder_start_token_id))
    vectors = inputs["inputs_embeds"] if "inputs_embeds" in inputs else embed(inputs["input_ids"])
    output = backbone(inputs_embeds=vectors, decoder_inputs_embeds=start, **settings)
    return output.encoder_last_hidden_state, output.last_hidden_state[:, 0], output
