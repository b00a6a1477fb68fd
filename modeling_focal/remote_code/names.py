"""The names of the files in a checkpoint's code, and of the modules that transformers loads from them."""

from transformers.utils import TRANSFORMERS_DYNAMIC_MODULE_NAME

# An entry is the file that the Auto classes are sent to. It imports all of the code that they need.
ENTRY_PREFIX = "auto"
EXTENSION_PREFIX = "extension_"  # Of the entries and the copies, where some code is from outside this package.
CARD_MODULE = "auto_card"  # It holds the model's card as text.


def is_from_a_checkpoint(cls: type) -> bool:
    """Say whether transformers loaded a class from the files of a checkpoint."""
    return cls.__module__.startswith(f"{TRANSFORMERS_DYNAMIC_MODULE_NAME}.")
