"""Puzzles of each kind, whose answers were worked out apart from the solver, and random ones against brute force."""

import random
from collections import Counter

import pytest

from focal_logic.puzzles import answering
from tests.focal_logic.asking import choose, quoted
from tests.focal_logic.scenarios import Rooms, Schedule, Table, Team

TALKS = (
    "Exactly four speakers, Ada, Bo, Cy and Dev, speak one at a time. Ada speaks before Bo. "
    "Cy speaks immediately after Dev."
)
FLOORS = "Ada, Bo and Cy each live on a different floor of a three-floor building. Ada lives on the top floor. "
ISLAND = "On an island, knights always tell the truth and knaves always lie. "

# The first option is right.
SOLVED = {
    "a condition": (TALKS, "If Dev speaks second, which must be true?", "Bo speaks last.", "Cy speaks last."),
    "an order": (
        TALKS,
        "Which could be the order of the speakers, from first to last?",
        "Ada, Dev, Cy, Bo",
        "Ada, Cy, Dev, Bo",
    ),
    "how many": (TALKS, "How many of the speakers could speak first?", "two", "one", "three"),
    "how many ways": (TALKS, "How many different orders are possible?", "three", "two", "four"),
    "a complete list": (
        TALKS,
        "Which is a complete and accurate list of the speakers who could speak last?",
        "Bo, Cy",
        "Bo",
        "Bo, Cy, Dev",
    ),
    "the latest": (TALKS, "What is the latest position in which Ada could speak?", "third", "second", "fourth"),
    "except": (TALKS, "Each of the following could speak second EXCEPT:", "None of these", "Bo", "Cy", "Dev"),
    "floors": (FLOORS + "Bo lives on the bottom floor.", "Who lives on the middle floor?", "Cy", "Bo", "Ada"),
    "two attributes": (
        "Three friends, Ada, Bo and Cy, each own a different pet (a cat, a dog and a hen) and each drive a different "
        "vehicle (a van, a jeep and a bus). Ada owns the hen. The friend who owns the cat drives the bus. "
        "Bo drives the van.",
        "What does Ada drive?",
        "the jeep",
        "the bus",
    ),
    "groups of a size": (
        "Ada, Bo, Cy, Dev, Eli and Fay are put into three teams of two, called X, Y and Z. Ada is in X. Dev is in Z. "
        "Bo and Cy are in the same team.",
        "Which team is Cy in?",
        "Y",
        "X",
        "Cannot be determined",
    ),
    "ages": ("Ada is twice as old as Bo. The sum of their ages is 36.", "How old is Bo?", "12", "18", "24"),
    "prices": (
        "A pen and a book cost $11 together. The book costs $10 more than the pen.",
        "How much does the pen cost?",
        "$0.50",
        "$1",
    ),
    "knights": (
        ISLAND + 'You meet two of them, Ada and Bo. Ada says, "We are both knaves."',
        "Which must be true?",
        "Bo is a knight.",
        "Ada is a knight.",
    ),
    "one liar": (
        'One of Ada, Bo and Cy broke a vase. Ada says, "Bo broke it." Bo says, "Ada broke it." '
        'Cy says, "Ada did not break it." Exactly one of them is lying.',
        "Who broke the vase?",
        "Bo",
        "Ada",
        "Cy",
    ),
    "conclusions": (
        "Statements: All pens are tools. Some tools are red. Conclusions: I. Some pens are red. "
        "II. Some red things are tools.",
        "Which of the conclusions follows?",
        "Only II follows",
        "Only I follows",
        "Both follow",
    ),
    "the third statement": (
        "Ada is older than Bo. Bo is older than Cy. Cy is older than Ada.",
        "If the first two statements are true, the third statement is",
        "false",
        "true",
        "uncertain",
    ),
}
LEFT_OPEN = {
    "another verb": (FLOORS + "Bo works on the bottom floor.", "Who lives on the middle floor?", "Cy", "Bo"),
    "a free choice": (
        "Ada, Bo and Cy each choose a colour from red, blue and green. Ada chooses red. Bo chooses blue.",
        "Which colour does Cy choose?",
        "Green",
        "Red",
    ),
    "no solution": (f"{TALKS} Bo speaks first.", "Who speaks last?", "Cy", "Ada"),
    "two right options": (TALKS, "Who could speak first?", "Ada", "Dev"),
}


@pytest.mark.parametrize("case", SOLVED.values(), ids=SOLVED)
def test_a_puzzle_of_each_kind_is_solved(case):
    result = choose(*case)
    assert result.label == 0, result.reason


@pytest.mark.parametrize("case", LEFT_OPEN.values(), ids=LEFT_OPEN)
def test_a_puzzle_whose_reading_is_in_doubt_is_left_open(case):
    assert choose(*case).label is None


def test_left_without_a_distance_means_the_next_seat_of_a_circle_only_by_assumption():
    result = choose(f"{Table.setting} Ada sits to the left of Bo.", "Who must sit next to Bo?", "Ada", "Cy")
    assert (result.label, result.basis) == (0, "assumed") and "right next to" in result.assumptions[0]


def test_an_open_puzzle_names_the_sentence_that_was_not_read():
    context = f"{TALKS} Bo would rather not follow a long talk."
    result = choose(context, "Who could speak first?", "Ada", "Bo")
    assert result.label is None and quoted(context, result.unread) == ["Bo would rather not follow a long talk."]


def test_an_answer_shows_the_rules_that_force_it_or_an_arrangement_that_allows_it():
    forced = choose(TALKS, "Which cannot be true?", "Bo speaks first.", "Dev speaks first.")
    assert "Ada speaks before Bo." in quoted(TALKS, forced.proof)
    assert "Cy speaks immediately after Dev." not in quoted(TALKS, forced.proof)
    allowed = choose(TALKS, "Which could be true?", "Dev speaks second.", "Cy speaks first.")
    assert allowed.arrangement == (("place", "speaker"), ("1", "Ada"), ("2", "Dev"), ("3", "Cy"), ("4", "Bo"))


def test_a_passage_is_read_once_for_all_its_questions():
    answering.read_puzzle.cache_clear()
    labels = [choose(*SOLVED[name]).label for name in ("a condition", "an order", "how many")]
    assert labels == [0, 0, 0] and answering.read_puzzle.cache_info().misses == 1


@pytest.mark.parametrize("kind", [Schedule, Table, Team, Rooms])
def test_every_verdict_on_a_random_scenario_is_that_of_brute_force(kind):
    seen = Counter()
    for seed in range(15):
        writer = kind(random.Random(seed))
        rules, claims = [writer.rule() for _ in range(3)], [writer.simple() for _ in range(4)]
        worlds = [world for world in kind.worlds if all(holds(world) for _, holds in rules)]
        context = " ".join([kind.setting, *(text for text, _ in rules)])
        result = choose(context, "Which must be true?", *(f"{text}." for text, _ in claims))
        for (text, holds), verdict in zip(claims, result.verdicts, strict=True):
            right = {(True,): "must", (False,): "cannot", (False, True): "may", (): "unread"}
            assert verdict in (right[tuple(sorted(set(map(holds, worlds))))], "unread"), (context, text)
            seen[verdict] += 1
    assert seen.keys() >= {"cannot", "may"} and seen["unread"] < seen.total() / 4, seen
