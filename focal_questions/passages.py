"""Questions that share a passage. A model that has trained on one of them has seen most of the others."""

import logging
import random
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, combinations

from .question import Question

logger = logging.getLogger(__name__)

_FEWEST_WORDS = 30
_STOCK_PHRASE = 10  # Words that more passages have in common say nothing, and would make the work quadratic.


def passage_key(question: Question) -> str:
    """Give a key for the passage, whatever its case, spaces and punctuation.

    A question without one stands for itself.
    """
    text = question.context or " ".join([question.question, *sorted(question.options)])
    return re.sub(r"\W+", "", unicodedata.normalize("NFKC", text).casefold()) or text


def sharing_a_passage(questions: Sequence[Question], others: Sequence[Question]) -> list[Question]:
    """Find the questions whose passage is among the others', or is one of those with a few words changed."""
    seen, edited = set(map(passage_key, others)), {context for context, _ in _edited_pairs(questions, others)}
    return [question for question in questions if question.context in edited or passage_key(question) in seen]


def _edited_pairs(questions: Sequence[Question], others: Sequence[Question]) -> Iterator[tuple[str, str]]:
    """Pair each of the questions' passages with those of the others that have half their word triples in common.

    A quarter of the triples must be in common even without the stock phrases.
    """
    own = {context: _word_triples(context) for context in dict.fromkeys(question.context for question in questions)}
    holders = defaultdict(list)
    for context, triples in own.items():
        for triple in triples:
            holders[triple].append(context)
    for other in dict.fromkeys(question.context for question in others):
        triples = _word_triples(other)
        found = (holders.get(triple, ()) for triple in triples)
        counts = Counter(chain.from_iterable(group for group in found if len(group) <= _STOCK_PHRASE))
        for context, count in counts.items():
            size = max(len(own[context]), len(triples))
            if 4 * count >= size and 2 * len(own[context] & triples) >= size:
                yield context, other


def warn_of_shared_passages(splits: Mapping[str, Sequence[Question]]) -> None:
    """Warn of each two splits that have a passage in common."""
    for first, second in combinations([split for split in ("train", "validation", "test") if split in splits], 2):
        where = f"the {first.replace('train', 'training')} set"
        warn_of_overlap(splits[second], splits[first], f"{second} questions", where)


def warn_of_overlap(questions: Sequence[Question], others: Sequence[Question], name: str, others_name: str) -> None:
    """Warn if some of the questions have a passage that is among the others'."""
    if shared := sharing_a_passage(questions, others):
        logger.warning(
            "%d of the %d %s have a passage that is also in %s, the first with id %r. "
            "`focal-reasoner data FILE --against OTHER_FILE` lists them.",
            *(len(shared), len(questions), name, others_name, shared[0].id),
        )


def _word_triples(text: str) -> set[tuple[str, ...]]:
    """Collect a text's runs of three words.

    There are none for a short text, where a few words are the whole difference.
    """
    words = re.findall(r"\w+", text.casefold())
    return set(zip(words, words[1:], words[2:], strict=False)) if len(words) >= _FEWEST_WORDS else set()


def _versions(questions: Sequence[Question], keys: Sequence[str]) -> dict[str, str]:
    """Map each passage's key to the lowest key among the passages that it is an edited version of, at any remove."""
    key_of = {question.context: key for question, key in zip(questions, keys, strict=True)}
    families = {key: {key} for key in keys}
    for first, second in _edited_pairs(questions, questions):
        small, large = sorted((families[key_of[first]], families[key_of[second]]), key=len)
        if small is not large:
            large |= small
            families.update(dict.fromkeys(small, large))
    lowest: dict[str, str] = {}
    for key in sorted(families):
        if key not in lowest:
            lowest.update(dict.fromkeys(families[key], key))
    return lowest


def _rows_by_passage(questions: Sequence[Question]) -> tuple[dict[str, list[int]], list[str]]:
    """Group the rows by passage, with edited versions together. Also give the keys of all the versions."""
    keys = list(map(passage_key, questions))
    versions, rows = _versions(questions, keys), defaultdict(list)
    for row, key in enumerate(keys):
        rows[versions[key]].append(row)
    return rows, sorted(versions)


def fold_numbers(questions: Sequence[Question], folds: int, seed: int = 42) -> list[int]:
    """Give each question its fold, from 1. The folds are about equal, and a passage's questions are all in one."""
    groups = [rows for _, rows in sorted(_rows_by_passage(questions)[0].items())]
    if not 2 <= folds <= len(groups):
        raise ValueError(
            f"Cannot make {folds} folds of questions on {len(groups)} passages. Use 2 or more, and at most one for "
            "each passage."
        )
    random.Random(seed).shuffle(groups)
    numbers, sizes = [0] * len(questions), dict.fromkeys(range(1, folds + 1), 0)
    for rows in sorted(groups, key=len, reverse=True):  # The small ones come last, to even the folds out.
        fold = min(sizes, key=sizes.__getitem__)
        sizes[fold] += len(rows)
        for row in rows:
            numbers[row] = fold
    return numbers


def split_by_passage(
    questions: Sequence[Question], fraction: float, seed: int
) -> tuple[list[Question], list[Question]]:
    """Split into the questions to train on, and about `fraction` of them to hold out. Both keep their order.

    Passages that differ in a few words stay on one side.
    """
    if not 0 < fraction < 1:
        raise ValueError(f"--validation_fraction is {fraction}. Use a share between 0 and 1, such as 0.1.")
    rows, versions = _rows_by_passage(questions)
    if len(rows) < 2:
        raise ValueError(
            "All questions have one passage, or versions of it, so --validation_fraction cannot split them by passage. "
            "Give a --validation_file."
        )
    # Every version takes part in the draw, so that finding two passages alike leaves the others' order as it is.
    drawn = random.Random(seed).sample(versions, len(versions) - 1)
    held_out: set[int] = set()
    for passage in [key for key in drawn if key in rows][: len(rows) - 1]:
        if len(held_out) >= max(round(fraction * len(questions)), 1):
            break
        held_out.update(rows[passage])
    return [q for row, q in enumerate(questions) if row not in held_out], [questions[row] for row in sorted(held_out)]
