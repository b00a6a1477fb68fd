"""Links between leaves that may say the same in other words. Only the pairs that could matter reach the matcher."""

from collections.abc import Iterator
from dataclasses import dataclass

from ..formulas import Formula, Not, Premise, Term, Thing, implies
from ..phrases import as_sentence
from ..text.vocabulary import HEDGES, PREPOSITIONS, REPORTS, listed
from .entailment import Matcher
from .survey import ANYONE, Survey, Usage
from .words import rule

THRESHOLD = 0.8
MAX_PAIRS, MAX_WORDS = 16, 24

# Words that a writer adds or drops without meaning anything else.
_LIGHT = listed(
    "today tonight now currently finally eventually ultimately already just soon successfully inevitably afterwards "
    "decide choose opt manage end get"
)
_UNSURE = (HEDGES | REPORTS | listed("want plan try intend could should pretend")) - {"decide", "understand", "learn"}


@dataclass(frozen=True)
class Link:
    """A first leaf that would give the second, or would rule it out if it is `denied`."""

    first: Usage
    second: Usage
    denied: bool = False

    @property
    def subjects(self) -> tuple[Term | None, Term | None]:
        """Whom each side is said of. If either is said of anyone, both are."""
        first, second = self.first.leaf.subject, self.second.leaf.subject
        if first and second and ANYONE in (first, second):
            shown = second if first == ANYONE else first
            return shown, shown
        return first, second

    @property
    def sentences(self) -> tuple[str, str]:
        first, second = self.subjects
        return self.first.say(first), self.second.say(second, negated=self.denied)

    def premise(self) -> Premise:
        first, second = self.first.of(self.subjects[0]), self.second.of(self.subjects[1])
        second = Not(second) if self.denied else second
        formula: Formula = rule(first, second, (ANYONE,)) if ANYONE in self.subjects else implies(first, second)
        return Premise(formula, assumptions=('"{}" is taken to mean "{}".'.format(*self.sentences),))


def _roots(usage: Usage) -> set[str]:
    return {stem[:5] for stem in usage.leaf.phrase.stems - _LIGHT - {"have", "can", "do"}}


def _subject_roots(usage: Usage) -> set[str]:
    subject = usage.leaf.subject
    return (
        {word[:5] for word in subject.text.lower().replace("'s", "").split()} - {"the", "my", "a"}
        if isinstance(subject, Thing)
        else set()
    )


def could_matter(first: Usage, second: Usage) -> bool:
    """Say whether one leaf is given where another is needed, and nothing shows that they differ."""
    if first is second or not first.given or not second.needed or (first.asked and second.asked):
        return False
    if first.sentences & second.sentences:  # A writer who puts two wordings in one sentence means two things.
        return False
    subjects = first.leaf.subject, second.leaf.subject
    if subjects[0] != subjects[1] and all(isinstance(s, Thing) and s.proper for s in subjects):
        return False
    if ANYONE in subjects and None in subjects:
        return False
    return not (first.leaf.phrase.stems & _UNSURE) - second.leaf.phrase.stems


def _prepositions(usage: Usage) -> set[str]:
    return PREPOSITIONS.intersection(usage.leaf.phrase.rest.lower().split()) - {"up", "out"}


def rewordings(survey: Survey) -> Iterator[Premise]:
    """Link leaves that differ only in articles, endings and light words: "decides to go" and "goes"."""
    for first in survey.usages:
        for second in survey.usages:
            if _is_rewording(first, second) and could_matter(first, second):
                yield Link(first, second).premise()


def _is_rewording(first: Usage, second: Usage) -> bool:
    phrases, subjects = (first.leaf.phrase, second.leaf.phrase), {first.leaf.subject, second.leaf.subject}
    if phrases[0].stems - _LIGHT != phrases[1].stems - _LIGHT or not phrases[0].stems - _LIGHT:
        return False
    if len(subjects - {ANYONE}) > 1 or None in subjects or any(phrase.loose for phrase in phrases):
        return False
    logic = [set(phrase.rest.lower().split()) & {"no", "all", "every", "each", "by", "without"} for phrase in phrases]
    names = [[word for word in phrase.rest.split() if word[0].isupper()] for phrase in phrases]
    light = bool((phrases[0].stems ^ phrases[1].stems) & _LIGHT)
    alike = (
        _prepositions(first) - {"to"} == _prepositions(second) - {"to"}
        if light
        else _prepositions(first) == _prepositions(second)
    )
    return alike and logic[0] == logic[1] and names[0] == names[1]


def _likeness(first: Usage, second: Usage) -> float:
    """Score how much of the second leaf the first one mentions."""
    same_subject = first.leaf.subject == second.leaf.subject or ANYONE in (first.leaf.subject, second.leaf.subject)
    said, sought = _roots(first) | _subject_roots(first), _roots(second)
    shared = len(said & sought) / max(len(sought), 1)
    if same_subject:
        return shared + 0.25 * (ANYONE not in (first.leaf.subject, second.leaf.subject) or shared > 0)
    sought = sought | _subject_roots(second)
    return len(said & sought) / max(len(sought), 1) - 0.1


def proposed(survey: Survey, matcher: Matcher) -> list[Premise]:
    """Give the links that the matcher accepts, the surest first."""
    usages = [usage for usage in survey.usages if len(usage.say().split()) <= MAX_WORDS]
    repeated = survey.repeats_itself
    candidates = []
    for first in usages:
        for second in usages:
            if not could_matter(first, second) or _is_rewording(first, second):
                continue
            likeness = _likeness(first, second)
            dangling = (len(first.sentences) == 1) + (len(second.sentences) == 1)
            if likeness >= 0.25 and dangling and not (repeated and likeness < 0.6):
                candidates.append(
                    (likeness + 0.3 * dangling + 0.2 * (first.asked or second.asked), Link(first, second))
                )
    links = [link for _, link in sorted(candidates, key=lambda entry: -entry[0])[:MAX_PAIRS]]
    if not links:
        return []
    scores = matcher.entailment([(as_sentence(link.sentences[0]), as_sentence(link.sentences[1])) for link in links])
    accepted = sorted(zip(scores, links, strict=True), key=lambda entry: -entry[0])
    return [link.premise() for score, link in accepted if score >= THRESHOLD]
