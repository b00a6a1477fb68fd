"""Writing the card of a model that is saved or pushed from Python. A card is never worth a save, so failures warn."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from huggingface_hub import ModelCard
from transformers.utils import logging

from ..remote_code.names import CARD_MODULE
from .card import GENERATED_COMMENT, describes_model, model_card
from .user_notes import card_files, is_generated, with_user_notes

logger = logging.get_logger(f"transformers.{__name__}")


@contextmanager
def warning_on_failure() -> Iterator[None]:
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


@warning_on_failure()
def update_card(model: Any, path: Path, **arguments: Any) -> None:
    """Write a model's card, unless the README there is the user's own, or a card that already tells of this model."""
    old = path.read_bytes() if path.exists() else b""
    is_current = GENERATED_COMMENT.encode() in old and describes_model(old.decode("utf-8-sig"), model.config)
    if is_generated(old) and not is_current:
        save_card(path, model_card(model, **arguments))


def write_card_module(model: Any, folder: Path) -> None:
    """Put the card's text among a checkpoint's code, for a model that is saved again where this package is not."""
    text = ""
    with warning_on_failure():
        text = with_user_notes(model_card(model).content)
    source = f'"""The card that this model writes where focal-reasoner is not installed."""\n\nCARD = {text!r}\n'
    (folder / f"{CARD_MODULE}.py").write_bytes(source.encode())
