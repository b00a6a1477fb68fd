"""Reads the options that are no sentences: lists, orders, tables and numbers."""

from collections.abc import Sequence
from dataclasses import replace

from ..formulas import Formula
from ..meaning.scope import UnreadError
from .phrases import RULES
from .scenario import Bounds, Item, Items, Scenario, every, linked, negated
from .symbols import Symbol, Symbols, lows_of


def ended(symbols: Sequence[Symbol], scenario: Scenario) -> Symbols:
    return (*(symbol for symbol in symbols if symbol.low != "."), Symbol(".", scenario=scenario))


def items_of(symbols: Sequence[Symbol], scenario: Scenario) -> Items:
    """Read a list such as "A, B and C", "days 1, 3" or "A only"."""
    symbols = [symbol for symbol in symbols if symbol.low not in (".", "only", "both")]
    if lows_of(symbols) == ["no"]:
        return ()
    items, start = [], 0
    for end in range(len(symbols) + 1):
        if end < len(symbols) and symbols[end].low not in (",", "and", "—"):
            continue
        if part := symbols[start:end]:
            noun = [symbols[0]] * (symbols[0].low == "#set" and start > 0 and part[0].low == "#number")
            found = {phrase.named for phrase in RULES.parse("bare", ended([*noun, *part], scenario))}
            if len(found) != 1 or len(named := found.pop()) != 1:
                raise UnreadError
            items += named
        start = end + 1
    if not items:
        raise UnreadError
    return tuple(items)


def with_and(symbols: Symbols) -> Symbols:
    """Write the list "A, B, C" as "A, B and C"."""
    lows = lows_of(symbols)
    if "," not in lows or {"and", "or", "nor"} & set(lows):
        return symbols
    last = len(lows) - 1 - lows[::-1].index(",")
    return (*symbols[:last], replace(symbols[last], low="and"), *symbols[last + 1 :])


def number_in(symbols: Symbols) -> int:
    lows = [symbol.low for symbol in symbols if symbol.low not in ("exactly", "#set")]
    if lows not in (["#number", "."], ["no", "."]):
        raise UnreadError
    return next((symbol.value for symbol in symbols if symbol.low == "#number"), 0)


def bounds_in(symbols: Symbols) -> Bounds:
    """Read "three", or "more than three"."""
    found = RULES.parse("bounds", symbols[:-1])
    return found[0] if found else (number_in(symbols),) * 2


def in_order(items: Items, places: Items) -> Formula:
    if len(items) != len(places) or any(item.group is places[0].group for item in items):
        raise UnreadError
    return every(map(linked, items, places))


def table(symbols: Symbols, scenario: Scenario, *, is_partial: bool) -> Formula:
    """Read "Monday: A, B; Tuesday: C". A full table also says that nothing else is under its headings."""
    colons = [i for i, symbol in enumerate(symbols) if symbol.low == ":"]
    starts = [
        i
        - 1
        - (
            i > 1
            and "#set" in (symbols[i - 2].low, symbols[i - 1].low)
            and "#item" not in (symbols[i - 2].low, symbols[i - 1].low)
            and symbols[i - 2].low not in ",;"
        )
        for i in colons
    ]
    if starts[0]:
        raise UnreadError
    rows: dict[Item, Items] = {}
    for start, colon, end in zip(starts, colons, [*starts[1:], len(symbols)], strict=True):
        (heading,), cells = (
            items_of(symbols[start:colon], scenario),
            [it for it in symbols[colon + 1 : end] if it.low != ";"],
        )
        rows[heading] = items_of(cells, scenario)
    if any(cell.group is heading.group for heading, cells in rows.items() for cell in cells):
        raise UnreadError
    groups = {cell.group for cells in rows.values() for cell in cells}
    is_full = not is_partial and len(groups) == 1 and set(rows) == set(next(iter(rows)).group.items)
    others = [
        (heading, it) for heading, cells in rows.items() for group in groups for it in group.items if it not in cells
    ]
    return every(
        [
            *(linked(heading, cell) for heading, cells in rows.items() for cell in cells),
            *(negated(linked(*pair)) for pair in others if is_full),
        ]
    )
