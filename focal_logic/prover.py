"""The prover's entry points."""

import logging
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import islice
from typing import Protocol, TypeVar

from .answering.conclusions import about_numbered_statements
from .answering.decisions import answer
from .answering.passages import Sentence
from .answering.problems import pose
from .matching.matcher import Matcher
from .puzzles.answering import answer_puzzle, read_puzzle
from .puzzles.symbols import words_of
from .result import OpenError, Result, Span, left_open
from .solving.session import LimitError
from .text.sentences import find_sentences
from .text.tagging import Words, load_tagger
from .text.tokens import Tokens, tokenise

logger = logging.getLogger(__name__)

DEFAULT_MATCHER = "cross-encoder/nli-deberta-v3-small"
MAX_SENTENCES = 300
_BATCH = 32
Answered = TypeVar("Answered")


class Asked(Protocol):
    """Anything that holds a question, such as `data_collators.Question`."""

    @property
    def context(self) -> str: ...
    @property
    def question(self) -> str: ...
    @property
    def options(self) -> Sequence[str]: ...


@dataclass(frozen=True)
class _Split:
    """A question as tokens. Each sentence has its span, if it is in the context, and its last character."""

    passage: list[tuple[Tokens, Span | None, str]]
    question: list[tuple[Tokens, Span | None, str]]
    options: list[Tokens]


def _split(context: str, question: str, options: Sequence[str]) -> _Split | str:
    """Split a question into sentences and tokens, or give the reason why it need not be read."""
    if isinstance(options, str) or not all(isinstance(text, str) for text in (context, question, *options)):
        raise TypeError("Give the context and the question as text, and the options as a list of texts.")
    choices = [tokenise(option) for option in options]
    asking = [(tokenise(question[a:b]), None, question[b - 1]) for a, b in find_sentences(question)]
    spans = find_sentences(context)
    if len(spans) + len(asking) > MAX_SENTENCES:
        return f"The question has more than {MAX_SENTENCES} sentences."
    if not asking and spans and context[spans[-1][1] - 1] == "?":
        asking, spans = [(tokenise(context[slice(*spans[-1])]), None, "?")], spans[:-1]
    passage = [(tokenise(context[a:b]), (a, b), context[b - 1]) for a, b in spans]
    return _Split([s for s in passage if s[0]], [s for s in asking if s[0]], choices)


class Prover:
    """Proves questions, and loads the tagger and the matcher once, when a question first needs them.

    Args:
        matcher: The entailment model that proposes assumptions. None or "none" uses none, and works offline.
        spacy_model: The spaCy pipeline that tags the words.
    """

    def __init__(self, *, matcher: str | None = DEFAULT_MATCHER, spacy_model: str = "en_core_web_sm") -> None:
        self.matcher = None if matcher is None or matcher.lower() == "none" else Matcher(matcher)
        self.spacy_model = spacy_model

    def prove(self, *, context: str, question: str = "", options: Sequence[str]) -> Result:
        """Answer one question."""
        return self._prove_one(context, question, options)

    def _prove_one(self, context: str, question: str, options: Sequence[str]) -> Result:
        return next(self._prove_batch([(context, question, options)]))

    def prove_all(self, questions: Iterable[Asked]) -> Iterator[Result]:
        """Answer a stream of questions in order, holding only one batch of them at a time."""
        stream = ((asked.context, asked.question, asked.options) for asked in questions)
        while batch := list(islice(stream, _BATCH)):
            yield from self._prove_batch(batch)

    def _prove_batch(self, batch: Sequence[tuple[str, str, Sequence[str]]]) -> Iterator[Result]:
        splits = [_split(*asked) for asked in batch]
        puzzled = [self._as_a_puzzle(split, asked) for split, asked in zip(splits, batch, strict=True)]
        readable = [
            s for s, found in zip(splits, puzzled, strict=True) if isinstance(s, _Split) and not (found and found.basis)
        ]
        sentences = [tokens for split in readable for tokens, *_ in split.passage + split.question]
        sentences += [tokens for split in readable for tokens in split.options]
        tagged = load_tagger(self.spacy_model).tag(sentences) if readable else {}
        for split, found, (*_, options) in zip(splits, puzzled, batch, strict=True):
            if isinstance(split, str) or (found and found.basis):
                yield found or left_open(options, str(split))
            else:
                result = self._answer(split, tagged, options)
                yield found if found and not result.basis else result

    def _as_a_puzzle(self, split: _Split | str, asked: tuple[str, str, Sequence[str]]) -> Result | None:
        """Answer a question whose passage sets up a puzzle. Give None for any other."""
        if isinstance(split, str) or not split.passage:
            return None
        tagger, (context, question, options) = load_tagger(self.spacy_model), asked
        end = max(span[1] for _, span, _ in split.passage if span)
        stem = [words_of(text[a:b], tagger) for text in (context[end:], question) for a, b in find_sentences(text)]

        def attempt() -> Result | None:
            if result := about_numbered_statements(context, question, options, tagger, self._prove_one):
                return result
            if (puzzle := read_puzzle(context[:end], tagger)) is None:
                return None
            return answer_puzzle(puzzle, stem, [words_of(option, tagger) for option in options], options)

        return _guarded(attempt, options)

    def _answer(self, split: _Split, tagged: dict[Tokens, Words], options: Sequence[str]) -> Result:
        passage, question = (
            [Sentence(tagged[tokens], span, closing) for tokens, span, closing in part]
            for part in (split.passage, split.question)
        )
        choices = [tagged[tokens] for tokens in split.options]
        return _guarded(lambda: answer(pose(passage, question, choices), options, self.matcher), options)


def _guarded(attempt: Callable[[], Answered], options: Sequence[str]) -> Answered | Result:
    try:
        return attempt()
    except OpenError as error:
        return replace(left_open(options, error.reason), unread=error.unread)
    except LimitError:
        return left_open(options, "The solver reached its limit.")
    except (LookupError, RecursionError, StopIteration):  # A fault in the grammar must not stop a whole file.
        logger.exception("A question could not be read. Please report it.")
        return left_open(options, "The question could not be read.")


@lru_cache(maxsize=2)
def _shared_prover(matcher: str | None) -> Prover:
    return Prover(matcher=matcher)


def prove(*, context: str, question: str = "", options: Sequence[str], matcher: str | None = DEFAULT_MATCHER) -> Result:
    """Answer one question. `matcher` is as in `Prover`, and stays loaded for the next call."""
    return _shared_prover(matcher).prove(context=context, question=question, options=options)
