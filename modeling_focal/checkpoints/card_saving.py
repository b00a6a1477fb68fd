"""Writing the card of a model that is saved or pushed from Python. A card is never worth a save, so failures warn."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from huggingface_hub import ModelCard
from transformers.utils import logging

from .card import MARK, model_card, tells_of
from .card_notes import card_files, is_generated, marked
from .code import CARD_MODULE

logger = logging.get_logger(f"transformers.{__name__}")


@contextmanager
def only_warning() -> Iterator[None]:
    try:
        yield
    except Exception:
        logger.exception("The model card was not written. The checkpoint is whole.")


def save_card(path: Path, card: ModelCard) -> None:
    """Write a generated card, with the user's notes from the one that it replaces. A failure leaves that one whole."""
    for file, content in card_files(path, card.content).items():
        target = file.resolve()
        draft = target.with_name(f".draft-{os.getpid()}-{target.name}")
        try:
            draft.write_bytes(content)
            if target.exists():
                shutil.copymode(target, draft)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)


@only_warning()
def update_card(model: Any, path: Path, **arguments: Any) -> None:
    """Write a model's card, unless the README there is the user's own, or a card that already tells of this model."""
    old = path.read_bytes() if path.exists() else b""
    is_current = MARK.encode() in old and tells_of(old.decode("utf-8-sig"), model.config)
    if is_generated(old) and not is_current:
        save_card(path, model_card(model, **arguments))


def write_card_module(model: Any, folder: Path) -> None:
    """Put the card's text among a checkpoint's code, for a model that is saved again where this package is not."""
    text = ""
    with only_warning():
        text = marked(model_card(model).content)
    source = f'"""The card that this model writes where focal-reasoner is not installed."""\n\nCARD = {text!r}\n'
    (folder / f"{CARD_MODULE}.py").write_bytes(source.encode())
