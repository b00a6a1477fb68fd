"""Writing a checkpoint's code: the modules that an object needs, and an entry that imports them."""

import re
from collections.abc import Sequence
from pathlib import Path

from .extensions import import_of, is_outside, outside_sources
from .flattening import PACKAGE, flat_name, flat_sources, is_a_module
from .names import ENTRY_PREFIX, EXTENSION_PREFIX

_RELATIVE_IMPORT = re.compile(r"(?m)^\s*from \.(\w+) import")


def write_code(needed: Sequence[type | str], part: str, folder: Path, other_entries: Sequence[str]) -> str:
    """Write an object's `needed_code` into a folder, and give the name of its entry, which imports `other_entries`."""
    classes = list(dict.fromkeys(each for each in needed if isinstance(each, type)))
    outside, imports = outside_sources(classes), [f"from .{name} import __doc__ as _" for name in other_entries]
    entry = f"{EXTENSION_PREFIX if outside else ENTRY_PREFIX}_{part}"
    # transformers fetches only the modules that an entry imports at once.
    on_demand = [f"from .{flat_name(each)} import __doc__ as _" for each in needed if isinstance(each, str)]
    if outside:  # The installed package serves an extension, if it is there.
        imports += ["try:", f"    import {PACKAGE}", "except ImportError:", "    from .exports import __doc__ as _"]
        imports += [f"    {line}" for line in on_demand] + list(map(import_of, classes))
    else:
        own = [cls for cls in classes if not is_outside(cls)]
        imports += on_demand + [f"from .{flat_name(cls.__module__)} import {cls.__name__}" for cls in own]
    sources = outside | {entry: "\n".join(['"""What the Auto classes load."""', "", *imports, ""])}
    sources |= flat_sources(filter(is_a_module, _RELATIVE_IMPORT.findall("\n".join(sources.values()))))
    for name, source in sources.items():
        path, content = folder / f"{name}.py", source.encode()
        # The config, the model and the processor share most files, and writing one over waits for the disk.
        if path.exists() and path.read_bytes() == content:
            path.touch()  # An upload takes only the files whose time has changed.
        else:
            path.write_bytes(content)
    return entry
