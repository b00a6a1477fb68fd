"""Passages that questions share, and holding out by them."""

from dataclasses import replace

import pytest

from focal_questions.passages import passage_key, sharing_a_passage, split_by_passage
from tests.samples import FERRY, HEIGHTS


def test_a_bank_is_split_by_passage_and_by_seed():
    forms = ("Passage {}.", "PASSAGE  {}", "passage {}!")
    bank = [replace(FERRY, id=(n, form), context=form.format(n)) for form in forms for n in range(20)]
    train, held_out = split_by_passage(bank, 0.2, 1)
    assert (len(train), len(held_out), len(set(map(passage_key, held_out)))) == (48, 12, 4)
    assert sharing_a_passage(held_out, train) == []
    assert split_by_passage(bank, 0.2, 1)[1] == held_out != split_by_passage(bank, 0.2, 2)[1]
    with pytest.raises(ValueError, match="one passage"):
        split_by_passage(bank[::20], 0.5, 0)


def test_a_long_passage_with_a_few_words_changed_is_shared_and_a_short_one_is_not():
    long = replace(FERRY, context=f"{HEIGHTS.context} {FERRY.context}")
    edited = [replace(q, context=q.context.replace("ferry", "boat")) for q in (long, FERRY)]
    assert sharing_a_passage([*edited, HEIGHTS], [long, FERRY]) == edited[:1]


def versions(number):
    """Three passages of 40 words, each ten words on from the last, so that only the middle one is like both others."""
    words = [f"w{number}x{place}" for place in range(60)]
    return [replace(FERRY, id=(number, start), context=" ".join(words[start : start + 40])) for start in (0, 20, 10)]


@pytest.mark.parametrize("seed", range(5))
def test_edited_versions_of_a_passage_are_held_out_together(seed):
    first, last, middle = versions(0)
    assert sharing_a_passage([last, middle], [first]) == [middle]
    train, held_out = split_by_passage([each for number in range(10) for each in versions(number)], 0.2, seed)
    assert (len(held_out), len({question.id[0] for question in held_out})) == (6, 2)
    assert sharing_a_passage(held_out, train) == []


@pytest.mark.parametrize("seed", range(5))
def test_one_passage_always_stays_in_train(seed):
    assert tuple(map(len, split_by_passage(versions(0) + versions(1), 0.99, seed))) == (3, 3)
    with pytest.raises(ValueError, match="versions of it"):
        split_by_passage(versions(0), 0.5, seed)


def test_a_stock_phrase_does_not_hide_that_two_passages_are_alike_nor_make_them_so():
    def passage(number, shared):
        words = [f"stock{n}" for n in range(16)] + [f"{'same' if n < shared else number}x{n}" for n in range(24)]
        return replace(FERRY, id=number, context=" ".join(words))

    bank = [passage(number, 12 * (number < 2)) for number in range(20)]
    for seed in range(8):
        held_out = {question.id for question in split_by_passage(bank, 0.5, seed)[1]}
        assert (0 in held_out) == (1 in held_out) and len(held_out) in (10, 11)
