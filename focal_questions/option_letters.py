"""The letters before options, as in "A. Paris", and the initials that look like them, as in "A. Smith"."""

import re
from collections.abc import Sequence
from string import ascii_lowercase

# Not the "A." of "A.M.".
_PREFIX = re.compile(r"\(([A-Za-z])\)\s*|([A-Za-z])(?: ?\)|:|\.(?![A-Za-z]\.))\s*")
# What only looks like a prefix: a ratio such as "A:B = 1:2", a drive, or a product such as "(a)(b)".
_FORMULA = re.compile(
    r"(?:[A-Z]:[A-Z]|[a-z]:[a-z])(?:$|\s*[=:<>])|[A-Za-z]:(?:[\\/]|\w+\s*=\s*\w+:\w)"
    r"|\([a-z]\)(?:\((?![ivx]+\))|[*/^=])|\(([A-Z])\)\((?!\1)[A-H]\)"
)
_INITIAL_AND_WORD = re.compile(r"[A-Z]\. ?(?!(?i:yes|no|true|false)\b)[^\W\d_]+")
_PARTICLES = ("de", "der", "den", "van", "von", "da", "di", "du", "la", "le", "and", "&")
_LETTERINGS = (r"\( ?{} ?\)", r"{} ?\)", r"{}[.:]\s")
_SEPARATORS = (r"\n", r"[,;|]", r"\s")


def without_letters(options: Sequence[str]) -> list[str] | None:
    """Take the "A." and "B." off, or give None unless every option opens with its own letter and has more to say."""
    texts = []
    for option, letter in zip(options, ascii_lowercase, strict=False):
        prefix = _PREFIX.match(option)
        is_own = prefix and (prefix[1] or prefix[2]).lower() == letter and not _FORMULA.match(option)
        if not (prefix and is_own) or prefix.end() == len(option):
            return None
        texts.append(option[prefix.end() :])
    return texts if len(texts) == len(options) else None


def are_initials(options: Sequence[str], text: str, *, file_has_letters: bool | None) -> bool:
    """Say whether the letters that open these options belong to names, of people or of species.

    They do if the options would be the same without them, if the question's `text` has such a name, or if they have the
    form of names and the file's other options have no letters. Where there are no others, a "who" decides.
    """
    if not all(openings := [_INITIAL_AND_WORD.match(option) for option in options]):
        return False
    if file_has_letters is None:
        file_has_letters = not re.search(r"(?im)(?:^|[.?!] )who(?:m|se)?\b", text)
    rests = [option[2:].strip() for option in options]
    are_names = all(map(_could_be_a_surname, rests))
    if len(set(rests)) == 1 or (are_names and (len(set(rests)) < len(rests) or not file_has_letters)):
        return True
    text = re.sub(r"\s+".join(map(re.escape, options)), "", text)  # A question may end with a list of its options.
    return any(re.search(rf"\b{re.escape(opening[0])}\b", text) for opening in openings if opening)


def _could_be_a_surname(text: str) -> bool:
    words = text.split()
    return len(words) == 1 or (len(words) <= 4 and all(word[0].isupper() or word in _PARTICLES for word in words))


def split_at_letters(text: str) -> list[str] | None:
    """Split options that are written as one text, such as "a ) 12 , b ) 18", or give None if that is unclear."""
    text = text.strip()
    for lettering in _LETTERINGS:
        if first := re.match(lettering.format("([aA])"), text):
            letters = ascii_lowercase if first[1] == "a" else ascii_lowercase.upper()
            found = (_split(text[first.end() :], rf"{each} *{lettering}", letters[1:]) for each in _SEPARATORS)
            options, is_clear = max(found, key=lambda pair: len(pair[0]))
            return options if is_clear and len(options) > 1 else None
    return None


def _split(rest: str, mark: str, letters: str) -> tuple[list[str], bool]:
    """Cut at each letter's mark in turn. It is not clear where a mark comes twice, or one is skipped."""
    options: list[str] = []
    for number, letter in enumerate(letters):
        option, *later = re.split(mark.format(letter), rest)
        if len(later) != 1:
            return [*options, rest.strip()], not re.search(mark.format(f"[{letters[number : number + 2]}]"), rest)
        options, rest = [*options, option.strip()], later[0]
    return [*options, rest.strip()], True
