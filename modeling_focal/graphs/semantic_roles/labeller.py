"""A semantic role labeller: rules that read PropBank's roles off a dependency parse."""

from collections.abc import Iterator
from dataclasses import dataclass

from ...text.words import ParsedText, Phrase, Word
from .modifiers import is_infinitive, modifier_role
from .verbs import CHANGING, HOLDING, LINKING, SAYING, SUBJECT_CONTROL, TELLING, URGING

_SUBJECTS = ("nsubj", "nsubjpass", "csubj", "csubjpass")
_RELATIVES = frozenset({"who", "whom", "which", "that", "where", "when"})


@dataclass(frozen=True)
class Frame:
    """A verb and its arguments in the order of the text, each with its role."""

    verb: Word
    arguments: list[tuple[str, Phrase]]


def label_roles(parsed: ParsedText) -> list[Frame]:
    """List the frame of each verb that has an argument.

    As in PropBank, a relative pronoun has its noun's role with `R-` before it.
    """
    found = ((verb, _roles(verb)) for verb in parsed.words if _is_predicate(verb))
    return [Frame(verb, list(_arguments(parsed.words, verb, roles))) for verb, roles in found if roles]


def _is_predicate(word: Word) -> bool:
    if not word.tag.startswith("VB") or word.dep in ("aux", "auxpass", "amod", "compound", "prep"):
        return False
    # "Has to leave" and "is going to leave" only give the next verb its mood or tense.
    is_helper = (word.lemma == "have" or word.lower in ("going", "gon")) and not word.having("dobj")
    return not (is_helper and any(map(is_infinitive, word.having("xcomp"))))


def _roles(verb: Word) -> dict[Word, str]:
    """Give the role of each of a verb's arguments, by the argument's head."""
    roles = dict(_numbered(verb))
    for word in [*verb.children, *_shared_helpers(verb)]:
        if word not in roles and (role := modifier_role(verb, word)):
            roles[word] = "ARG2" if role == "ARG1" and role in roles.values() else role
    clause = verb.first_conjunct()
    relative = next(filter(_is_relative, roles), None)
    if relative and clause.dep == "relcl" and clause.head and clause.head not in roles:
        roles |= {clause.head: roles[relative], relative: f"R-{roles[relative]}"}
    return roles


def _is_relative(word: Word) -> bool:
    pronouns = word.having("pobj") if word.dep == "prep" else [word]  # Also "in which".
    return word.dep != "mark" and any(pronoun.lower in _RELATIVES for pronoun in pronouns)


def _numbered(verb: Word) -> Iterator[tuple[Word, str]]:
    """Yield the subject, the objects and the complements, with their numbers."""
    if verb.having("expl"):  # "There is a key."
        yield from ((word, "ARG1") for word in verb.having("attr", *_SUBJECTS)[:1])
        return
    subject, clauses = _subject(verb), _clauses(verb)
    objects = verb.having("dobj") or ([] if clauses else _gap(verb, subject))
    hearers, described = verb.having("dative"), verb.having("attr", "acomp", "oprd")[:1]
    if _is_passive(verb):
        yield from ((word, "ARG0") for word in verb.having("agent"))
        if subject:
            (hearers if objects else objects).append(subject)
    elif subject:
        yield subject, _subject_role(verb, is_transitive=bool(objects or clauses))
    if verb.lemma in LINKING:
        yield from ((word, "ARG2") for word in [*described, *objects, *clauses, *_place(verb)][:1])
        return
    is_told = verb.lemma in TELLING and (clauses or any(word.pos in ("PRON", "PROPN") for word in objects))
    if not hearers and (is_told or len(objects) > 1):
        hearers, objects = objects[:1], objects[1:]
    if verb.lemma in URGING and clauses and not objects:  # The parser may take the object for the clause's subject.
        objects = clauses[0].having(*_SUBJECTS) if is_infinitive(clauses[0]) else []
    yield from ((word, "ARG2") for word in hearers[:1])
    yield from zip([*objects[:1], *described, *clauses], ("ARG1", "ARG2"), strict=False)


