"""Replacing a generated model card without losing what its user has written into it.

A card ends with a comment that holds a checksum of each generated line and setting, so whatever else it has is the
user's.
"""

import json
import logging
import re
import zlib
from collections import defaultdict
from difflib import SequenceMatcher
from itertools import count
from pathlib import Path
from typing import Any

import yaml

from modeling_focal.checkpoints.card import MARK

from .writing import replacing

logger = logging.getLogger(__name__)

_SUMS = re.compile(r"^<!-- Generated parts: ([0-9a-f ]*) -->\n?", re.MULTILINE)
_FRONT_MATTER = re.compile(r"\s*---\n(.*?)\n---\n", re.DOTALL)
_SNIPPET = 'pipe = pipeline("multiple-choice", '  # Publishing rewrites the rest of this line.


def replace_card(path: Path, card: str) -> None:
    """Write a generated card. The notes in an earlier one move into it, and a README of the user's own stays."""
    old = path.read_bytes() if path.exists() else b""
    if old.strip() and MARK.encode() not in old:
        logger.warning("%s is not a generated card, so it stays as it is.", path)
        return
    settings, lines = _parts(_SUMS.sub("", card))
    sums = " ".join(map(_checksum, [*settings.items(), *lines]))
    try:
        own_settings, notes = _users_parts(old.decode("utf-8-sig").replace("\r\n", "\n")) if old.strip() else ({}, {})
    except (ValueError, yaml.YAMLError):
        own_settings, notes = {}, {}
        aside = next(each for n in count(1) if not (each := path.with_name(f"README.{n}.md")).exists())
        with replacing(aside) as draft:
            draft.write_bytes(old)
        logger.warning("Notes cannot be told from the generated text in %s, so all of it is kept as %s.", path, aside)
    front = yaml.safe_dump(settings | own_settings, sort_keys=False, allow_unicode=True)
    body = "\n".join(_with_notes(lines, notes))
    with replacing(path) as draft:
        draft.write_bytes(f"---\n{front}---\n{body}\n\n<!-- Generated parts: {sums} -->\n".encode())


def _parts(card: str) -> tuple[dict[str, Any], list[str]]:
    """Divide a card into the settings of its front matter, and its lines."""
    if not (front := _FRONT_MATTER.match(card)) or not isinstance(settings := yaml.safe_load(front[1]), dict):
        raise ValueError("The card has no front matter.")
    return settings, card[front.end() :].strip("\n").split("\n")


def _checksum(part: Any) -> str:
    part = _SNIPPET if isinstance(part, str) and part.startswith(_SNIPPET) else part
    return f"{zlib.crc32(json.dumps(part, default=str).encode()):08x}"


def _users_parts(card: str) -> tuple[dict[str, Any], dict[str, list[str]]]:
    """Find the settings that the user has added or changed, and their lines by the generated heading above them."""
    if not (listed := _SUMS.search(card)):
        raise ValueError("The card does not list its generated parts.")
    sums, (settings, lines) = listed[1].split(), _parts(_SUMS.sub("", card))
    notes, heading = defaultdict[str, list[str]](list), ""
    for change, _, _, start, end in SequenceMatcher(None, sums, list(map(_checksum, lines)), False).get_opcodes():
        if change == "equal":
            heading = next((line for line in reversed(lines[start:end]) if line.startswith("## ")), heading)
        elif note := "\n".join(lines[start:end]).strip("\n"):
            notes[heading].append(note)
    return {name: value for name, value in settings.items() if _checksum((name, value)) not in sums}, notes


def _with_notes(lines: list[str], notes: dict[str, list[str]]) -> list[str]:
    """Put each note at the end of its section, or of the card if that section is gone."""
    merged, heading, left = [], "", dict(notes)
    for line in lines:
        if line.startswith("## "):
            merged += [each for note in left.pop(heading, []) for each in (note, "")]
            heading = line
        merged.append(line)
    return merged + [each for section in left.values() for note in section for each in ("", note)]
