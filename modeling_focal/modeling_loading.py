"""Loading that never leaves a weight random. transformers itself would log a table and go on."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from safetensors import SafetensorError


def load_whole(load: Callable[..., Any], name: Any, *args: Any, unused: tuple[str, ...] = (), **kwargs: Any) -> Any:
    """Call a `from_pretrained`. Only weights with an `unused` prefix may be missing, unless the caller takes over."""
    wants_report = kwargs.pop("output_loading_info", False)
    with refusing_damage(name):
        model, report = load(name, *args, output_loading_info=True, **kwargs)
    if wants_report:
        return model, report
    if missing := sorted(key for key in report["missing_keys"] if not key.startswith(unused)):
        raise OSError(
            f"{name} has no weights for {missing[0]} and {len(missing) - 1} more, which would be left random. Either "
            "it is incomplete, or the config asks for another model than the one that was saved."
        )
    return model


@contextmanager
def refusing_damage(name: Any) -> Iterator[None]:
    try:
        yield
    except SafetensorError as error:
        raise OSError(f"The weights in {name} are cut short or damaged ({error}). Copy them again.") from error
