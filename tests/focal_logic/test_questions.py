import pytest

from focal_logic import Prover, prove
from tests.focal_logic.asking import choose, judge, quoted

# The right option is starred.
QUESTIONS = [
    (
        "Will is taller than May. May is taller than Bill.",
        "Is Will taller than Bill?",
        "*Yes|No",
    ),
    (
        "All cats purr. Tom is a cat.",
        "Does Tom purr?",
        "*Yes|No",
    ),
    (
        "All cats purr. Tom purrs.",
        "Does it follow that Tom is a cat?",
        "Yes|*No",
    ),
    (
        "All cats purr. Tom purrs. Therefore, Tom is a cat.",
        "Is the argument valid?",
        "Valid|*Invalid",
    ),
    (
        "All cats purr. Tom is a cat.",
        "What can we conclude?",
        "*Tom purrs.|Tom barks.|All that purrs is a cat.",
    ),
    (
        "Ann is older than Bob. Bob is older than Cy.",
        "Who is the youngest?",
        "Ann|Bob|*Cy",
    ),
    (
        "Ann is older than Bob. Cy is older than Bob.",
        "Who is the oldest?",
        "Ann|Bob|Cy|*Cannot be determined",
    ),
    (
        "Ann is older than Bob. Bob is older than Cy.",
        "Which conclusion is invalid?",
        "Ann is older than Cy.|*Cy is older than Ann.",
    ),
    (
        "All cats are animals. Rex is an animal. So Rex is a cat.",
        "Does this follow?",
        "Yes|*No",
    ),
    (
        "All students except Bob passed.",
        "Did Bob pass?",
        "Yes|*No",
    ),
    (
        "Some cats are black.",
        "Which must be true?",
        "All cats are black.|No cats are black.|*Nothing follows",
    ),
    (
        "Ann, Bob, Cy and Di sit in a row. Ann sits at the left end. Bob and Cy sit next to each other. Di is not "
        "next to Ann.",
        "Where does Di sit?",
        "*At the right end|Second from the left|Third from the left",
    ),
    (
        "Ann, Bob and Cy live on different floors of a three-storey house. Ann lives above Bob. Cy lives on the "
        "top floor.",
        "Who lives on the first floor?",
        "Ann|*Bob|Cy",
    ),
    (
        "Five talks, A, B, C, D and E, are held from Monday to Friday, one per day. A is on Wednesday. B is the "
        "day after A. C is before D. E is on Friday.",
        "Which talk is on Monday?",
        "A|B|*C|D",
    ),
    (
        "Four people are in a queue: Al, Bo, Cy, Di. Al is at the front. Bo is directly behind Cy. Di is not last.",
        "Which is a possible order, from front to back?",
        "*Al, Di, Cy, Bo|Al, Cy, Bo, Di|Di, Al, Cy, Bo",
    ),
    (
        "Bo likes tea. Ann likes coffee.",
        "What does Ann like?",
        "tea|*coffee",
    ),
    (
        "A > B. B > C.",
        "Which must be true?",
        "*A > C|C > A",
    ),
]
OWLS = "All owls are birds. Pip is an owl."


@pytest.mark.parametrize("context, question, options", QUESTIONS)
def test_each_kind_of_question_is_proved(context, question, options):
    result = choose(context, question, *options.replace("*", "").split("|"))
    assert result.basis == "proved" and options.split("|")[result.label].startswith("*")


@pytest.mark.parametrize(
    "question, label",
    [
        ("Which one of the following can be properly inferred from the passage?", 0),
        ("If the statements above are true, which must also be true?", 0),
        ("Which must be false?", 1),
        ("Each of the following could be true EXCEPT:", 1),
        ("Which of these CANNOT be true?", 1),
        ("Which, if true, most strengthens the argument?", None),
        ("Which is an assumption that the argument requires?", None),
        ("Which most accurately expresses the main conclusion?", None),
    ],
)
def test_the_stem_decides_what_is_sought(question, label):
    result = choose(OWLS, question, "Pip is a bird.", "Pip is not a bird.", "All birds are owls.")
    assert result.label == label and (result.reason is None) == (label is not None)


def test_two_options_that_fit_give_no_answer_and_are_named():
    result = choose(OWLS, "Which must be true?", "Pip is a bird.", "Some birds are owls.", "Pip is no owl.")
    assert (result.label, result.fitting, result.verdicts) == (None, (0, 1), ("must", "must", "cannot"))


def test_a_passage_that_contradicts_itself_proves_nothing():
    passage = f"{OWLS} Bo is tall. Pip is not a bird."
    result = judge(passage, "Bo is tall.")
    assert result.label is None and "contradicts itself" in result.reason
    assert quoted(passage, result.contradiction) == ["All owls are birds.", "Pip is an owl.", "Pip is not a bird."]


@pytest.mark.parametrize(
    "context",
    [
        "Some people sit around a round table. A is to the left of B. B is to the left of C.",
        "A is to the left of B. B is to the left of C. Only one of these statements is true.",
        "Tom says:\nA is to the left of B.\nB is to the left of C.",
    ],
)
def test_statements_that_do_not_make_a_row_are_not_chained(context):
    assert choose(context, "Which must be true?", "A is to the left of C.", "C is to the left of A.").label is None


def test_a_runner_who_is_counted_but_not_named_may_be_first():
    context = "Five runners race. Ann finishes before Bob. Bob finishes before Cy."
    assert choose(context, "Who finishes first?", "Ann", "Bob", "Cy", "It cannot be determined").label in (3, None)


def test_the_second_of_the_named_is_the_second_only_if_there_are_no_others():
    result = choose("Ann is older than Bob. Bob is older than Cy.", "Who is the second oldest?", "Ann", "Bob", "Cy")
    assert (result.answer, result.basis) == ("Bob", "assumed") and "all that there are" in result.assumptions[0]


def test_an_answer_from_the_lack_of_a_proof_needs_everything_read():
    asked = "Which must be true?", "All birds are owls.", "Pip is no bird.", "Nothing follows"
    assert choose(OWLS, *asked).label == 2
    result = choose(f"{OWLS} Sunlight, pale and wintry, came slanting in.", *asked)
    assert result.label is None and result.unread


def test_a_proof_beside_an_unread_sentence_about_something_else_is_assumed():
    result = judge(f"{OWLS} Sunlight, pale and wintry, came slanting in.", "Pip is a bird.")
    assert (result.answer, result.basis) == ("True", "assumed") and "something else" in result.assumptions[0]


def test_a_kind_that_the_rules_take_for_granted_leaves_the_question_open():
    rules = "If an animal barks, it bites. If an animal jumps, it does not bite."
    assert judge(f"{rules} Kiki jumps.", "Kiki barks.").answer is None
    assert judge(f"{rules} Kiki jumps. Kiki is an animal.", "Kiki barks.").answer == "False"


def test_a_fact_gains_no_detail_where_a_yes_or_no_is_asked():
    assert choose("If Sam studies hard, he passes. Sam studies.", "Will Sam pass?", "Yes", "No").label is None


def test_a_question_at_the_end_of_the_context_is_found():
    assert choose("Ann is older than Bob. Who is the oldest?", "", "Bob", "Ann").answer == "Ann"


def test_options_given_as_one_text_are_refused():
    with pytest.raises(TypeError, match="list of texts"):
        prove(context=OWLS, options="Pip is a bird.", matcher=None)


def test_a_missing_spacy_model_is_named_with_the_command_that_installs_it():
    with pytest.raises(OSError, match="python -m spacy download no_such_model"):
        Prover(spacy_model="no_such_model").prove(context=OWLS, options=["Pip is a bird.", "Pip is tall."])
