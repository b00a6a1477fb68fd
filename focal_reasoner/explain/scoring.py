"""Scoring changed copies of one question, with the backbone's states reused where only the graph changes."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice
from typing import Any

import torch
from torch import Tensor

from modeling_focal.base.inputs import LETTER, OPTION
from modeling_focal.processing.chain_features import walk_spans
from modeling_focal.processing.padding import pad_features

Features = dict[str, Any]

_TOKENS_PER_BATCH = 4096
_EDGES = ("node_edges", "supernode_edges")


class Scorer:
    """Gives the options' log-probabilities for a question's features, and for changes to them."""

    def __init__(self, model: Any, features: Features, pad_token_id: int) -> None:
        self.model, self.features, self.padding, self.encoded = model, features, pad_token_id, None
        batch = self._batch([features])
        self.view_tokens = batch["input_ids"].numel()
        # The head's work, in units of about what one token costs it.
        nodes, edges = (sum(map(len, features.get(name, []))) for name in ("node_spans", "node_edges"))
        self.head_cost = self.view_tokens + 3 * nodes + edges // 2
        is_read = batch["attention_mask"].bool()
        if model.config.option_encoding != "separate":
            is_read[:, 1:] &= torch.isin(batch["segment_ids"][:, 1:], batch["segment_ids"].new_tensor([OPTION, LETTER]))
        places = {name: batch[name] for name in ["option_places"] if name in batch}
        passes = int(batch["option_places"][..., 1].sum()) if places and model.config.rotate_options else 1
        self.backbone_tokens = int(is_read.sum()) * max(passes, 1)
        with torch.no_grad():
            if "node_spans" in batch and hasattr(model, "encode"):  # An ONNX export runs only as a whole.
                tokens = {"input_ids": batch["input_ids"]}
                self.encoded = model.encode(tokens, batch["attention_mask"].bool(), batch["segment_ids"], {}, **places)
            self.output = model(**batch, **self._reusing(1))
        self.whole = _log_probabilities(self.output.logits)[0]

    def walk(self, option: int) -> list[list[int]] | None:
        """Give the spans of the sentences on an option's walk, or None for a model without chains."""
        if (order := self.output.get("chain")) is None:
            return None
        steps = self.features["chain_steps"][option]
        return walk_spans(steps, order[0, option, : len(steps)].tolist())

    def with_graphs(self, variants: Iterable[Features]) -> Iterator[Tensor]:
        """Score variants that have the question's own tokens."""
        return self._scores(variants, reuses=True)

    def with_tokens(self, variants: Iterable[Features]) -> Iterator[Tensor]:
        """Score variants that the backbone has to read anew."""
        return self._scores(variants, reuses=False)

    def sensitivity(self, option: int) -> Tensor:
        """Estimate how much each token's state [options, length] matters to an option, from the head's gradient."""
        own = {name: [row * (n == option) for n, row in enumerate(self.features[name])] for name in _EDGES}
        batch = self._batch([self.features | own])  # The rivals' edges would multiply the time and the memory.
        if self.encoded is None:
            return torch.zeros(batch["input_ids"].shape[1:])
        with torch.inference_mode(False), torch.enable_grad(), torch.backends.cudnn.flags(enabled=False):
            states = self.encoded.states.clone().requires_grad_()
            logits = self.model(**batch, encoded=replace(self.encoded, states=states)).logits
            (gradient,) = torch.autograd.grad(log_odds(logits[0].double())[option], states)
        return (gradient * states.detach()).sum(-1)[0].abs().cpu()

    def _scores(self, variants: Iterable[Features], *, reuses: bool) -> Iterator[Tensor]:
        variants = iter(variants)
        while some := list(islice(variants, max(_TOKENS_PER_BATCH // self.view_tokens, 1))):
            with torch.no_grad():
                logits = self.model(**self._batch(some), **(self._reusing(len(some)) if reuses else {})).logits
            yield from _log_probabilities(logits)

    def _reusing(self, count: int) -> dict[str, Any]:
        if self.encoded is None:
            return {}
        tensors = {name: each for name, each in vars(self.encoded).items() if isinstance(each, Tensor)}
        return {"encoded": replace(self.encoded, **{n: t.expand(count, *t.shape[1:]) for n, t in tensors.items()})}

    def _batch(self, features: list[Features]) -> dict[str, Tensor]:
        padded = pad_features(features, pad_token_id=self.padding)
        return {name: torch.from_numpy(rows).to(self.model.device) for name, rows in padded.items()}


def log_odds(scores: Tensor) -> Tensor:
    """Give each option's log-odds against the others together. Unlike a probability, it has no ceiling."""
    itself = torch.eye(len(scores), dtype=torch.bool, device=scores.device)
    return scores - scores.expand_as(itself).masked_fill(itself, -torch.inf).logsumexp(-1)


def _log_probabilities(logits: Tensor) -> Tensor:
    return logits.cpu().double().log_softmax(-1)
