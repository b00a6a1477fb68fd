"""From an option's walks to rows of numbers, and from the rows that the model used back to sentences."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence

from ..base.inputs import STEP_COLUMNS
from ..graphs.walks import ROOT, SUBJECT, Span, Walks

Row = tuple[int, ...]
_SENTENCE = slice(STEP_COLUMNS.index("sentence_start"), STEP_COLUMNS.index("sentence_end") + 1)
_SOURCE, _TARGET = STEP_COLUMNS.index("source"), STEP_COLUMNS.index("target")
_MOST_TRIES = 10_000


def walk_features(walks: Walks | None, tokens_of: Callable[[Span], tuple[int, int]]) -> tuple[list[Row], list[Row]]:
    """Give an option's `chain_steps` and `chain_claims`. Its vertices are numbered below its row count plus 2."""
    if walks is None or (claim := walks.claim) is None:
        return [], []

    def tokens(span: Span | None) -> tuple[int, int]:
        return tokens_of(span) if span else (0, 0)

    ids: dict[Hashable, int] = {ROOT: ROOT, SUBJECT: SUBJECT}
    for step in walks.steps:
        ids.setdefault(step.target, len(ids))
    rows: list[Row] = []
    for step in walks.steps:
        sentence = step.sentence[1:] if step.sentence and step.sentence.part == 0 else (-1, -1)
        rest = (int(step.negated), step.quantifier, step.form, step.likeness, *tokens(step.word), *sentence)
        first = len(rows)
        rows += [(first, ids[source], ids[step.target], step.kind, int(sign), *rest) for source, sign in step.sources]
    ends = (ids.get(claim.object, -1), ids.get(claim.vertex, -1))
    symbols = (int(claim.negated), claim.quantifier, claim.form, int(claim.is_verdict))
    return rows, [(*ends, *symbols, *tokens(claim.word), *tokens(claim.subject_word))]


def walk_spans(steps: Sequence[Sequence[int]], order: Sequence[int]) -> list[list[int]]:
    """List the passage's sentences on a walk, each once, in the order in which the walk first needs them."""
    used = sorted((place, *row[_SENTENCE]) for place, row in zip(order, steps, strict=True) if place > 0)
    return [list(span) for span in dict.fromkeys((start, end) for _, start, end in used if start >= 0)]


def has_longer_walk(steps: Sequence[Row], claims: Sequence[Row], limit: int) -> bool:
    """Say whether a walk to an option's claim can take more than `limit` steps without coming to a vertex twice.

    The search is exponential at worst, so steps that are too tangled to rule one out count as having one.
    """
    sources = defaultdict(set)
    for row in steps:
        sources[row[_TARGET]].add(row[_SOURCE])
    if len(sources) <= limit:
        return False
    paths: list[Row] = [(end,) for claim in claims for end in claim[:2] if end in sources]  # They grow backwards.
    for _ in range(_MOST_TRIES):
        if not paths:
            return False
        path = paths.pop()
        if path[-1] not in (ROOT, SUBJECT):
            paths += [(*path, source) for source in sorted(sources[path[-1]]) if source not in path]
        elif len(path) - 1 > limit:
            return True
    return True
