"""Running a language model over the `listed` prompt, for its token states and its logit of each letter."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import torch
from torch import Tensor, nn
from transformers import PreTrainedModel

from focal_questions.question import MAX_OPTIONS

from ..base.config import WIDEST_HEAD
from ..base.packing import bucket
from ..base.sizes import to_device
from ..layers.pooling import linear_in_fp32, span_members
from .encoder import Encoded, is_sharded
from .listed_encoding import ListedEncoding
from .option_encoding import Rows
from .precision import within_range
from .t5_attention import use_one_query_attention


class LetterHead(nn.Linear):
    """The rows of the backbone's output matrix for A to Z. The rest of that matrix is never kept."""

    def __init__(self, backbone_config: Any) -> None:
        super().__init__(backbone_config.hidden_size, MAX_OPTIONS, bias=False)
        self.cap = getattr(backbone_config, "final_logit_softcapping", None)

    def forward(self, input: Tensor) -> Tensor:
        logits = linear_in_fp32(input, self.weight)
        return self.cap * torch.tanh(logits / self.cap) if self.cap else logits


def prepare_language_model(backbone: Any, backbone_config: Any) -> LetterHead:
    """Make a language model ready for `run_language_model`, and give the layer that scores its letters."""
    if backbone_config.is_encoder_decoder:
        _keep_one_embedding(backbone)
        use_one_query_attention(backbone)
    return LetterHead(backbone_config).to(backbone.dtype)


def _keep_one_embedding(backbone: Any) -> None:
    """Take T5's two tied copies of its embedding away, which neither FSDP nor a resumed run could keep tied."""
    if hasattr(backbone.encoder, "embed_tokens"):
        del backbone.encoder.embed_tokens, backbone.decoder.embed_tokens
    backbone._tied_weights_keys, backbone.all_tied_weights_keys = {}, {}


def run_language_model(
    backbone: PreTrainedModel,
    letters: nn.Module,
    tokens: dict[str, Tensor | None],
    encoding: ListedEncoding,
    *,
    config: Any,
    wanted: dict[str, Any],
) -> Encoded:
    """Read each question's prompts, for its options' mean logits and the states of its first pass.

    `tokens` and `wanted` are as for `encode`.
    """
    whole, batch = encoding.rows(), encoding.token_mask.shape[0]
    read = partial(_call, backbone, tokens=tokens, wanted=wanted, lead=config.answer_token_ids or [])
    if not whole.lengths or is_sharded(backbone):  # An export knows no lengths.
        rows, (states, answers, output) = [whole], read(whole)
        first = Rows(whole.origin[:batch], whole.real[:batch])
        views, logits = encoding.to_views([first], [to_head_states(states[:batch])]), letters(answers)
    else:
        calls = _calls(whole.lengths, batch, is_padded=any(wanted.values()) or config.row_layout == "padded")
        firsts, later = [call for call in calls if call[0] < batch], [call for call in calls if call[0] >= batch]
        rows = list(map(whole.only, firsts))
        every_state, found, (*_, output) = zip(*map(read, rows), strict=True)
        views = encoding.to_views(rows, list(map(to_head_states, every_state)))
        logits = letters(torch.cat([*found, *(read(whole.only(call))[1] for call in later)]))
        numbers = to_device([row for call in calls for row in call], logits.device)
        logits = logits.new_zeros(len(whole.lengths), MAX_OPTIONS).index_put((numbers,), logits)
    prefix = "encoder_" * config.encoder_config.is_encoder_decoder
    hidden_states, attentions = (output.get(prefix + name) for name in ("hidden_states", "attentions"))
    origins = rows[-1].token_origins() if any(wanted.values()) else None
    return Encoded(views, hidden_states, attentions, encoding.mean_by_option(logits), origins)


def _calls(lengths: Sequence[int], batch: int, *, is_padded: bool) -> list[list[int]]:
    """Choose the rows of each call. A call stays within one pass, so that more passes need no more memory."""
    calls = []
    for start in range(0, len(lengths), batch):
        own = lengths[start : start + batch]
        groups = [[row for row, length in enumerate(own) if length]] if is_padded else bucket(own)
        calls += [[start + row for row in group] for group in groups]
    return calls


def to_head_states(states: Tensor) -> Tensor:
    """Bring a language model's vectors to the size and width of an encoder's. T5's are tiny, and GPT-2's huge."""
    if (width := states.shape[-1]) > WIDEST_HEAD:
        # Adaptive pooling gives the same, but needs divisible sizes on MPS, and has no deterministic CUDA backward.
        edges = torch.arange(WIDEST_HEAD + 1, device=states.device) * width
        spans = torch.stack([edges[:-1] // WIDEST_HEAD, (edges[1:] + WIDEST_HEAD - 1) // WIDEST_HEAD], -1)
        members = span_members(spans, width).to(states.dtype)
        states = nn.functional.linear(states, members) / members.sum(-1)
    return nn.functional.layer_norm(states, states.shape[-1:])


def _call(
    backbone: Any, rows: Rows, *, tokens: dict[str, Any], wanted: dict[str, Any], lead: list[int]
) -> tuple[Tensor, Tensor, Any]:
    """Give the tokens' states [rows, width, d], the state that the letter is read from [rows, d], and the output."""
    inputs = {name: rows.take(values) for name, values in tokens.items() if values is not None}
    settings = {"attention_mask": rows.real.long(), "use_cache": False, "return_dict": True, **wanted}
    if not backbone.config.is_encoder_decoder:
        with within_range(backbone.config, rows.real.device):
            states = (output := backbone(**inputs, **settings)).last_hidden_state
        last = (rows.real.sum(1) - 1).to(states.device)
        return states, states[torch.arange(states.shape[0], device=states.device), last], output
    embed = backbone.get_input_embeddings()
    reply = [torch.full_like(rows.origin[:, 0], token) for token in (backbone.config.decoder_start_token_id, *lead)]
    vectors = inputs["inputs_embeds"] if "inputs_embeds" in inputs else embed(inputs["input_ids"])
    output = backbone(inputs_embeds=vectors, decoder_inputs_embeds=embed(torch.stack(reply, 1)), **settings)
    return output.encoder_last_hidden_state, output.last_hidden_state[:, -1], output
