"""Links between leaves that may say the same in other words. Only the pairs that could matter reach the matcher."""

from collections.abc import Iterator
from dataclasses import dataclass

from ..formulas import Formula, Premise, Term, Thing, implies
from ..meaning.pronouns import NOMINATIVE
from ..phrases import as_sentence
from ..text.vocabulary import CONDITIONS, HEDGES, NEGATIONS, PREPOSITIONS, REPORTS, listed
from .entailment import Matcher
from .survey import ANYONE, Survey, Usage
from .words import rule

THRESHOLD, UNRELATED = 0.8, 0.9  # The least probability of entailment: for leaves that share a word, and for others.
RESTATED = 0.1  # In informal prose, for leaves that share a third of their words. Different claims score far less.
MAX_PAIRS, MAX_LENIENT_PAIRS, MAX_SENTENCES, MAX_WORDS = 12, 24, 4, 24

# Words that a writer adds or drops without meaning anything else.
_LIGHT = listed(
    "today tonight now currently finally eventually ultimately already just soon successfully inevitably afterwards "
    "decide choose opt manage end get opportunity chance instead"
)
_UNSURE = (HEDGES | REPORTS | listed("want plan try intend could should pretend")) - {"decide", "understand", "learn"}
_TANGLED = CONDITIONS | listed("or either neither whether both which could might may one")
_LIKELY = listed("likely probably usually often typically tend")
_DENYING = listed("avoid fail refuse stop quit lack skip miss neglect prevent unable cancel lose less little")


@dataclass(frozen=True)
class Link:
    """A first leaf that would give the second."""

    first: Usage
    second: Usage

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
        return self.first.say(first), self.second.say(second)

    def premise(self) -> Premise:
        first, second = self.first.of(self.subjects[0]), self.second.of(self.subjects[1])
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


def _is_plain(usage: Usage) -> bool:
    """Say whether a leaf is one plain statement. The matcher takes "A or B" and "it could be that A" to entail A."""
    return not usage.leaf.phrase.loose or _TANGLED.isdisjoint(usage.leaf.phrase.rest.lower().split())


def could_matter(first: Usage, second: Usage, *, leniently: bool = False) -> bool:
    """Say whether one leaf is given where another is needed, and nothing shows that they differ."""
    if first is second or not first.given or not second.needed or (first.asked and second.asked):
        return False
    if not _is_plain(first) or not _is_plain(second):
        return False
    if first.sentences & second.sentences:  # A writer who puts two wordings in one sentence means two things.
        return False
    subjects = first.leaf.subject, second.leaf.subject
    if subjects[0] != subjects[1] and all(isinstance(s, Thing) and s.proper for s in subjects):
        return False
    if ANYONE in subjects and (None in subjects or first.say(ANYONE) == second.say(ANYONE)):
        return False
    return not (first.leaf.phrase.stems & _UNSURE) - second.leaf.phrase.stems - (_LIKELY if leniently else set())


def _prepositions(usage: Usage) -> frozenset[str]:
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


def _may_be_one(first: Usage, second: Usage) -> bool:
    """Say whether two leaves may have the same subject."""
    subjects = first.leaf.subject, second.leaf.subject
    vague = any(isinstance(subject, Thing) and subject.name in NOMINATIVE for subject in subjects)
    return (
        subjects[0] == subjects[1]
        or ANYONE in subjects
        or vague
        or bool(_subject_roots(first) & _subject_roots(second))
    )


def _is_beside_the_point(first: Usage, second: Usage, survey: Survey) -> bool:
    """Say whether a link would let the story's detail, loosely matched, answer in place of the rules."""
    return first.given <= survey.narrative and (second.asked or survey.hypothetical)


def shortenings(survey: Survey) -> Iterator[Premise]:
    """Link a leaf with one that has all of its words and more: "studies French" and "studies French daily"."""
    links = []
    for first in survey.usages:
        for second in survey.usages:
            if (
                could_matter(first, second, leniently=True)
                and _is_shortening(first, second)
                and not _is_beside_the_point(first, second, survey)
                and not (first.given <= survey.narrative and _roots(first) < _roots(second))  # A fact gains no detail.
            ):
                links.append((-_likeness(first, second) - _likeness(second, first), Link(first, second)))
    return (link.premise() for _, link in sorted(links, key=lambda entry: entry[0]))


def _is_shortening(first: Usage, second: Usage) -> bool:
    if not _may_be_one(first, second) or _is_rewording(first, second) or _denies(first) != _denies(second):
        return False
    shorter, longer = sorted((_roots(first), _roots(second)), key=len)
    extra = (first.leaf.phrase.stems ^ second.leaf.phrase.stems) & (_DENYING | _UNSURE - _LIKELY)
    opposed = {"to", "from"} <= _prepositions(first) ^ _prepositions(second)
    return bool(shorter) and shorter <= longer and len(longer) <= 2 * len(shorter) + 2 and not extra and not opposed


