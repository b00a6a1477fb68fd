import pytest

from focal_reasoner.compare.question_types import QUESTION_TYPES, question_type

STEMS = {
    "Necessary Assumptions": [
        "What is the mayor assuming?",
        "Which must be assumed for the claim to be validly drawn?",
    ],
    "Sufficient Assumptions": ["Which assumption, if added, makes the argument valid?"],
    "Strengthen": ["Which option best supports the doctor’s advice?", "Which fact makes the conclusion more likely?"],
    "Weaken": ["WHICH FACT WEAKENS THE PLAN? (Choose one.)", "What casts doubt on the vet's explanation?"],
    "Evaluation": ["What would you need to know to judge the plan?"],
    "Implication": ["Which cannot be true?", "What can be inferred?", "Ann has doubts. Which must be true?"],
    "Conclusion/Main Point": ["What is the main idea of the letter?"],
    "Most Strongly Supported": ["The survey best supports which claim?", "What is best supported by the survey?"],
    "Explain or Resolve": ["Which finding best explains Ann's doubt?", "What helps to explain why they disagree?"],
    "Principle": ["Which principle lies behind the judge's ruling?"],
    "Dispute": ["The text best supports the view that Ann and Bob disagree about"],
    "Technique": ["Bob answers Ann's argument by ___.", "Which method does Bob use in his reply?"],
    "Role": ["What role does the claim that <b>frost weakens roads</b> play?"],
    "Identify a Flaw": ["What is wrong with Tom's reasoning?"],
    "Match Flaws": ["Which argument makes the same mistake?"],
    "Match Structures": ["Which argument has the same structure as Tom's?"],
    "Others": ["What is the capital of France?", "Which word best completes the passage?", "", "???"],
}


@pytest.mark.parametrize("name", QUESTION_TYPES)
def test_a_stem_gives_its_type(name):
    assert [question_type(stem, "Frost weakens roads.") for stem in STEMS[name]] == [name] * len(STEMS[name])


def test_a_stem_at_the_end_of_the_context_counts_only_where_there_is_no_other():
    context = "Tom has a flaw. He says that it will rain. What would weaken his claim?"
    assert (question_type("", context), question_type("Which must be true?", context)) == ("Weaken", "Implication")
