"""Making a stock Trainer record its training, write our card, and honour a private push, for our models alone.

Trainer writes its own card over a model's, and has no hook for that or for a push's privacy. So five of its public
methods are wrapped. With any other model, each wrapper only calls the method.
"""

import inspect
from collections.abc import Callable
from functools import cache, wraps
from pathlib import Path
from typing import Any

from transformers import Trainer, TrainerCallback

from ..cards.card import inherited_metadata
from ..cards.dataset_names import dataset_names
from ..cards.lineage import is_same_data, record_training
from ..cards.saving import save_card, warning_on_failure
from ..cards.trainer_card import card_options, take_card_options, trainer_card
from ..remote_code.privacy import create_repository
from ..remote_code.saving import RemoteCodeMixin
from .trainer_compilation import compile_if_requested

Call = Callable[..., Any]  # Runs the stock method with the caller's arguments. Its own keyword arguments replace those.


@cache
def extend_trainer() -> None:
    """Wrap Trainer's methods, once."""
    for ours in (train, save_model, create_model_card, init_hf_repo, push_to_hub):
        setattr(Trainer, ours.__name__, _wrapped(getattr(Trainer, ours.__name__), ours))


def _wrapped(stock: Callable[..., Any], ours: Callable[[Any, Call, dict[str, Any]], Any]) -> Callable[..., Any]:
    @wraps(stock)
    def method(trainer: Any, *args: Any, **kwargs: Any) -> Any:
        callbacks = trainer.callback_handler.callbacks
        if find_reasoner(trainer) is None or any(getattr(each, "writes_cards", False) for each in callbacks):
            return stock(trainer, *args, **kwargs)
        names = list(inspect.signature(stock).parameters)[1 : len(args) + 1]
        given = dict(zip(names, args, strict=True)) | kwargs
        return ours(trainer, lambda **changed: stock(trainer, **given | changed), given)

    return method


def find_reasoner(trainer: Any) -> Any:
    """Find our model inside a Trainer's, which PEFT or the compiler may have wrapped. Give None if it has none."""
    modules = trainer.model.modules() if trainer.model is not None else ()
    return next((module for module in modules if isinstance(module, RemoteCodeMixin)), None)


def _saves_our_checkpoint(trainer: Any) -> bool:
    """Say whether what a Trainer saves is the whole model. Under PEFT it is an adapter, which has PEFT's card."""
    return isinstance(trainer.accelerator.unwrap_model(trainer.model, keep_torch_compile=False), RemoteCodeMixin)


class _RecordsTraining(TrainerCallback):
    """Adds to the lineage once training begins, since with `model_init` the model is not there before."""

    def __init__(self, trainer: Any) -> None:
        self.trainer, self.has_recorded = trainer, False

    def on_train_begin(self, args: Any, state: Any, control: Any, **kwargs: Any) -> None:
        if self.has_recorded:  # `auto_find_batch_size` begins again with a smaller batch.
            return
        self.has_recorded = True
        config, data = find_reasoner(self.trainer).config, self.trainer.train_dataset
        record_training(config, dataset_names(data), len(data) if hasattr(data, "__len__") else None)
        if state.global_step and len(config.lineage) > 1 and is_same_data(*config.lineage[-2:]):
            config.lineage.pop()  # The model was loaded from the checkpoint that is being resumed.


def train(trainer: Any, call: Call, given: dict[str, Any]) -> Any:
    compile_if_requested(trainer, find_reasoner(trainer))
    trainer.add_callback(recorder := _RecordsTraining(trainer))
    try:
        return call()
    finally:
        trainer.remove_callback(recorder)


def save_model(trainer: Any, call: Call, given: dict[str, Any]) -> None:
    call()
    if not (trainer.args.should_save and _saves_our_checkpoint(trainer)):
        return
    folders = [given.get("output_dir") or trainer.args.output_dir]
    if trainer.args.push_to_hub:  # It pushes a checkpoint from there, and copies only the weights and the config.
        find_reasoner(trainer).save_code(trainer.args.output_dir)
        folders.append(trainer.args.output_dir)
    for folder in dict.fromkeys(folders):
        with warning_on_failure():
            save_card(Path(folder, "README.md"), trainer_card(trainer, find_reasoner(trainer)))


def create_model_card(trainer: Any, call: Call, given: dict[str, Any]) -> None:
    model = find_reasoner(trainer)
    take_card_options(trainer, model.config, given)
    if not _saves_our_checkpoint(trainer):
        inherited = inherited_metadata(model.config.lineage or [])
        call(license=given.get("license") or inherited["license"], dataset_tags=inherited["datasets"])
    elif trainer.is_world_process_zero():
        save_card(Path(trainer.args.output_dir, "README.md"), trainer_card(trainer, model))


def init_hf_repo(trainer: Any, call: Call, given: dict[str, Any]) -> None:
    _refuse_public(trainer, given)
    call()


def push_to_hub(trainer: Any, call: Call, given: dict[str, Any]) -> Any:
    _refuse_public(trainer, given)
    card_options(trainer)["revision"] = given.get("revision")
    return call()


def _refuse_public(trainer: Any, given: dict[str, Any]) -> None:
    args = trainer.args
    private = args.hub_private_repo if given.get("private") is None else given["private"]
    if private and trainer.is_world_process_zero():
        repo_id = trainer.hub_model_id or args.hub_model_id or Path(args.output_dir).absolute().name
        create_repository(repo_id, private=True, token=given.get("token") or args.hub_token)
