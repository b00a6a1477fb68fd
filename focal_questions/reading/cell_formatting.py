"""A workbook's cell as the text that Excel shows: 0.5 may be "50%", "1/2" or "12:00"."""

import re
from datetime import datetime
from typing import Any

from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.styles.numbers import BUILTIN_FORMATS
from openpyxl.utils.datetime import MAC_EPOCH, from_excel, to_excel
from openpyxl.utils.escape import unescape

from .number_formats import NumberFormats

# Excel shows these dates in the order of whoever opens the file, so the file does not say what its author saw.
_LOCAL_DATES = (BUILTIN_FORMATS[14], BUILTIN_FORMATS[22])
_ACCOUNTING = r'_("$"* #,##0.00_);_("$"* \(#,##0.00\);_("$"* "-"??_);_(@_)'  # openpyxl's copy lacks the semicolons.
_SCRIPTS = {
    "superscript": ("^", dict(zip("0123456789+-\u2212=()ni ", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁼⁽⁾ⁿⁱ ", strict=True))),
    "subscript": ("_", dict(zip("0123456789+-\u2212=() ", "₀₁₂₃₄₅₆₇₈₉₊₋₋₌₍₎ ", strict=True))),
}
_SAME_ON_THE_LINE = re.compile(r"st|nd|rd|th|TM|\W*")


class CellFormatter:
    """Writes the values of one workbook, whose dates count from `epoch`."""

    def __init__(self, epoch: datetime) -> None:
        self.epoch, self.formats = epoch, NumberFormats(counts_from_1904=epoch == MAC_EPOCH)

    def text(self, value: Any, form: str) -> str:
        """Write a value under a number format. A date or a time is its number of days."""
        if isinstance(value, str | CellRichText):
            text = value if isinstance(value, str) else "".join(map(_run, value))
            return re.sub(r"\r+\n?", "\n", unescape(text)).strip()
        if isinstance(value, bool):
            return str(value)
        number = value if isinstance(value, int | float) else to_excel(value, self.epoch)
        try:
            # A format may hide a value, as `;;;` hides an answer key.
            return self._formatted(number, form) or f"{number:.15g}"
        except (ValueError, ArithmeticError, LookupError) as error:
            raise ValueError(f"has a format, {form!r:.60}, that cannot show {value}. Give it another") from error

    def _formatted(self, number: float, form: str) -> str:
        if form.lower() in ("general", "@"):  # Excel drops digits to fit the column, which is no choice of the author.
            return f"{number:.15g}"
        if form in _LOCAL_DATES:
            return str(from_excel(number, self.epoch)).removesuffix(" 00:00:00")
        return self.formats.text(number, _ACCOUNTING if form == BUILTIN_FORMATS[44] else form)


def _run(run: str | TextBlock) -> str:
    """Write a piece of a text that has a font of its own. Without its height, 10² would be 102."""
    text = str(run)
    if isinstance(run, str) or run.font.vertAlign not in _SCRIPTS:
        return text
    sign, characters = _SCRIPTS[run.font.vertAlign]
    if set(text) <= characters.keys():
        return "".join(characters[character] for character in text)
    if _SAME_ON_THE_LINE.fullmatch(words := text.strip()):
        return text
    return text.replace(words, sign + (words if len(words) == 1 else f"({words})"))
