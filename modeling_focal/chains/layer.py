"""The chain layer: a learned automaton that walks the facts and rules, and scores each option by its best walk."""

from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from transformers import initialization

from ..base.inputs import CLAIM_COLUMNS, OPTION, STEP_COLUMNS, ChainOutput, GraphBatch, OptionViews
from ..base.sizes import to_device
from ..layers.pooling import masked_mean, span_means
from ..layers.scatter import resolve_backend
from ..layers.selection import Selection
from .automaton import Automaton
from .search import NO_WALK, Round, Steps, trace, walk


class ChainLayer(nn.Module):
    """score = log(exp(best walk) + exp(floor)), where the learned floor stands for having no walk.

    One set of weights serves every step, so a walk may be longer than any in training. The layer runs in fp32.
    """

    def __init__(self, config: Any) -> None:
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
            rows, real, walked_by = self._distinct(graph)
            steps = self.steps_of(rows, real, words)
            ends, accepted, floor = self.endings_of(graph.chain_claims, words, views.tokens_of(OPTION))
            vertices, shape = rows.shape[1] + 2, views.option_mask.shape
            ends = ends + vertices * walked_by[:, None]
            start = nn.functional.pad(self.automaton.starts(), (0, 0, 0, vertices - 2), value=NO_WALK)
            start = start.repeat(rows.shape[0], 1)

            values, history = walk(start, steps, rounds=self.rounds, soft=False, backend=self.backend)
            best, ending = (values[ends] + accepted).flatten(1).max(1)
            soft = order = None
            if self.training:
                summed, _ = walk(
                    start, steps, rounds=len(history), soft=True, backend=self.backend, no_longer_than=history
                )
                soft = torch.logaddexp((summed[ends] + accepted).logsumexp((1, 2)), floor).view(shape)
            else:
                order = real.put(_taken(ends, ending, best > floor, values, steps, history)[:, None])
                order = order[..., 0].unflatten(0, shape)
            return ChainOutput(torch.logaddexp(best, floor).view(shape), soft, order)

    def steps_of(self, rows: Tensor, real: Selection, words: Tensor) -> Steps:
        """Give the `real` ones of `rows` [options, rows, columns] their tables."""
        option = real.places // rows.shape[1]
        place = real.places - option * rows.shape[1]  # ONNX export cannot take a remainder by a size.
        columns = dict(zip(STEP_COLUMNS, real.take(rows).unbind(-1), strict=True))
        word = STEP_COLUMNS.index("word_start")
        tables = self.automaton.tables(columns, real.take(span_means(words, rows[..., word : word + 2])))
        first_row = torch.arange(option.shape[0], device=rows.device) - place + columns["step"]
        source, target = (columns[name] + option * (rows.shape[1] + 2) for name in ("source", "target"))
        return Steps(source, target, first_row, tables)

    def endings_of(self, claims: Tensor, words: Tensor, own_tokens: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """Give each option's two last vertices [options, 2], their log-weights [options, 2, K] and its floor."""
        columns = dict(zip(CLAIM_COLUMNS, claims.flatten(0, 2).unbind(-1), strict=True))
        spans = claims.flatten(0, 2)[:, CLAIM_COLUMNS.index("word_start") :].unflatten(1, (2, 2))
        verdicts = masked_mean(words, own_tokens.flatten(0, 1) & (columns["is_verdict"] > 0)[:, None])
        predicates, subjects = span_means(words, spans).unbind(1)
        accepted, floor = self.automaton.endings(columns, predicates, subjects, verdicts)
        ends = torch.stack([columns["object"], columns["vertex"]], 1)
        return ends.clamp(min=0), accepted.masked_fill(ends[..., None] < 0, NO_WALK), floor

    def _distinct(self, graph: GraphBatch) -> tuple[Tensor, Selection, Tensor]:
        """Leave out in training the steps of an option that has the same as an earlier one, as "True" and "False" have.

        Returns the rows [batch * options, rows, columns], those to walk, and for each option whose walks it reads.
        """
        assert graph.chain_steps is not None
        rows, sizes = graph.chain_steps.flatten(0, 1), graph.sizes
        own, is_real = torch.arange(rows.shape[0], device=rows.device), rows[..., 0] >= 0
        if sizes is None or sizes.chain_steps is None or sizes.first_with_same_steps is None:
            return rows, Selection.of(is_real), own
        numbers = np.arange(rows.shape[0]).reshape(sizes.chain_steps.shape)
        first = numbers[:, :1] + sizes.first_with_same_steps if self.training else numbers
        walked_by, count = to_device(first.flatten(), rows.device), int(sizes.chain_steps[first == numbers].sum())
        return rows, Selection.of(is_real & (walked_by == own)[:, None], count), walked_by


def _taken(ends: Tensor, ending: Tensor, counts: Tensor, values: Tensor, steps: Steps, history: list[Round]) -> Tensor:
    """Trace each walk that `counts` [walks] from its `ending` [walks], among the states of its `ends` [walks, 2]."""
    states = values.shape[1]
    last = ends.gather(1, ending[:, None] // states)[:, 0] * states + ending % states
    is_last = torch.zeros_like(values, dtype=torch.long).flatten().scatter(0, last, counts.long()) > 0
    return trace(is_last.view_as(values), steps, history)
