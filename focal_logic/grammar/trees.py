"""Syntax trees. The connectives are shared by sentences, predicates and noun phrases."""

from dataclasses import dataclass
from typing import Literal

from ..phrases import Tense
from ..text.words import Word, Words

Operator = Literal["and", "or", "either", "xor", "nor"]


@dataclass(frozen=True)
class Joined:
    """Parts joined by a conjunction. `bracket` is 2 if "either" or "both" marks the start, and 1 if a comma does."""

    operator: Operator
    parts: tuple["Tree", ...]
    bracket: int = 0


@dataclass(frozen=True)
class Negated:
    part: "Tree"


@dataclass(frozen=True)
class Assuming:
    """The likelier of several readings. The note says which it is."""

    part: "Tree"
    note: str
    reported: bool = False  # Somebody believes or says it, so it is only taken where a yes or a no must be given.


@dataclass(frozen=True)
class Known:
    """What someone knows. It is true, while what is true need not be known."""

    knower: "Tree | None"
    part: "Tree"
    words: Words


@dataclass(frozen=True)
class Opaque:
    """Words that were not taken apart, and so only match the same words. They are `loose` if that hides something."""

    words: Words
    loose: bool = True


@dataclass(frozen=True)
class Conditional:
    """Two sentences in the order of their mention. `arrow` points from what suffices to what follows."""

    first: "Tree"
    arrow: Literal["->", "<-", "<->"]
    second: "Tree"
    main_first: bool = False


@dataclass(frozen=True)
class Clause:
    subject: "Tree"
    predicate: "Tree"
    words: Words
    tense: Tense = "present"


@dataclass(frozen=True)
class Modified:
    """A predicate after a modal verb or an adverb."""

    modifier: str
    part: "Tree"


@dataclass(frozen=True)
class Act:
    """A verb, or "be", and what follows it: fixed words and noun phrases, in order."""

    verb: str
    pieces: tuple["str | Tree", ...]
    adverbs: tuple[str, ...]
    words: Words
    participle: Word | None = None


@dataclass(frozen=True)
class Kind:
    """A noun with all that restricts it. As a predicate it says that the subject is one, or for an adjective, is so."""

    noun: Words
    relation: Act | None = None
    clauses: tuple["Tree", ...] = ()
    adjective: bool = False


@dataclass(frozen=True)
class Identical:
    """The predicate of "Ann is the winner"."""

    other: "Tree"
    words: Words


@dataclass(frozen=True)
class Elided:
    """The missing predicate of "Jan is chosen and Ivo is not"."""


@dataclass(frozen=True, kw_only=True)
class Placed:
    """A comparison or a place on a scale. `sign` is -1 for words that count downwards, such as "shorter"."""

    scale: str
    sign: int = 1
    relation: Literal[">", ">=", "=", "as", "step", "apart", "between", "amid", "place"]
    others: tuple["Tree", ...] = ()
    numbers: tuple[int, ...] = ()
    verb: str = "be"
    words: Words = ()
    measured: bool = False  # It also gives an amount, such as "an hour after", which is not read.


@dataclass(frozen=True)
class Named:
    """A noun phrase for one particular thing: a name, "the cow", or a kind such as "music"."""

    words: Words
    kind: Kind | None = None
    owner: "Tree | None" = None


@dataclass(frozen=True)
class Others:
    """Everyone else, as the other side of a comparison."""


@dataclass(frozen=True)
class Pronoun:
    word: Word


@dataclass(frozen=True)
class Quantified:
    """`bare` is a plural without a determiner, `many` implies some, and `few` stands for any other amount."""

    quantifier: Literal["every", "some", "a", "any", "no", "only", "bare", "many", "few"]
    kind: "Tree"
    words: Words


@dataclass(frozen=True)
class Counted:
    """From `least` to `most` of the listed things."""

    least: int
    most: int
    parts: tuple["Tree", ...]


@dataclass(frozen=True)
class Described:
    """A noun phrase with an aside: "James, a soccer player,"."""

    part: "Tree"
    aside: "Tree"


Tree = (
    (Joined | Negated | Assuming | Known | Opaque | Conditional | Clause)
    | (Modified | Act | Kind | Identical | Elided | Placed)
    | (Named | Others | Pronoun | Quantified | Counted | Described)
)