def _denies(usage: Usage) -> bool:
    return not NEGATIONS.isdisjoint([*usage.leaf.phrase.rest.lower().split(), *usage.leaf.phrase.modifiers])


def _likeness(first: Usage, second: Usage) -> float:
    """Score how much of the second leaf the first one mentions."""
    same_subject = first.leaf.subject == second.leaf.subject or ANYONE in (first.leaf.subject, second.leaf.subject)
    said, sought = _roots(first) | _subject_roots(first), _roots(second)
    shared = len(said & sought) / max(len(sought), 1)
    if same_subject:
        return shared + 0.25 * (ANYONE not in (first.leaf.subject, second.leaf.subject) or shared > 0)
    sought = sought | _subject_roots(second)
    return len(said & sought) / max(len(sought), 1) - 0.1


def _threshold(link: Link, *, leniently: bool) -> float:
    first, second = _roots(link.first), _roots(link.second)
    if first.isdisjoint(second):
        return UNRELATED
    alike = 3 * len(first & second) >= min(len(first), len(second)) and _denies(link.first) == _denies(link.second)
    return RESTATED if leniently and alike else THRESHOLD


def _may_turn(link: Link) -> bool:
    """Say whether a link may be accepted backwards. The claim itself must share a word with the other side."""
    return not (link.first.asked or link.second.asked) or not _roots(link.first).isdisjoint(_roots(link.second))


def _whole_sentences(survey: Survey) -> list[Link]:
    """Pair a claim with the plain statements that have most of its words, whether or not they could be read."""
    links = []
    for second in (usage for usage in survey.usages if usage.asked and usage.leaf.subject != ANYONE):
        sought = _roots(second) | _subject_roots(second)
        scored = [(len(sought & _roots(first)) / max(len(sought), 1), first) for first in survey.statements]
        for share, first in sorted(scored, key=lambda entry: -entry[0])[:2]:
            if share > 0.6 and not first.sentences & second.sentences and not _roots(first).isdisjoint(_roots(second)):
                links.append(Link(first, second))
    return links


def _are_terms(first: Usage, second: Usage, usages: list[Usage]) -> bool:
    """Say whether two leaves have different verbs that the text each uses again and again, and so keeps apart."""
    verbs = first.leaf.phrase.verb, second.leaf.phrase.verb
    uses = [sum(len(usage.sentences) for usage in usages if usage.leaf.phrase.verb == verb) for verb in verbs]
    return verbs[0] != verbs[1] and "be" not in verbs and min(uses) > 2


def proposed(survey: Survey, matcher: Matcher, *, leniently: bool) -> list[Premise]:
    """Give the links that the matcher accepts, the surest first. `leniently`, it may accept one in either direction."""
    usages = [usage for usage in survey.usages if len(usage.say().split()) <= MAX_WORDS]
    repeated = survey.repeats_itself and not leniently
    candidates = []
    for first in usages:
        for second in usages:
            if not could_matter(first, second, leniently=leniently) or _is_rewording(first, second):
                continue
            if leniently and (_is_shortening(first, second) or _is_beside_the_point(first, second, survey)):
                continue
            if repeated and _are_terms(first, second, usages):
                continue
            likeness = max(_likeness(first, second), _likeness(second, first) if leniently else 0)
            dangling = (len(first.sentences) == 1) + (len(second.sentences) == 1)
            if likeness >= (0.8 if repeated else 0.2) and (dangling or leniently):
                candidates.append(
                    (likeness + 0.3 * dangling + 0.2 * (first.asked or second.asked), Link(first, second))
                )
    links = [
        link
        for _, link in sorted(candidates, key=lambda entry: -entry[0])[: MAX_LENIENT_PAIRS if leniently else MAX_PAIRS]
    ]
    reversible = len(links) * leniently
    links += [] if repeated or (leniently and survey.narrative) else _whole_sentences(survey)[:MAX_SENTENCES]
    pairs = [(as_sentence(link.sentences[0]), as_sentence(link.sentences[1])) for link in links]
    scores = matcher.entailment(pairs)
    doubtful = [i for i in range(reversible) if scores[i] < THRESHOLD and _may_turn(links[i])]
    for i, score in zip(doubtful, matcher.entailment([pairs[i][::-1] for i in doubtful]), strict=True):
        scores[i] = max(scores[i], score)
    accepted = [i for i, link in enumerate(links) if scores[i] >= _threshold(link, leniently=i < reversible)]
    return [links[i].premise() for i in sorted(accepted, key=lambda i: -scores[i])]
