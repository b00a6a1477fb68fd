"""Explanations as one page that needs no network."""

import base64
import hashlib
import json
import os
import re
from dataclasses import dataclass, field
from importlib.resources import files
from pathlib import Path
from string import Template
from typing import Any

from focal_hub.writing import write_text

_SCRIPTS = ("text", "answer", "evidence", "graph", "page")
_TITLE = b"<title>Explained answers</title>"


def title_of(model: Any) -> str:
    """Name a model for a reader: by its architecture or, if it answers untrained, by its backbone."""
    # An export has no head to look at, but only a config that was saved with weights names their class.
    is_untrained = model.config.option_encoding == "listed" and not (
        model.head.score.weight.any() if hasattr(model, "head") else model.config.architectures
    )
    return (model.config.base_model or "A language model") if is_untrained else model.config.title


def require_our_page(path: Path) -> None:
    """Refuse to replace a file that is not a page of explanations."""
    if path.exists() and (page := path.read_bytes()).strip() and _TITLE not in page:
        raise FileExistsError(f"{path} is not a page that this command wrote. Choose another --output, or delete it.")


@dataclass(frozen=True)
class Explanations:
    """The explanations of some questions. `records` has a dict per question, in order."""

    title: str
    records: list[dict[str, Any]] = field(repr=False)

    def to_html(self) -> str:
        """Write the page, as one text."""
        # The script builds the page from text nodes. Without a "<", no text can end the element that holds the data.
        data = json.dumps({"title": self.title, "records": self.records}, separators=(",", ":"), default=str)
        data, static = data.replace("<", "\\u003c"), files(__package__).joinpath("static")
        page, style = (static.joinpath(f"page.{kind}").read_text("utf-8") for kind in ("html", "css"))
        script = "".join(static.joinpath(f"{name}.js").read_text("utf-8") for name in _SCRIPTS)
        digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
        return Template(page).substitute(style=style, script=script, digest=digest, data=data)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the page."""
        write_text(Path(path), self.to_html())

    def to_frame(self) -> str:
        """Put the page in a frame, which keeps its style and script apart from the host's.

        The page posts its height to the host, which may fit the frame to it, as the app does.
        """
        # Braces and dollars too, because hosts read those as templates or as mathematics.
        page = re.sub(r"[&<>\"'`${}\\]", lambda mark: f"&#{ord(mark[0])};", self.to_html())
        style = "width:100%;height:900px;border:0"
        return f'<iframe title="Explanation" sandbox="allow-scripts" style="{style}" srcdoc="{page}"></iframe>'

    _repr_html_ = to_frame  # What a notebook shows.
