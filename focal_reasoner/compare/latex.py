"""Tables as LaTeX that needs no package."""

from collections.abc import Sequence

from .tables import Figures, Table

_ESCAPES = str.maketrans(
    {
        **{mark: f"\\{mark}" for mark in "&%$#_{}"},
        # After a row's end, `[` and `*` would be read as its arguments. The others join their neighbours in ligatures.
        **{mark: f"{{{mark}}}" for mark in "[]*"},
        **{mark: f"{mark}{{}}" for mark in "-'!?"},
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "`": r"\textasciigrave{}",
        '"': r"\texttt{\char34}",
        "±": r"$\pm$",
    }
)


def latex(tables: Sequence[Table]) -> str:
    """Write each table as a float, with its note as the caption."""
    return "\n".join(map(_table, tables))


def _table(table: Table) -> str:
    header, *rows = (" & ".join(map(_as_text, row)) + r" \\" for row in (table.header, *table.rows))
    lines = [
        r"\begin{table*}",
        r"\centering\small",
        rf"\begin{{tabular}}{{l{'r' * (len(table.header) - 1)}}}",
        *[r"\hline", header, r"\hline", *rows, r"\hline"],
        r"\end{tabular}",
        rf"\caption{{{_as_text(table.note)}}}",
        r"\end{table*}",
    ]
    return "".join(f"{line}\n" for line in lines)


def _as_text(cell: object) -> str:
    """Write any value as one line of LaTeX that shows as it is."""
    text = "".join(filter(str.isprintable, " ".join(str(cell).split()))).translate(_ESCAPES)
    return text.replace("-{}", "$-$") if isinstance(cell, Figures) else text
