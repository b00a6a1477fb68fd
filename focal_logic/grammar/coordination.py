"""The rules that join phrases or clauses with "and", "or" and "nor"."""

from collections.abc import Callable
from typing import Any

from .engine import ENGLISH, Grammar
from .trees import Joined


def coordinate(
    symbol: str,
    item: str,
    accepts: Callable[[tuple[Any, ...]], bool] = lambda parts: True,
    *,
    grammar: Grammar = ENGLISH,
    build: Callable[[Any, tuple[Any, ...]], Any] = Joined,
    between: str = "",
    cost: float = 0,
) -> None:
    """Make `symbol` one `item`, or several under one conjunction. A mixture of "and" and "or" is ambiguous.

    The pattern `between` has to match after each item but the last.
    """

    def joining(conjunction: str) -> Callable[..., Any]:
        def join(*found: Any) -> Any:
            parts = tuple(part for each in found for part in (each if isinstance(each, tuple) else [each]))
            return build(conjunction, parts) if accepts(parts) else None

        return join

    one, last = f"<{item}> {between}", f"<{item}>"
    grammar.rule(symbol, last)
    for link in ("and", "or", "nor"):
        grammar.rule(f"{symbol}_{link}", f"[,] {link} {last}", lambda last: (last,))
        grammar.rule(f"{symbol}_{link}", f"(,|[,] {link}) {one} <{symbol}_{link}>", lambda one, rest: (one, *rest))
    for pattern, conjunction in {
        f"{one} <{symbol}_and>": "and",
        f"both {one} and {last}": "both",
        f"not only {one} [,] but [also] {last}": "both",
        f"{one} <{symbol}_or>": "or",
        f"either {one} <{symbol}_or>": "either",
        f"neither {one} <{symbol}_nor>": "neither",
        f"[either] {one} (,|[,] or) {last} [,] or both": "any",
        f"[either] {one} [,] or {last} [,] but not both": "one",
    }.items():
        grammar.rule(symbol, pattern, joining(conjunction), cost=cost)
