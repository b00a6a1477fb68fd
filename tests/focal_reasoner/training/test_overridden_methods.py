"""A method that overrides one of transformers' is dead, without a word, once transformers renames it."""

import inspect

import pytest
from transformers import PreTrainedModel, Trainer, TrainerCallback
from transformers.trainer_callback import CallbackHandler

from focal_reasoner.merit.training import MeritTrainer
from focal_reasoner.training.private_methods import CheckpointingTrainer
from focal_reasoner.training.publishing import Publisher
from focal_reasoner.training.trainer import ReasonerTrainer

SOURCE = inspect.getsource(Trainer)
OUR_OWN = {"__init__", "save_wrapped", "load_wrapped"}
OVERRIDDEN = [
    (trainer, name)
    for trainer in (CheckpointingTrainer, ReasonerTrainer, MeritTrainer)
    for name, member in vars(trainer).items()
    if inspect.isfunction(member) and name not in OUR_OWN
]


@pytest.mark.parametrize(("trainer", "name"), OVERRIDDEN, ids=lambda value: getattr(value, "__name__", value))
def test_trainer_has_the_method_calls_it_and_passes_what_ours_takes(trainer, name):
    assert f"self.{name}(" in SOURCE or f"_fn=self.{name}," in SOURCE, f"Trainer no longer calls {name}"
    theirs, ours = (inspect.signature(getattr(owner, name)).parameters for owner in (Trainer, trainer))
    named = [each for each in ours if each not in ("args", "kwargs")]
    assert named == list(theirs)[: len(named) if "kwargs" in ours else None]


def test_one_module_has_every_override_of_a_private_method():
    assert {trainer for trainer, name in OVERRIDDEN if name.startswith("_")} == {CheckpointingTrainer}


def test_the_other_hooks_are_still_called():
    assert "on_save" in vars(Publisher).keys() & vars(TrainerCallback).keys() & vars(CallbackHandler).keys()
    assert "self._upload_modified_files(" in inspect.getsource(PreTrainedModel.save_pretrained)
