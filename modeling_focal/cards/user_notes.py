"""Replacing a generated model card without losing what its user has written into it.

A card ends with a comment that holds a checksum of each generated line and setting, so whatever else it has is the
user's.
"""

import json
import re
import zlib
from collections import defaultdict
from difflib import SequenceMatcher
from itertools import count
from pathlib import Path
from typing import Any

import yaml
from transformers.utils import logging

from .card import GENERATED_COMMENT

logger = logging.get_logger(f"transformers.{__name__}")

TRAINER_COMMENT = "This model card has been generated automatically according to the information the Trainer had"
_SUMS = re.compile(r"^<!-- Generated parts: ([0-9a-f ]*) -->\n?", re.MULTILINE)
_FRONT_MATTER = re.compile(r"\s*---\n(.*?)\n---\n", re.DOTALL)
_SNIPPET = 'pipe = pipeline("multiple-choice", '  # Publishing rewrites the rest of this line.


def card_files(path: Path, card: str) -> dict[Path, bytes]:
    """Give the files to write, in order, for a generated card to be at `path`.

    The notes in an earlier card move into it. There is nothing to write where the user has a README of their own.
    """
    old, files = path.read_bytes() if path.exists() else b"", {}
    if not is_generated(old):
        logger.warning(f"{path} is not a generated card, so it stays as it is.")
        return {}
    try:
        own_settings, notes = _users_parts(old.decode("utf-8-sig").replace("\r\n", "\n")) if old.strip() else ({}, {})
    except (ValueError, yaml.YAMLError):
        own_settings, notes = {}, {}
        aside = next(each for n in count(1) if not (each := path.with_name(f"README.{n}.md")).exists())
        files[aside] = old
        logger.warning(f"Notes cannot be told from the generated text in {path}, so all of it is kept as {aside}.")
    return files | {path: with_user_notes(card, own_settings, notes).encode()}


def with_user_notes(
    card: str, own_settings: dict[str, Any] | None = None, notes: dict[str, list[str]] | None = None
) -> str:
    """End a generated card with the checksums of its parts, and put in a user's settings and notes."""
    settings, lines = _parts(_SUMS.sub("", card))
    sums = " ".join(map(_checksum, [*settings.items(), *lines]))
    front = yaml.safe_dump(settings | (own_settings or {}), sort_keys=False, allow_unicode=True)
    body = "\n".join(_with_notes(lines, notes or {}))
    return f"---\n{front}---\n{body}\n\n<!-- Generated parts: {sums} -->\n"


def is_generated(readme: bytes) -> bool:
    """Say whether a README is empty, or a card that this library or Trainer wrote."""
    return not readme.strip() or GENERATED_COMMENT.encode() in readme or TRAINER_COMMENT.encode() in readme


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
