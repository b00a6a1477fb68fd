"""The chain layer: a learned automaton that walks the facts and rules, and whose best walk is the proof."""

import torch
from torch import Tensor, nn
from transformers import initialization

from .configuration_focal import FocalReasonerConfig
from .layer_automaton import Automaton
from .layer_pooling import masked_mean, span_means
from .layer_scatter import resolve_backend
from .layer_walks import NO_WALK, Round, Steps, trace, walk
from .modeling_inputs import CLAIM_COLUMNS, OPTION, STEP_COLUMNS, ChainOutput, GraphBatch, OptionViews


class ChainLayer(nn.Module):
    """score = log(exp(best walk) + exp(floor)), where the learned floor stands for having no walk.

    One set of weights serves every step, so a proof may be longer than any in training. The layer runs in fp32.
    """

    def __init__(self, config: FocalReasonerConfig) -> None:
        super().__init__()
        encoder, self.rounds = config.encoder_config, config.max_chain_steps
        self.backend = resolve_backend(config.scatter_backend)
        width = getattr(encoder, "embedding_size", encoder.hidden_size)
        self.automaton = Automaton(states=config.chain_states, word_width=width)
        self.weight = nn.Parameter(torch.empty(1))  # Of the chain's score in the option's logit.
        self.reset_parameters()

    def reset_parameters(self) -> None:
        initialization.ones_(self.weight)

    def forward(self, views: OptionViews, graph: GraphBatch) -> ChainOutput:
        """Score each option's best walk. In training it also gives the soft scores, and in prediction the walk."""
        assert views.embeddings is not None and graph.chain_steps is not None and graph.chain_claims is not None
        with torch.autocast(views.states.device.type, enabled=False):
            # Out of context, a word's vector is the same in a passage of any length, and cannot know the answer.
            words = nn.functional.layer_norm(views.embeddings.detach().float(), views.embeddings.shape[-1:]).flatten(
                0, 1
            )
            rows, walked_by = self._distinct(graph.chain_steps)
            steps, places = self.steps_of(rows, words)
            ends, accepted, floor = self.endings_of(graph.chain_claims, words, views.tokens_of(OPTION))
            vertices, shape = rows.shape[1] + 2, views.option_mask.shape
            ends = ends + vertices * walked_by[:, None]
            start = nn.functional.pad(self.automaton.starts(), (0, 0, 0, vertices - 2), value=NO_WALK)
            start = start.repeat(rows.shape[0], 1)

            values, history = walk(start, steps, rounds=self.rounds, soft=False, backend=self.backend)
            best, ending = (values[ends] + accepted).flatten(1).max(1)
            soft = order = None
            if self.training:
                summed, _ = walk(start, steps, rounds=len(history), soft=True, backend=self.backend)
                soft = torch.logaddexp((summed[ends] + accepted).logsumexp((1, 2)), floor).view(shape)
            elif not torch.compiler.is_exporting():
                has_walk = best > floor
                taken = _taken(ends[has_walk], ending[has_walk], values, steps, history)
                order = torch.zeros_like(rows[..., 0]).index_put(places, taken).unflatten(0, shape)
            return ChainOutput(torch.logaddexp(best, floor).view(shape), soft, order)

    def steps_of(self, rows: Tensor, words: Tensor) -> tuple[Steps, tuple[Tensor, ...]]:
        """Give the real ones of `rows` [options, rows, columns] their tables. Also returns where they stand."""
        option, place = places = (rows[..., 0] >= 0).nonzero(as_tuple=True)
        columns = dict(zip(STEP_COLUMNS, rows[option, place].unbind(-1), strict=True))
        word = STEP_COLUMNS.index("word_start")
        tables = self.automaton.tables(columns, span_means(words, rows[..., word : word + 2])[option, place])
        first_row = torch.arange(option.shape[0], device=rows.device) - place + columns["step"]
        source, target = (columns[name] + option * (rows.shape[1] + 2) for name in ("source", "target"))
        return Steps(source, target, first_row, tables), places

    def endings_of(self, claims: Tensor, words: Tensor, own_tokens: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """Give each option's two last vertices [options, 2], their log-weights [options, 2, K] and its floor."""
        columns = dict(zip(CLAIM_COLUMNS, claims.flatten(0, 2).unbind(-1), strict=True))
        spans = claims.flatten(0, 2)[:, CLAIM_COLUMNS.index("word_start") :].unflatten(1, (2, 2))
        verdicts = masked_mean(words, own_tokens.flatten(0, 1) & (columns["is_verdict"] > 0)[:, None])
        predicates, subjects = span_means(words, spans).unbind(1)
        accepted, floor = self.automaton.endings(columns, predicates, subjects, verdicts)
        ends = torch.stack([columns["object"], columns["vertex"]], 1)
        return ends.clamp(min=0), accepted.masked_fill(ends[..., None] < 0, NO_WALK), floor

    def _distinct(self, rows: Tensor) -> tuple[Tensor, Tensor]:
        """Blank in training the steps of an option that has the same as an earlier one, as "True" and "False" have.

        Returns the rows [batch * options, rows, columns], and for each option the one whose walks it reads.
        """
        own = torch.arange(rows.shape[0] * rows.shape[1], device=rows.device).view(rows.shape[0], -1)
        first = own
        if self.training:
            is_same = torch.stack([(rows == option[:, None]).flatten(2).all(-1) for option in rows.unbind(1)], -1)
            first = own[:, :1] + is_same.long().argmax(-1)
            rows = rows.masked_fill((first != own)[..., None, None], -1)
        return rows.flatten(0, 1), first.flatten()


def _taken(ends: Tensor, ending: Tensor, values: Tensor, steps: Steps, history: list[Round]) -> Tensor:
    """Trace the walks that stop at `ending` [walks], a place among the states of their two `ends` [walks, 2]."""
    states = values.shape[1]
    is_last = torch.zeros_like(values, dtype=torch.bool)
    is_last[ends.gather(1, ending[:, None] // states)[:, 0], ending % states] = True
    return trace(is_last, steps, history)
