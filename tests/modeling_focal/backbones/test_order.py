"""The order of the options does not sway a language model, and options that refer to others keep their meaning."""

from dataclasses import replace
from itertools import permutations

import pytest
import torch
from torch.testing import assert_close

from data_collators import Question
from modeling_focal.backbones import language_model as language_module
from modeling_focal.processing.option_order import option_places
from tests.modeling_focal.backbones.test_listed import (
    UNEVEN,
    own_scores,
    stock_logits,
    stock_model,
    stock_scores,
    untrained,
)
from tests.processes import ROOT
from tests.samples import FERRY, RULES, batch_of, build, read_jsonl, reordered

BOTH, NONE = (Question(**row) for row in read_jsonl((ROOT / "tests/cases/both_a_and_b.jsonl").read_text()))


def places(*options, context="", question=""):
    return option_places(Question(context=context, question=question, options=options))


def prompts(model, processor, *questions, calls=1):
    """The texts that reach a decoder."""
    rows = []
    hook = model.encoder.register_forward_pre_hook(
        lambda _, __, given: rows.extend(given["input_ids"]), with_kwargs=True
    )
    for _ in range(calls):
        model(**batch_of(processor, *questions))
    hook.remove()
    return [processor.tokenizer.decode(row, skip_special_tokens=True).strip() for row in rows]


@pytest.mark.parametrize("model_type", ["llama", "t5"])
def test_no_order_changes_a_score_even_with_a_head_and_a_cut(encoders, model_type):
    model, processor = build(encoders(model_type), max_seq_length=120)
    orders = [list(order) for order in permutations(range(3))]
    scores = own_scores(model, processor, [reordered(RULES, order) for order in orders])
    assert processor.features([RULES])[0]["cut"][0] and scores[0].std() > 0.01
    assert_close(scores, [scores[0][order] for order in orders])


@pytest.mark.parametrize("model_type", ["gpt2", "t5"])
def test_one_pass_is_the_stock_model_on_the_order_given(encoders, model_type):
    stock = stock_model(encoders(model_type), model_type)
    expected = [stock_logits(*stock, q, q.options).softmax(0) for q in UNEVEN]
    assert_close(own_scores(*untrained(encoders(model_type), rotate_options=False), UNEVEN), expected)


@pytest.mark.parametrize("how", ["by length", "padded", "sharded"])
def test_each_question_of_a_batch_gets_its_own_passes(encoders, how, monkeypatch):
    folder, questions = encoders("llama"), [RULES, BOTH, FERRY, NONE]
    model, processor = untrained(folder, row_layout="padded" if how == "padded" else "auto")
    monkeypatch.setattr(language_module, "is_sharded", lambda _: how == "sharded")
    rules, ferry = stock_scores(folder, "llama", [RULES, FERRY])
    both = stock_logits(*stock_model(folder, "llama"), BOTH, BOTH.options).softmax(0)
    (none,) = stock_scores(folder, "llama", [NONE], last=["None of the above"])
    assert_close(own_scores(model, processor, questions), [rules, both, ferry, none])
    assert len(prompts(model, processor, *questions)) == (16 if how == "sharded" else 3 + 1 + 4 + 3)


@pytest.mark.parametrize("is_training", [False, True])
def test_options_that_refer_to_others_keep_their_meaning_in_every_prompt(encoders, is_training):
    model, processor = untrained(encoders("gpt2"))
    torch.manual_seed(0)
    both, none = (set(prompts(model.train(is_training), processor, q, calls=25)) for q in (BOTH, NONE))
    assert [text.partition("Options:\n")[2] for text in both] == [
        "(A) Ines\n(B) Otto\n(C) Pia\n(D) Both A and B\nAnswer:"
    ]
    assert len(none) == (6 if is_training else 3) and all("(D) None of the above\n" in text for text in none)


@pytest.mark.parametrize(
    "option",
    [
        *("Both A and B", "A and C only", "(a) and (b)", "Neither A nor B", "both a & b", "A, B, C", "1 and 2"),
        *("Same as B", "All except C", "Options 1 and 3", "The first two", "The first and second answers"),
        *("Both A and B are mammals", "Like (B), but faster", "None of the following"),
    ],
)
@pytest.mark.parametrize("others", [("pear", "fig", "apple"), ("z", "y", "x")])
def test_an_option_that_names_others_keeps_them_all_in_place(option, others):
    assert places(*others, option) == [[0, 0], [1, 0], [2, 0], [3, 0]]


@pytest.mark.parametrize(
    "option",
    ["None of the above", "All of the above.", "none of these", "All the above are correct", "The above are all wrong"],
)
def test_an_option_about_the_rest_closes_the_list(option):
    assert places("pear", "fig", "kiwi", option) == [[2, 1], [0, 1], [1, 1], [3, 0]]
    assert places(option, "kiwi", "fig", "pear") == [[3, 0], [1, 1], [0, 1], [2, 1]]


def test_above_means_only_the_options_before_it():
    assert places("pear", "fig", "Both of the above", "kiwi") == [[0, 0], [1, 0], [2, 0], [3, 0]]
    assert places("pear", "fig", "None of the above", "All of the above") == [[1, 1], [0, 1], [3, 0], [2, 0]]


def test_a_question_may_name_an_option_too():
    assert places("pear", "fig", question="Apart from option B, which is a fruit?") == [[0, 0], [1, 0]]
    assert places("pear", "fig", question="Which is small? Answer A or B.") == [[1, 1], [0, 1]]
    assert places("Option 2", "Neither", context="Option 1 is a lease, and option 2 a loan.") == [[1, 1], [0, 1]]


def test_options_that_are_just_the_letters_stand_at_their_own():
    assert places("C", "A", "B") == places("(C)", "(A)", "(B)") == [[2, 0], [0, 0], [1, 0]]


@pytest.mark.parametrize(
    "options",
    [
        ("A and B", "B and C", "A and C"),
        ("1 only", "2 only", "Both 1 and 2"),
        ("3", "1", "2", "1.2"),
        ("Choice 2", "Choice 1"),
        ("I only", "I and II", "II and III"),
        ("Vitamins A and C", "Plan B", "A cat"),
        ("He regrets his first choice", "Two of them left", "None of the cats sleep"),
        ("Both A and B win", "C wins", "Nobody wins"),
    ],
)
def test_letters_and_numbers_that_name_no_option_leave_them_free(options):
    assert all(is_free for _, is_free in places(*options, context="Teams A, B and C play."))


def test_a_batch_without_the_places_is_refused(encoders):
    model, processor = untrained(encoders("t5"))
    with pytest.raises(ValueError, match="needs option_places"):
        model(**batch_of(processor, replace(FERRY, context="")) | {"option_places": None})
