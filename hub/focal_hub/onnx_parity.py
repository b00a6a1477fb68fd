"""How far an ONNX file's answers are from PyTorch's, on made-up questions."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import torch
from torch import Tensor

from modeling_focal import FocalProcessor

from .onnx_model import open_session

Batch = Mapping[str, Tensor]

_NEAR_TIE = 0.02  # An option within so much of the best one's probability is as good an answer.
_CONTEXT = "Rosa is taller than Omar. Omar does not like her. London is a city. If London is a city, it rains. "
_OPTIONS = ["Rosa is taller than Omar.", "Omar likes London and Rosa.", "No.", "It rains.", "She lives in London."]
# Each is a passage, a question and its options. Some are easy and some are not, so a model is both sure and unsure.
_QUESTIONS = """
The kettle is green and the jug is white. | What colour is the jug? | green | white | black | red
Nadia left at six. Piet left an hour later. | When did Piet leave? | At five. | At six. | At seven. | At noon.
If the dam opens, the field floods. The field is dry. | What follows? | The dam is shut. | The dam is open. | It rained.
All owls hunt. Some hunters sleep by day. Hob is an owl. | Does Hob hunt? | Yes | No
Lea is older than Max, and Max is older than Noor. | Who is the youngest? | Lea | Max | Noor
A town built a bypass, and its shops then lost trade. The mayor blames the bypass. | What most weakens the claim? \
| A mall opened nearby that month. | The bypass was costly. | The mayor drives. | Lorries use the bypass.
Nobody has proved the tonic harmful, so it must be safe. | What is the flaw? | It attacks a person. \
| It takes a lack of proof for proof. | It relies on a small sample. | It confuses cause and effect.
M: Is the pool open today? W: Only after lunch, I'm afraid. | What will the man do? | Swim this morning. \
| Swim this afternoon. | Have lunch at the pool.
Either the baker or the cook has the key. The cook has none. | Who has the key? | The cook. | The baker. | Nobody.
The firm will cut prices, since cheaper goods always sell better. | What does the plan assume? | Rivals will close. \
| The staff are paid well. | The goods are new. | Selling more is worth a lower price.
Bees carry pollen from tree to tree. Without them, the orchard bears little fruit. | What is the main point? \
| Orchards need bees. | Bees eat fruit. | Pollen harms trees. | Fruit is scarce.
Every red box is heavy. No heavy box is on the shelf. | True, false or unknown? A red box is on the shelf. \
| True | False | Unknown
"""


@dataclass(frozen=True)
class Parity:
    """How an ONNX file's scores compare with PyTorch's.

    Args:
        largest_difference: In a probability.
        noise: The size of the logits' errors, as a share of how far the options' logits lie apart. Unlike a difference
            in probability, it is not small just because a model is unsure.
        changed: The number of answers that are others, unless they were near ties.
        questions: The number of questions.
    """

    largest_difference: float
    noise: float
    changed: int
    questions: int

    @classmethod
    def of(cls, file: Path, batches: Sequence[Batch], expected: Sequence[Tensor]) -> Self:
        """Run a file on some batches, and compare it with what `logits_of` gave for them."""
        session, differences, errors, spreads, changed = open_session(file), [], [], [], 0
        for batch, logits in zip(batches, expected, strict=True):
            (outputs,) = session.run(["logits"], {name: values.numpy() for name, values in batch.items()})
            for found, right, is_real in zip(
                torch.from_numpy(outputs), logits, batch["option_mask"].bool(), strict=True
            ):
                chances = right.softmax(0)
                differences.append((found.softmax(0) - chances).abs().max())
                changed += bool(chances.max() - chances[found.argmax()] > _NEAR_TIE)
                errors.append((found - right)[is_real].var())
                spreads.append(right[is_real].var())
        noise = (torch.stack(errors).sum() / torch.stack(spreads).sum().clamp(min=1e-12)).sqrt()
        return cls(torch.stack(differences).max().item(), noise.item(), changed, len(differences))


@torch.no_grad()
def logits_of(model: Any, batches: Sequence[Batch]) -> list[Tensor]:
    return [model(**batch).logits for batch in batches]


def batch_to_trace(processor: FocalProcessor) -> Batch:
    return _shaped(processor, [_CONTEXT, "It rains.", "Omar is short."], [4, 3, 4])


def other_shapes(processor: FocalProcessor) -> list[Batch]:
    """Give batches whose every size differs from that of the traced one."""
    return [_shaped(processor, [""], [2]), _shaped(processor, [_CONTEXT * 2, "Red."], [5, 2])]


def single_questions(processor: FocalProcessor) -> list[Batch]:
    """Give a batch for each of a dozen ordinary questions, since an int8 file is run on one at a time."""
    batches: list[Batch] = []
    for line in _QUESTIONS.strip().split("\n"):
        context, question, *options = (part.strip() for part in line.split("|"))
        options = (options + _OPTIONS * 6)[: processor.option_count or len(options)]
        batches.append(dict(processor(context=context, question=question, options=options, return_tensors="pt")))
    return batches


def _shaped(processor: FocalProcessor, contexts: list[str], counts: list[int]) -> Batch:
    options = [(_OPTIONS * 6)[: processor.option_count or count] for count in counts]
    return dict(processor(context=contexts, question="Who is tall?", options=options, return_tensors="pt"))
