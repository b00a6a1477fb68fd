"""Finds what a pronoun stands for. Where there is a choice, the likeliest is taken, as an assumption."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from ..formulas import Term, Thing, Variable
from ..text.vocabulary import listed

_GENDERS = dict.fromkeys(
    listed(
        "mr man boy father son brother husband uncle king adam alex ben bill bob carl charles chris dan daniel dave "
        "david ed frank fred gary george harry henry jack jake james jeff jim joe john jon ken kevin liam luke mark "
        "matt michael mike nick omar paul peter raj richard robert ryan steve ted thomas tim tom william"
    )
    - {"alex", "chris"},
    "he",
) | dict.fromkeys(
    listed(
        "mrs ms miss woman girl lady mother daughter sister wife aunt queen alice amy ana ann anna anne beth carol "
        "emily emma eve fiona grace helen jane jenny jessica jill julia karen kate laura lily linda lisa liz lucy "
        "maria mary nina olga olivia rachel rosa sally sara sarah sophia sue susan"
    ),
    "she",
)
NOMINATIVE = {
    form: forms.split()[0]
    for forms in (
        "i me my myself",
        "we us our ourselves",
        "you your yourself",
        "he him his himself",
        "she her hers herself",
        "it its itself",
        "they them their themselves themself",
    )
    for form in forms.split()
}


@dataclass(frozen=True, kw_only=True)
class Referent:
    """Something that was mentioned. `person` is None where the words do not say."""

    term: Term
    noun: tuple[str, ...]
    sentence: int
    subject: bool
    plural: bool = False
    person: bool | None = None
    name: bool = False
    oblique: bool = False
    unspecified: bool = False  # "Someone" or "something", which is mentioned only to be referred to.


@dataclass
class Mentions:
    referents: list[Referent] = field(default_factory=list)
    genders: dict[Term, str] = field(default_factory=dict)
    unbound: set[str] = field(default_factory=set)  # Pronouns that were used with nothing to stand for.

    def copy(self) -> "Mentions":
        return Mentions(list(self.referents), dict(self.genders), set(self.unbound))

    def resolve(self, pronoun: str, sentence: int, other_than: Term | None) -> tuple[Term, bool]:
        """Give what a pronoun in the nominative stands for, and whether that is beyond doubt."""
        if pronoun not in ("i", "we", "you"):
            for tier in self._tiers(pronoun, sentence):
                found = [r for r in reversed(tier) if r.term != other_than and self.fits(pronoun, r)]
                if pronoun in ("he", "she"):  # A name after a preposition is often a place's.
                    likely = [r for r in found if not r.oblique or self._gender(r)]
                    found = likely
                if found:
                    best = max(found, key=lambda r: (r.subject, self._gender(r) == pronoun))
                    if pronoun in ("he", "she"):
                        self.genders[best.term] = pronoun
                    return best.term, len({r.term for r in found}) == 1 and not (pronoun == "they" and best.name)
            self.unbound.add(pronoun)
        return Thing(pronoun, text="I" if pronoun == "i" else pronoun, plural=pronoun == "they"), True

    def mention_again(self, term: Term, sentence: int) -> None:
        """Make what a subject pronoun stood for the subject of its own sentence."""
        last = next((r for r in reversed(self.referents) if r.term == term), None)
        if last and last.sentence < sentence:
            self.referents.append(replace(last, sentence=sentence, subject=True, oblique=False))

    def has_likelier_owner(self, pronoun: str, subject: Referent) -> bool:
        """Say whether "his" is rather a named person's than the subject's, as in "An exam in his class is hard"."""
        doer = subject.noun[-1].endswith(("er", "or", "ist", "ian", "ant", "ent", "man"))
        rule = subject.subject and isinstance(subject.term, Variable)
        if subject.name or subject.person or doer or rule or self._gender(subject):
            return False
        return any(r.name and r.subject and self.fits(pronoun, r) for r in self.referents[-40:])

    def _gender(self, referent: Referent) -> str | None:
        known = next((_GENDERS[word] for word in referent.noun if word in _GENDERS), None)
        return self.genders.get(referent.term, known)

    def fits(self, pronoun: str, referent: Referent) -> bool:
        gender = self._gender(referent)
        if pronoun == "it":
            return not (referent.plural or referent.person or gender)
        if pronoun == "they":
            return True
        return not referent.plural and referent.person is not False and gender in (None, pronoun)

    def _tiers(self, pronoun: str, sentence: int) -> Iterator[list[Referent]]:
        """Give the groups of candidates in turn. The first group with a fitting member decides."""
        here = [r for r in self.referents if r.sentence == sentence]
        earlier = [r for r in self.referents[-40:] if r.sentence < sentence and isinstance(r.term, Thing)]
        earlier = [] if pronoun in self.unbound else earlier
        variables = [r for r in here if isinstance(r.term, Variable)]
        yield [r for r in variables if r.unspecified and (pronoun != "they" or r.person is not False or r.plural)]
        if pronoun == "it":
            yield [r for r in variables if r.subject and len(variables) == 1]
            yield [r for r in here if not r.name]
            yield here
            yield [r for r in earlier if r.sentence == sentence - 1 and not r.name]
        elif pronoun == "they":
            yield [r for r in variables if r.plural or r.subject]
            yield [r for r in here if r.plural]
            yield [r for r in here if r.subject and not r.name]
            names = [r for r in here if r.subject and r.name]
            yield names if len({r.term for r in names}) == 1 and not any(r.plural for r in earlier[-4:]) else []
            yield [r for r in earlier if r.plural and r.subject]
            yield [r for r in earlier if r.subject and not r.name and r.sentence == sentence - 1]
        else:
            yield [r for r in here if r.name or r.person or self._gender(r) or (r.subject and r in variables)]
            yield [r for r in earlier if (r.name and r.subject) or self._gender(r)]
            yield [r for r in here if r.subject]
            yield [r for r in earlier if r.subject]
