"""Reads puzzles whose speakers may lie: knights and knaves, and suspects of whom so many tell the truth."""

import re
from collections.abc import Sequence

from ..formulas import Premise
from ..lexicon import phrases
from ..lexicon.closed import FUNCTION_WORDS, listed
from ..lexicon.puzzles import IDLE_IN_A_SETUP
from ..result import Span
from ..text.sentences import find_sentences
from ..text.tagging import Tagger, Words
from .games import Game
from .puzzle import Puzzle
from .reader import Reader
from .rosters import number_of, rosters_in
from .scenario import MOST_THINGS, Group, Item, Scenario, chosen, counted, every, has, same_truth
from .symbols import Reduction, words_of

ONE_CULPRIT = "Exactly one of those who are named is taken to have done it."
_SAYS = "(?:says|said|states|stated|claims|claimed|replies|replied|declares|declared|adds|answers|insists|reads)"
_SPEECH = re.compile(
    rf"""(?:[Tt]he (?:\w+ (?:of|on) the )?(?=[a-z]))?\b([A-Z]\w*(?: (?:\d|[A-Z])\b)?"""
    rf"""|[a-z]+ (?:box|chest|door|casket))(?: {_SAYS})?(?:[,:] ?| )["“‘']((?:[^"“”‘]|’\w)+?)[.!]?["”’'](?!\w)\.?"""
    rf"""|\b([A-Z]\w*)(?: {_SAYS}(?: that|:)|:(?= I\b)) ([^."“\n]+)\.?"""
)
_FIRST_PERSON = {
    r"\bI['’]m\b": "{} is",
    r"\b(?:I|me|myself|[Tt]his (?:one|box|drawer|door|chest))\b": "{}",
    r"\b(?:[Ww]e are (?:both|all)|(?:Both|All(?: \w+)?) of us are)\b": "everyone is",
    r"\b(?:Neither|None) of us\b": "nobody",
    r"\bof us(?: three| four| two)?\b": "of them",
}
_TYPES = {
    "truthful": listed("knight honest truth-teller truthteller truthful"),
    "lying": listed("knave liar fibber dishonest lying"),
}
_OF_SPEECH = listed("say said statement state claim tell speak reply answer label follow following either or one other")
_OTHER_TYPES = listed("spy normal random randomly alternate alternator joker day monday night mood")


def read_speakers(context: str, tagger: Tagger) -> Puzzle | None:
    """Read a passage in which at least two people say something. Give None for any other."""
    speeches = [(found.span(), found[1] or found[3], found[2] or found[4]) for found in _SPEECH.finditer(context)]
    rest = _SPEECH.sub(lambda found: "\n" * len(found[0]), context)
    others = [(span, words_of(rest[slice(*span)], tagger)) for span in find_sentences(rest)]
    lows = {word.stem for text in (rest, *(said for *_, said in speeches)) for word in words_of(text, tagger)}
    has_types = (
        bool(lows & listed("knight knave truth-teller truthteller honest"))
        or "liars" in rest
        or ("liar" in lows and "always" in rest)
    )
    if not speeches or not (has_types or len(speeches) > 1) or lows & _OTHER_TYPES:
        return None
    scenario = _scenario(speeches, [words for _, words in others], tagger, has_types=has_types)
    if scenario is None:
        return None
    things, truth = scenario.things, scenario.attributes[-1].items
    speakers = [things.items[things.names.index(name)] for _, name, _ in speeches]
    if not has_types and len(set(speakers)) < len(speakers):
        return None
    # Where truth belongs to statements and not to people, whoever is silent has neither value.
    sizes = {thing: int(has_types or thing in speakers) for thing in things.items}
    typed = every(counted((has(thing, it) for it in truth), (size, size)) for thing, size in sizes.items())
    frame = [Premise(typed, is_free=True)]
    reader = Reader(scenario, [frame[0].formula], own_phrases=phrases.TRUTH)
    left, culprits = [], []
    for span, words in others:
        if not _is_story(words, scenario):
            left.append((span, words))
        elif has_types:
            frame.append(Premise(frame[0].formula, (span,)))
        elif re.search(
            r"\b(?:one of|one (?:person|of them)|only one|exactly one)\b", rest[slice(*span)], re.IGNORECASE
        ):
            culprits.append(span)
    if not has_types:
        frame.append(Premise(counted(map(chosen, things.items), (1, 1)), tuple(culprits[:1])))
    formulas = {span: reader.statement(words) for span, words in left}
    for (span, name, said), speaker in zip(speeches, speakers, strict=True):
        for pattern, new in _FIRST_PERSON.items():
            said = re.sub(pattern, new.format(name), said)
        formula = reader.statement(words_of(said, tagger)) if len(find_sentences(said)) == 1 else None
        formulas[span] = formula and same_truth(has(speaker, truth[0]), formula)
    return Puzzle(
        reader=Game(reader),
        frame=frame[1:] if len(frame) > 1 and has_types else frame,
        rules=[Premise(formula, (span,)) for span, formula in sorted(formulas.items()) if formula],
        assumptions=(ONE_CULPRIT,) * (not has_types and not culprits),
        unread=sorted(span for span, formula in formulas.items() if formula is None),
    )


