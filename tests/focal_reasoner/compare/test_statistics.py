import numpy as np
import pytest
from scipy import stats

from benchmarks.false_alarms import simulate
from focal_reasoner.compare.statistics import accuracy_interval, paired_test


def credits(*patterns):
    return np.array([[float(hit) for hit in pattern] for pattern in patterns])


def test_one_seed_gives_the_paired_t_test_and_jeffreys_interval():
    ours, theirs = np.random.default_rng(0).integers(2, size=(2, 1, 200)).astype(float)
    found, expected = paired_test(ours, theirs), stats.ttest_rel(ours[0], theirs[0])
    assert found["uncorrected_p"] == pytest.approx(expected.pvalue)
    assert found["interval"] == pytest.approx(list(expected.confidence_interval()))
    # Brown, Cai and DasGupta's table has this for 3 of 10.
    assert accuracy_interval(credits("1110000000")) == pytest.approx([0.093, 0.606], abs=1e-3)


def test_seeds_that_differ_far_more_than_the_questions_give_welchs_test_over_seeds():
    random = np.random.default_rng(0)
    ours, theirs = (random.random((3, 50_000)) < np.c_[rates] for rates in ([0.5, 0.7, 0.9], [0.4, 0.45, 0.6]))
    expected = stats.ttest_ind(ours.mean(1), theirs.mean(1), equal_var=False)
    assert paired_test(ours * 1.0, theirs * 1.0)["uncorrected_p"] == pytest.approx(expected.pvalue, rel=0.01)


def test_seeds_that_agree_add_nothing():
    ours, theirs = "1101101111", "1001001010"
    assert paired_test(credits(ours, ours), credits(theirs, theirs)) == paired_test(credits(ours), credits(theirs))
    assert accuracy_interval(credits(ours, ours)) == pytest.approx(accuracy_interval(credits(ours)))


@pytest.mark.parametrize(
    ("ours", "theirs", "p_value"),
    [("1", "0", 1), ("111", "000", 0.25), ("101", "101", 1), ("1" * 32, "0" * 4 + "1" * 28, 0.125)],
)
def test_a_few_questions_that_all_agree_give_no_certainty(ours, theirs, p_value):
    found = paired_test(credits(ours), credits(theirs))
    assert found["uncorrected_p"] == p_value and found["interval"][0] < 0 < found["interval"][1]


@pytest.mark.parametrize(("seeds", "spread", "rivals"), [(1, 0, 1), (3, 0.05, 1), (1, 0, 3)])
def test_equal_configurations_are_told_apart_about_one_time_in_twenty(seeds, spread, rivals):
    shares = simulate(seeds=seeds, questions=300, spread=spread, trials=400, rivals=rivals)
    assert 0.02 <= shares["told apart"] <= 0.08 and shares["interval holds"] >= 0.91
    assert seeds == 1 or shares["if seeds are ignored"] > 0.3
