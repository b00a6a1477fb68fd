"""From HTML to the text that a browser shows of it."""

import html
import re
from dataclasses import dataclass
from functools import cached_property
from html.entities import html5
from html.parser import HTMLParser
from string import ascii_lowercase

_ENTITY = re.compile(r"&(?:#[0-9]{1,7}|#[xX][0-9a-fA-F]{1,6}|([A-Za-z][A-Za-z0-9]*));")
_BLOCKS = (
    "address article aside blockquote br caption center dd details div dl dt fieldset figcaption figure footer h1 h2 "
    "h3 h4 h5 h6 header hr legend li main nav ol p pre section summary table tr ul"
).split()
# What stands before and after an element's text. A power or an index keeps a sign, or 10² would be 102.
_SIGNS = {"sup": ("^(", ")"), "sub": ("_(", ")"), "td": (" ", " "), "th": (" ", " "), "img": ("[image]", "")}
_SIGNS |= {"q": ('"', '"')} | dict.fromkeys(_BLOCKS, ("\n", "\n"))
_UNSEEN = ("style", "script", "title", "template", "xml")  # Text that is pasted from Word brings the last.
_LIST_STYLE = re.compile(r"list-style(?:-type)?\s*:[^;]*?\b((?:lower|upper)-(?:alpha|latin|roman)|decimal|none)")
_LIST_TYPES = {"decimal": "1", "none": "", "lower-roman": "i", "upper-roman": "I"}
_LIST_TYPES |= {"lower-alpha": "a", "lower-latin": "a", "upper-alpha": "A", "upper-latin": "A"}
_ROMAN = {"m": 1000, "cm": 900, "d": 500, "cd": 400, "c": 100, "xc": 90, "l": 50, "xl": 40}
_ROMAN |= {"x": 10, "ix": 9, "v": 5, "iv": 4, "i": 1}


def first_entity(text: str) -> str | None:
    """Find an entity such as &quot; in a text."""
    return next((found[0] for found in _ENTITY.finditer(text) if _character(found) != found[0]), None)


def without_entities(text: str) -> str:
    """Write each entity as its character. `html.unescape` alone would also take the "&not" of "R&notes" for one."""
    return _ENTITY.sub(_character, text)


def _character(entity: re.Match[str]) -> str:
    return html5.get(f"{entity[1]};", entity[0]) if entity[1] else html.unescape(entity[0])


def text_of_html(source: str) -> str:
    """Give the text with a line for each paragraph, heading, table row and list item, and with a list's numerals."""
    page = _Page()
    page.feed(source)
    page.close()
    lines, numerals = [], ""
    for piece in page.pieces:  # A numeral waits for its item's first words, which may be in a paragraph of their own.
        if isinstance(piece, _Item):
            numerals += piece.numeral()
        elif piece.strip():
            lines += [numerals, piece]
            numerals = ""
        else:
            lines.append(piece)
    return "\n".join(filter(None, (" ".join(line.split()) for line in "".join([*lines, numerals]).split("\n"))))


@dataclass
class _List:
    kind: str  # As in the attribute `type`, or empty for bullets.
    start: int | None
    step: int
    values: list[int | None]  # For each item, the number that it states.

    @cached_property
    def numbers(self) -> list[int]:
        following = self.start if self.start is not None else 1 if self.step > 0 else len(self.values)
        numbers = []
        for value in self.values:
            numbers.append(following if value is None else value)
            following = numbers[-1] + self.step
        return numbers


@dataclass(frozen=True)
class _Item:
    within: _List
    place: int
    kind: str

    def numeral(self) -> str:
        """Write what stands before the item, once its whole list is known."""
        if not self.kind:
            return ""
        number, text = self.within.numbers[self.place], ""
        if self.kind in ("a", "A"):
            while number > 0:
                number, letter = divmod(number - 1, len(ascii_lowercase))
                text = ascii_lowercase[letter] + text
        elif self.kind in ("i", "I") and 0 < number < 4000:
            for letters, worth in _ROMAN.items():
                count, number = divmod(number, worth)
                text += letters * count
        return f"{(text.upper() if self.kind.isupper() else text) or number}. "


class _Page(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.pieces: list[str | _Item] = []
        self.lists: list[_List] = []
        self.unseen: str | None = None  # The open element whose text a browser does not show.
        self.keeps_lines = False

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.unseen = self.unseen or (tag if tag in _UNSEEN else None)
        if self.unseen:
            return
        given = {name: value or "" for name, value in attrs}
        self.pieces.append(_SIGNS.get(tag, ("", ""))[0])
        self.keeps_lines |= tag == "pre"
        if tag in ("ol", "ul"):
            kind, step = _kind(given, "1" if tag == "ol" else ""), -1 if "reversed" in given else 1
            self.lists.append(_List(kind, _whole_number(given.get("start", "")), step, []))
        elif tag == "li" and self.lists:
            within = self.lists[-1]
            self.pieces.append(_Item(within, len(within.values), _kind(given, within.kind)))
            within.values.append(_whole_number(given.get("value", "")))

    def handle_endtag(self, tag: str) -> None:
        if self.unseen:
            self.unseen = None if tag == self.unseen else self.unseen
            return
        self.pieces.append(_SIGNS.get(tag, ("", ""))[1])
        self.keeps_lines &= tag != "pre"
        if tag in ("ol", "ul") and self.lists:
            self.lists.pop()

    def handle_data(self, data: str) -> None:
        if not self.unseen:
            self.pieces.append(data if self.keeps_lines else data.replace("\n", " "))


def _kind(attributes: dict[str, str], usual: str) -> str:
    """Find how a list or an item is numbered. A style overrides the attribute."""
    if style := _LIST_STYLE.search(attributes.get("style", "").lower()):
        return _LIST_TYPES[style[1]]
    return kind if (kind := attributes.get("type", "")) in ("1", "a", "A", "i", "I") else usual


def _whole_number(text: str) -> int | None:
    return int(text) if re.fullmatch(r"\s*-?[0-9]{1,9}\s*", text) else None
