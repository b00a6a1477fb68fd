"""The matcher: a small pretrained entailment model, loaded when a question first needs it."""

from collections import OrderedDict
from collections.abc import Sequence
from functools import cached_property
from typing import Any

Pair = tuple[str, str]
_BATCH, _REMEMBERED = 16, 4_096
_ADVICE = "Name another with --matcher, or prove without one with --matcher none."


class Matcher:
    def __init__(self, name: str) -> None:
        self.name = name
        self.scores: OrderedDict[Pair, float] = OrderedDict()  # Questions on one passage ask about the same pairs.

    @cached_property
    def loaded(self) -> tuple[Any, Any, int]:
        """The tokenizer, the model, and the position of its entailment label."""
        from transformers import AutoModelForSequenceClassification, AutoTokenizer

        try:
            tokenizer = AutoTokenizer.from_pretrained(self.name)
            model = AutoModelForSequenceClassification.from_pretrained(self.name, use_kernels=False)
        except (OSError, ValueError) as error:
            raise OSError(f"The matcher {self.name!r} could not be loaded. {_ADVICE} The cause: {error}") from error
        labels = [i for i, label in model.config.id2label.items() if label.lower().startswith("entail")]
        if len(labels) != 1:
            raise ValueError(f"The matcher {self.name!r} has no label for entailment. {_ADVICE}")
        return tokenizer, model.float().eval(), int(labels[0])

    def entailment(self, pairs: Sequence[Pair]) -> list[float]:
        """Give the probability that each pair's first sentence entails its second."""
        new = sorted(set(pairs) - self.scores.keys(), key=lambda pair: (len(pair[0]) + len(pair[1]), pair))
        for start in range(0, len(new), _BATCH):
            batch = new[start : start + _BATCH]
            self.scores.update(zip(batch, self._score(batch), strict=True))
        found = [self.scores[pair] for pair in pairs]
        while len(self.scores) > _REMEMBERED:
            self.scores.popitem(last=False)
        return found

    def _score(self, pairs: Sequence[Pair]) -> list[float]:
        import torch

        tokenizer, model, label = self.loaded
        firsts, seconds = zip(*pairs, strict=True)
        inputs = tokenizer(
            list(firsts), list(seconds), padding=True, truncation=True, max_length=128, return_tensors="pt"
        )
        with torch.inference_mode():
            return model(**inputs).logits.softmax(-1)[:, label].tolist()
