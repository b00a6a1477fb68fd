"""`--config_overrides`."""

import logging
from collections.abc import Collection
from dataclasses import fields

from transformers import PreTrainedConfig

logger = logging.getLogger(__name__)

_ENCODER = "encoder_config."
_BOOLEANS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}


def apply_overrides(config: PreTrainedConfig, overrides: str, *, optional: Collection[str] = ()) -> None:
    """Set `name=value,...` on the config, or with the prefix `encoder_config.` on its encoder's.

    `update_from_string` would not reach the encoder, and takes a dropout that is stored as 0 for an integer.
    """
    for item in filter(None, map(str.strip, overrides.split(","))):
        path, equals, text = (part.strip() for part in item.partition("="))
        target = config.encoder_config if path.startswith(_ENCODER) else config
        name = path.removeprefix(_ENCODER)
        if path in optional and not hasattr(target, name):
            logger.warning("The recipe's %s does not apply to this model.", path)
            continue
        if not equals or not hasattr(target, name):
            known = {field.name for field in fields(target)} - {field.name for field in fields(PreTrainedConfig)}
            raise ValueError(
                f"--config_overrides cannot set {item!r}. Write name=value, with one of {', '.join(sorted(known))}. "
                f"The encoder's fields take the prefix `{_ENCODER}`"
            )
        try:
            setattr(target, name, _like(getattr(target, name), text))
        except (KeyError, ValueError) as error:
            raise ValueError(
                f"--config_overrides: {path} is {getattr(target, name)!r}, and {text!r} is not of its type."
            ) from error


def _like(current: object, text: str) -> object:
    if isinstance(current, bool):
        return _BOOLEANS[text.lower()]
    if isinstance(current, str):
        return text
    is_whole = isinstance(current, int) and (current != 0 or text.isdigit())  # A 0 may be a count or a rate.
    return int(text) if is_whole else float(text)