def _scenario(
    speeches: Sequence[tuple[Span, str, str]], others: Sequence[Words], tagger: Tagger, *, has_types: bool
) -> Scenario | None:
    """Gather the people: those of a roster, those who speak, and those who are spoken of."""
    listed_names = [
        " ".join(name)
        for words in others
        for roster in rosters_in(words)
        for name in roster.names
        if name[0][0].isupper() and not roster.is_ordered
    ]
    names = list(dict.fromkeys([*listed_names, *(name for _, name, _ in speeches)]))
    spoken = (word for *_, said in speeches for word in words_of(said, tagger)[1:] if word.text[0].isupper())
    names += list(
        dict.fromkeys(word.text for word in spoken if word.text != "I" and word.text not in " ".join(names).split())
    )
    if not 1 < len(names) <= MOST_THINGS or any(
        name.lower() in FUNCTION_WORDS - {"a", "will", "may"} for name in names
    ):
        return None
    nouns = [
        b.stem
        for words in others
        for a, b in zip(words, words[1:], strict=False)
        if number_of(a.low) == len(names) and b.stem != b.low
    ]
    things, truth = (
        Group(names, [*nouns[:1], "person", "statement", "label", "inscription", "sign"]),
        Group(["truthful", "lying"]),
    )
    guilt = [] if has_types else [Group(["guilty"], is_shared=True)]
    scenario = Scenario(things=things, attributes=[*guilt, truth], is_optional=not has_types)
    scenario.add(things, *scenario.attributes)
    scenario.names |= {(word,): item for item in truth.items for word in _TYPES[truth.names[item.number]]}
    scenario.names |= {(word,): group.items[0] for group in guilt for word in ("culprit", "thief")}
    return scenario


def _is_story(words: Words, scenario: Scenario) -> bool:
    """Say whether a sentence only introduces the people, the deed, or what knights and knaves are. Note its words."""
    rosters = {
        roster.start: (roster.end, scenario.things.items)
        for roster in rosters_in(words)
        if roster.names[0][0][0].isupper() or roster.is_ordered
    }
    reduction = Reduction(words, scenario, rosters)
    if re.fullmatch(
        r"#item:\d+ (?:says nothing|said nothing|makes no #set:\d+|(?:is|stays|remains) silent)", reduction.text
    ):
        return True
    reduction.respell(phrases.TRUTH)
    values = [reduction.value_of(piece) for piece in reduction.text.split()]
    truths = [value.number for value in values if isinstance(value, Item) and value.group is scenario.attributes[-1]]
    is_named = any(isinstance(value, Item) and value.group is scenario.things for value in values)
    numbers = {value for value in values if isinstance(value, int)} - {len(scenario.things.names)}
    runs = [number for i, number in enumerate(truths) if truths[i - 1 : i] != [number]]
    defines = not scenario.is_optional and runs in ([0, 1], [1, 0], [0, 1, 0, 1]) and not numbers
    if is_named or (truths and not defines) or numbers - {1}:
        return False
    unlisted = [reduction.words.get(piece) for piece in reduction.text.split() if piece[0].isalpha()]
    for word in filter(None, unlisted):
        is_plain = word.low in FUNCTION_WORDS - listed("not no if unless neither nor never") or word.low in (
            "exactly",
            "last",
            "always",
        )
        if not (word.is_opaque or is_plain or word.forms & (IDLE_IN_A_SETUP | _OF_SPEECH | listed("have do"))):
            return False
    scenario.story.update(
        form for word in filter(None, unlisted) if word.low not in FUNCTION_WORDS for form in word.forms
    )
    return True
