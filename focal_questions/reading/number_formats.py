"""Excel's number formats. The ssf package writes them, and this module corrects it where it differs from Excel.

It overrides ssf's writer of a format's digits, as that is in ssf 0.2.2.
"""

import re
from decimal import ROUND_HALF_UP, Context, Decimal
from typing import Any

from ssf import SSF

_DIGITS = 15  # Excel keeps so many, and rounds them as a decimal: 1.005 is a half, though its float is not.
_EXACT = Context(prec=1000, rounding=ROUND_HALF_UP)
_DECIMALS = re.compile(r"(?:[#0?,]*[#0?])?(?:\.([#0?]*))?")
_SCIENTIFIC = re.compile(r"([#0?]*)\.?([#0?]*)E[-+][#0?]+")
_LITERAL = r'"[^"]*"|[\\_*].|\[[^]]*\]'
_GENERAL = re.compile(rf"({_LITERAL})|(?i:general)")
_DOT = re.compile(rf"({_LITERAL}|\.0)|\.")  # Only before a zero does it open the decimals of seconds.
_SECTION = re.compile(rf"(?:{_LITERAL}|[^;])+")
_CONDITION = re.compile(r"\[[<>=]")
_GAP_AFTER_A_SIGN = re.compile(r"^([-(]) (?=\d+/\d)")  # Where a fraction's whole part would stand.


class NumberFormats(SSF):
    """Writes numbers under Excel's formats, in English on every machine."""

    def __init__(self, *, counts_from_1904: bool) -> None:
        # Its locales do not load under a current Babel.
        super().__init__(date1904=counts_from_1904, locale_support=False, errors="raise")

    def text(self, number: float, form: str) -> str:
        """Write a number under a format, without the spaces that align it in its column."""
        sections = [section for section in form.split(";") if section != "@"]
        if number < 0 and len(sections) == 1 and not _CONDITION.search(form):
            size = self.text(-number, form)  # ssf loses the sign of a fraction whose whole part is 0.
            return size if size in ("", self.text(0, form)) else f"-{size}"
        form = _GENERAL.sub(lambda found: found[1] or f'"{abs(number):.15g}"', form)  # ssf drops the words beside it.
        form = _SECTION.sub(lambda found: self._with_literal_dots(found[0]), form)
        return _GAP_AFTER_A_SIGN.sub(r"\1", " ".join(self.format(form, number).split()))

    def _with_literal_dots(self, section: str) -> str:
        """Escape the dots of a date, such as dd.mm.yyyy, which ssf takes for decimal points."""
        return _DOT.sub(lambda found: found[1] or "\\.", section) if self.fmt_is_date(section) else section

    def _write_num(self, kind: str, digits: str, number: float) -> Any:
        """Write a number under the placeholders of a format, such as #,##0.00, once percent has scaled it."""
        digits = digits.replace("#/", "?/")  # ssf fails on a numerator of 0 that has no place.
        if ":" in digits and -1 < number < 0:  # The same fraction, in a section that a condition chose.
            return "-" + super()._write_num(kind, digits, -number).lstrip(" ")
        decimal = Decimal(number if isinstance(number, int) else f"{number:.{_DIGITS}g}")
        if scientific := _SCIENTIFIC.fullmatch(digits):
            # With several places before the point, the exponent is a multiple of their count.
            kept = 1 + decimal.adjusted() % max(len(scientific[1]), 1) + len(scientific[2])
            return super()._write_num(kind, digits, float(Context(kept, ROUND_HALF_UP).plus(decimal)))
        if isinstance(number, int) or not (plain := _DECIMALS.fullmatch(digits)):
            return super()._write_num(kind, digits, number)
        places = plain[1] or ""
        rounded = decimal.quantize(Decimal(10) ** -len(places), context=_EXACT)
        # ssf multiplies by ten for each place, so it gets none beyond the number's own, where a float has only noise.
        spare = places[max(len(f"{rounded:f}".partition(".")[2].rstrip("0")), 1) :]
        own = int(rounded) if rounded == int(rounded) else float(rounded)
        written = super()._write_num(kind, digits.removesuffix(spare), own)
        return written + spare.replace("#", "").replace("?", " ")
