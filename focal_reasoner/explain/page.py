"""Explanations as one page that needs no network."""

import base64
import hashlib
import html
import json
import os
import re
from dataclasses import dataclass, field
from importlib.resources import files
from pathlib import Path
from string import Template
from typing import Any

from focal_hub.atomic_writes import write_text

_SCRIPTS = ("text", "reading", "answer", "evidence", "links", "graph", "findings", "print", "page")
_STYLES = ("page", "evidence", "print")


@dataclass(frozen=True)
class Explanations:
    """The explanations of some questions. `records` has a dict per question, in order.

    `title` names the model, and `about` says what it can show. The page opens with both.
    """

    title: str
    records: list[dict[str, Any]] = field(repr=False)
    about: str = ""

    def to_html(self) -> str:
        """Write the page, as one text."""
        # The script builds the page from text nodes. Without a "<", no text can end the element that holds the data.
        data = json.dumps({"title": self.title, "records": self.records}, separators=(",", ":"), default=str)
        data, static = data.replace("<", "\\u003c"), files(__package__).joinpath("static")
        style = "".join(static.joinpath(f"{name}.css").read_text("utf-8") for name in _STYLES)
        script = "".join(static.joinpath(f"{name}.js").read_text("utf-8") for name in _SCRIPTS)
        digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
        page = Template(static.joinpath("page.html").read_text("utf-8"))
        title, about = html.escape(self.title), html.escape(self.about)
        return page.substitute(title=title, about=about, style=style, script=script, digest=digest, data=data)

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
