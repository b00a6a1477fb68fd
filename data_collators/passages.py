"""Questions that share a passage. A model that has trained on one of them has seen most of the others."""

import logging
import random
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from itertools import chain, combinations

from modeling_focal.processing.question import Question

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
    seen, contexts = set(map(passage_key, others)), list(dict.fromkeys(question.context for question in questions))
    holders, sizes, edited = defaultdict(list), {}, set[str]()
    for context in contexts:
        sizes[context] = len(triples := _word_triples(context))
        for triple in triples:
            holders[triple].append(context)
    for triples in map(_word_triples, dict.fromkeys(other.context for other in others)):
        found = (holders.get(triple, ()) for triple in triples)
        counts = Counter(chain.from_iterable(group for group in found if len(group) <= _STOCK_PHRASE))
        edited.update(context for context, count in counts.items() if 2 * count >= max(sizes[context], len(triples)))
    return [question for question in questions if question.context in edited or passage_key(question) in seen]


def warn_of_shared_passages(splits: Mapping[str, Sequence[Question]]) -> None:
    """Warn of each two splits that have a passage in common."""
    for first, second in combinations([split for split in ("train", "validation", "test") if split in splits], 2):
        if shared := sharing_a_passage(splits[second], splits[first]):
            logger.warning(
                "%d of the %d %s questions have a passage that is also in the %s set, the first with id %r. "
                "`focal-reasoner data FILE --against OTHER_FILE` lists them.",
                *(len(shared), len(splits[second]), second, first.replace("train", "training"), shared[0].id),
            )


def _word_triples(text: str) -> set[tuple[str, ...]]:
    """Collect a text's runs of three words.

    There are none for a short text, where a few words are the whole difference.
    """
    words = re.findall(r"\w+", text.casefold())
    return set(zip(words, words[1:], words[2:], strict=False)) if len(words) >= _FEWEST_WORDS else set()


def split_by_passage(
    questions: Sequence[Question], fraction: float, seed: int
) -> tuple[list[Question], list[Question]]:
    """Split into the questions to train on, and about `fraction` of them to hold out. Both keep their order."""
    if not 0 < fraction < 1:
        raise ValueError(f"--validation_fraction is {fraction}. Use a share between 0 and 1, such as 0.1.")
    rows = defaultdict(list)
    for row, question in enumerate(questions):
        rows[passage_key(question)].append(row)
    if len(rows) < 2:
        raise ValueError("All questions have one passage, so --validation_fraction cannot split them by passage.")
    held_out: set[int] = set()
    for passage in random.Random(seed).sample(sorted(rows), len(rows) - 1):
        if len(held_out) >= max(round(fraction * len(questions)), 1):
            break
        held_out.update(rows[passage])
    return [q for row, q in enumerate(questions) if row not in held_out], [questions[row] for row in sorted(held_out)]