def _clauses(verb: Word) -> list[Word]:
    """Find the clause that completes a verb, as a list of one or none."""
    is_saying = verb.lemma in SAYING
    found = [word for word in verb.having("ccomp", "xcomp") if word.index > verb.index or is_saying]
    return found[-1:] or ([verb.head] if is_saying and verb.dep == "parataxis" and verb.head else [])


def _gap(verb: Word, subject: Word | None) -> list[Word]:
    """Find the object in "the book Kim wrote", as a list of one or none."""
    if verb.dep != "relcl" or verb.head is subject or _is_passive(verb):
        return []
    return [verb.head] if verb.head and not any(map(_is_relative, verb.children)) else []


def _place(verb: Word) -> list[Word]:
    """List what could complete "is" as an adjective would: "is in the box", "is here"."""
    after = [*verb.having("prep"), *reversed(verb.having("advmod")), *verb.having("advcl")]
    return [word for word in after if word.index > verb.index] if verb.lemma == "be" else []


def _subject_role(verb: Word, *, is_transitive: bool) -> str:
    if verb.lemma in HOLDING:
        return "ARG2"
    is_changed = verb.lemma in CHANGING and not is_transitive
    return "ARG1" if verb.lemma in LINKING or is_changed else "ARG0"


def _is_passive(verb: Word) -> bool:
    if verb.having("auxpass", "agent", "nsubjpass"):
        return True
    if verb.tag != "VBN" or verb.having("aux", "nsubj", "dobj") or verb.lemma == "be":
        return False
    return verb.dep != "conj" or bool(verb.first_conjunct().having("auxpass"))


def _subject(verb: Word) -> Word | None:
    """Find a verb's own subject, or the one that it takes from the word it hangs on."""
    while not (own := verb.having(*_SUBJECTS)):
        head = verb.head
        if head is None:
            return None
        if verb.dep in ("acl", "relcl"):
            return None if verb.dep == "acl" and is_infinitive(verb) else head
        if verb.dep not in ("conj", "xcomp", "advcl", "pcomp", "prep", "acomp", "oprd"):
            return None
        controllers = head.having("dobj") if verb.dep == "xcomp" and head.lemma not in SUBJECT_CONTROL else []
        if own := [word for word in controllers if word.index < verb.index]:  # "persuaded KIM to leave"
            break
        verb = head
    return own[-1]


def _shared_helpers(verb: Word) -> list[Word]:
    """List the modal and the negation that "will not sing or dance" has for its second verb."""
    if verb.dep != "conj" or verb.having("aux", "auxpass", *_SUBJECTS) or verb.tag != "VB":
        return []
    return verb.first_conjunct().having("aux", "neg")


def _arguments(words: list[Word], verb: Word, roles: dict[Word, str]) -> Iterator[tuple[str, Phrase]]:
    """Widen each head to its phrase. No phrase overlaps another or the verb, or has punctuation at an end."""
    heads, taken = sorted({*roles, verb}, key=lambda word: word.index), -1
    for head, limit in zip(heads, [*(word.index for word in heads[1:]), len(words)], strict=True):
        if head is verb:
            taken = verb.index
            continue
        start, end = _extent(head, verb)
        start, end = max(start, taken + 1), min(end, limit - 1)
        while start < head.index and words[start].pos == "PUNCT":
            start += 1
        while end > head.index and words[end].pos == "PUNCT":
            end -= 1
        taken = end
        yield roles[head], Phrase(tuple(words[start : end + 1]), head)


def _extent(head: Word, verb: Word) -> tuple[int, int]:
    """Give the first and last place of what depends on a head, short of the verb's own clause if that does."""
    clause = verb
    while head.head is not verb and clause.head and clause.head is not head:
        clause = clause.head
    children = head.children
    if clause.head is head:
        place = children.index(clause)
        children = children[:place] if head.index < clause.index else children[place + 1 :]
    places = [head.index, *(_edge(children[side], side).index for side in (0, -1) if children)]
    return min(places), max(places)


def _edge(word: Word, side: int) -> Word:
    """Follow the first children (0) or the last (-1) to that end of a word's phrase."""
    while word.children and (word.children[side].index < word.index) == (side == 0):
        word = word.children[side]
    return word
