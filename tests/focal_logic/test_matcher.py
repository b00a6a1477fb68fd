from types import SimpleNamespace

import pytest

from focal_logic import Prover
from focal_logic.matching.matcher import Matcher
from tests.focal_logic.asking import JUDGEMENTS, quoted
from tests.samples import save_encoder, save_entailment_model

PRICES = "If the firm raises its prices, it loses customers. The firm increases its prices."


class Agreeable:
    """A matcher that accepts every pair in which both sentences have some word."""

    def __init__(self, word=""):
        self.word = word

    def entailment(self, pairs):
        return [float(all(self.word in sentence for sentence in pair)) for pair in pairs]


def judge_with(matcher, context, statement):
    prover = Prover(matcher=None)
    prover.matcher = matcher
    return prover.prove(context=context, question=statement, options=JUDGEMENTS)


def test_an_accepted_link_is_shown_as_the_one_assumption():
    result = judge_with(Agreeable("prices"), PRICES, "The firm loses customers.")
    assert (result.answer, result.basis, len(quoted(PRICES, result.proof))) == ("True", "assumed", 2)
    assert result.assumptions == ('"the firm raises its prices" is taken to mean "the firm increases its prices".',)


def test_without_a_matcher_a_near_match_leaves_the_question_open():
    assert judge_with(None, PRICES, "The firm loses customers.").answer is None


@pytest.mark.parametrize("word", ["raises", "increases"])
def test_a_link_has_to_be_entailed_in_both_directions(word):
    one_way = SimpleNamespace(entailment=lambda pairs: [float(word in first) for first, _ in pairs])
    assert judge_with(one_way, PRICES, "The firm loses customers.").answer is None


def test_a_link_is_never_the_only_step():
    assert judge_with(Agreeable(), "The firm increases its prices.", "The firm raises its prices.").answer is None


def test_a_literal_proof_never_loads_the_matcher():
    prover = Prover(matcher="no/such-model")
    assert (
        prover.prove(context="All owls fly. Pip is an owl.", question="Pip flies.", options=JUDGEMENTS).basis
        == "proved"
    )


@pytest.mark.parametrize(
    "context, statement",
    [
        ("Ana might be a pilot.", "Ana is a pilot."),
        ("Ana is a former pilot.", "Ana is a pilot."),
        ("Ben thinks that Ana is a pilot.", "Ana is a pilot."),
        ("Ana wants to fly a plane.", "Ana flies a plane."),
        ("Ana is a pilot.", "Bo is a pilot."),
    ],
)
def test_no_matcher_can_drop_a_hedge_or_swap_a_name(context, statement):
    assert judge_with(Agreeable(), context, statement).answer in ("Unknown", None)


def test_a_link_that_would_contradict_the_passage_is_dropped():
    result = judge_with(Agreeable("prices"), f"{PRICES} The firm does not lose customers.", "The firm grows.")
    assert result.answer is None and not result.contradiction


def test_a_score_is_the_probability_of_the_entailment_label(tmp_path):
    matcher = Matcher(save_entailment_model("bert", tmp_path))
    pairs = [("the cat is on the mat", "the cat"), ("a", "the cat")]
    tokenizer, model, _ = matcher.loaded
    alone = [model(**tokenizer(*pair, return_tensors="pt")).logits.softmax(-1)[0, 1].item() for pair in pairs]
    assert matcher.entailment(pairs) == pytest.approx(alone, abs=1e-5)


def test_a_matcher_that_cannot_serve_is_refused_with_advice(tmp_path):
    with pytest.raises(OSError, match="--matcher none"):
        Matcher(str(tmp_path / "missing")).entailment([("a", "b")])
    with pytest.raises(ValueError, match="no label for entailment"):
        Matcher(str(save_encoder("bert", tmp_path / "encoder"))).entailment([("a", "b")])
