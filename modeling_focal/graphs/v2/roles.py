"""Relations that a noun names: "her son Emil", "Emil's sister, Vera" and "a brother named Jon"."""

from collections.abc import Iterator
from itertools import islice, product

from ...text.names import name_after, possessor_before
from ...text.words import ParsedText, Phrase, Word
from ..mentions import PERSON, noun_kinds
from ..phrases import argument_phrase
from ..v1.facts import Fact

_NAMING = ("name", "call")
_MOST_FACTS_PER_NOUN = 32


def role_facts(parsed: ParsedText) -> Iterator[Fact]:
    """Yield a fact "Emil / son / her" for each noun that has both a possessor and a name."""
    words = parsed.words
    nameless: list[Word] = []
    for noun in words:
        if noun.pos != "NOUN" or not (owners := _possessors(words, noun)):
            continue
        names = list(_names(words, noun))
        if noun.lemma == "name":  # "Ann loves her son. HIS NAME is Emil."
            candidates = [
                word for word in nameless[-3:] if noun.sentence - word.sentence <= 1 and noun_kinds(word) & PERSON
            ]
            if not (candidates and any(word.pos == "PRON" for word in noun.having("poss"))):
                continue
            noun, owners = candidates[-1], _possessors(words, candidates[-1])
        elif not names:
            nameless.append(noun)
        for owner, (name, is_negated) in islice(product(owners, names), _MOST_FACTS_PER_NOUN):
            if name is not owner:
                yield Fact(
                    argument_phrase(words, name), Phrase((noun,), noun), argument_phrase(words, owner), is_negated
                )


def _possessors(words: list[Word], noun: Word) -> list[Word]:
    """Find whose the noun is, in "Ann's son", "her son and daughter" and "Ann has a son"."""
    if name_after(words, noun) and (before := possessor_before(words, noun)) and before not in noun.having("poss"):
        return [before]
    if owners := noun.having("poss"):
        return [word for owner in owners for word in owner.with_conjuncts()]
    if (
        name_after(words, noun) and noun.index > 2 and words[noun.index - 1].lower == "and"
    ):  # "her son Emil and WIFE Ida"
        earlier = [word for word in words[max(noun.index - 5, 0) : noun.index - 2] if name_after(words, word)]
        if earlier and (before := possessor_before(words, earlier[-1])):
            return [before]
    first = noun.first_conjunct()
    while first.dep == "oprd" and first.head and first.head.head:  # "a son named Jon and a DAUGHTER named Ida"
        first = first.head.head.first_conjunct()
    if first is not noun and first.having("poss") and not noun.having("det"):
        return _possessors(words, first)
    holder = first.head
    if holder and first.dep == "dobj" and holder.lemma == "have" and not holder.having("neg"):
        return [word for subject in holder.having("nsubj") for word in subject.with_conjuncts()]
    if holder and holder.lower == "with" and holder.head and holder.head.dep == "attr" and holder.head.head:
        return holder.head.head.having("nsubj")  # "Jon is a man with a son"
    return []


def _names(words: list[Word], noun: Word) -> Iterator[tuple[Word, bool]]:
    """Yield each name that the text gives to a noun, and whether it denies that."""
    found = noun.having("appos")[: None if noun.tag == "NNS" else 1]
    found += [name for verb in noun.having("acl") if verb.lemma in _NAMING for name in verb.having("oprd", "dobj")]
    if (beside := name_after(words, noun)) and (noun.having("poss") or possessor_before(words, noun)):
        found.append(beside)
    for name in dict.fromkeys(found):
        yield from (
            (word, False) for word in (name.with_conjuncts() if noun.tag == "NNS" else [name]) if _is_name(word)
        )
    if noun.dep == "appos" and noun.head and _is_name(noun.head):
        yield noun.head, False
    verb = noun.head
    if verb and noun.dep in ("nsubj", "nsubjpass", "attr") and verb.lemma in ("be", *_NAMING):
        others = verb.having("nsubj") if noun.dep == "attr" else verb.having("attr", "oprd")
        for other in (word for first in others for word in first.with_conjuncts()):
            if other.lower in ("who", "that") and verb.dep == "relcl" and verb.head:
                other = verb.head
            if _is_name(other) or (noun.dep == "attr" and other.tag == "PRP"):
                yield other, bool(verb.having("neg"))


def _is_name(word: Word) -> bool:
    return word.pos == "PROPN" and word.form[0].isupper()
