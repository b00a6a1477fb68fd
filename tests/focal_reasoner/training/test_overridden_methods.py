"""A method that overrides one of transformers' is dead, without a word, once transformers renames it."""

import inspect
import re

import pytest
from transformers import PreTrainedModel, Trainer, TrainerCallback
from transformers.trainer_callback import CallbackHandler

from focal_reasoner.merit.training import MeritTrainer
from focal_reasoner.training.publishing import Publisher
from focal_reasoner.training.trainer import ReasonerTrainer

OUR_OWN = {"__init__", "_save_weights"}
OVERRIDDEN = [
    (trainer, name)
    for trainer in (ReasonerTrainer, MeritTrainer)
    for name, member in vars(trainer).items()
    if inspect.isfunction(member) and name not in OUR_OWN
]


@pytest.mark.parametrize(("trainer", "name"), OVERRIDDEN, ids=lambda value: getattr(value, "__name__", value))
def test_trainer_has_the_method_calls_it_and_passes_what_ours_takes(trainer, name):
    assert re.search(rf"self\.{name}\(", inspect.getsource(Trainer))
    theirs, ours = (inspect.signature(getattr(owner, name)).parameters for owner in (Trainer, trainer))
    assert list(ours) in (list(theirs), ["self", "args", "kwargs"])


def test_the_other_hooks_are_still_called():
    assert "on_save" in vars(Publisher).keys() & vars(TrainerCallback).keys() & vars(CallbackHandler).keys()
    assert "self._upload_modified_files(" in inspect.getsource(PreTrainedModel.save_pretrained)
