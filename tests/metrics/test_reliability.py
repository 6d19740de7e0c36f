import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import brier_score_loss
from strategies import any_scores, negative_weights, rows

from cutline.metrics import Ranking, Reliability


def assert_bins_hold_their_rows(bins, labels, scores, weights):
    which = np.searchsorted(bins.edges[1:-1], scores, side="right")
    cases, positives, sums = (np.bincount(which, weights * x, len(bins.cases)) for x in (1, labels, scores))
    assert bins.cases == pytest.approx(cases, rel=1e-12)
    assert bins.positives == pytest.approx(positives, rel=1e-12)
    assert bins.mean_score[cases > 0] == pytest.approx(sums[cases > 0] / cases[cases > 0], abs=1e-12)


@given(rows(), negative_weights)
def test_brier_agrees_with_scikit_learn(rows, weight):
    expected = brier_score_loss(rows.labels, rows.scores, sample_weight=rows.reweighted(weight))
    assert Reliability(Ranking(*rows)).brier(weight) == pytest.approx(expected, abs=1e-12)


@given(rows(), negative_weights, st.booleans(), st.sampled_from(["equal_width", "equal_count"]))
def test_bins_agree_with_counting(rows, weight, lower_is_better, kind):
    bins = getattr(Reliability(Ranking(*rows, lower_is_better=lower_is_better)), kind)(10, weight)
    assert_bins_hold_their_rows(bins, rows.labels, rows.scores, rows.reweighted(weight))


@pytest.mark.parametrize("lower_is_better", [False, True])
def test_equal_count_bins_of_a_long_list(lower_is_better):
    random = np.random.default_rng(0)
    scores = random.random(50_000) ** 3
    labels = random.random(len(scores)) < scores
    bins = Reliability(Ranking(labels, scores, lower_is_better=lower_is_better)).equal_count()
    assert bins.cases.tolist() == [5000] * 10
    assert_bins_hold_their_rows(bins, labels, scores, np.ones(len(scores)))


@given(rows(any_scores, unknown=True), st.integers(1, 4), st.sampled_from(["equal_width", "equal_count"]))
def test_weight_equals_copies(rows, weight, kind):
    weighted = getattr(Reliability(Ranking(*rows)), kind)(5, weight)
    copied = getattr(Reliability(Ranking(*rows.repeated(weight))), kind)(5)
    assert weighted.edges.tolist() == copied.edges.tolist()
    assert weighted.cases.tolist() == copied.cases.tolist()
    assert weighted.cases.sum() == np.count_nonzero(rows.repeated(weight)[0] >= 0)


@pytest.mark.parametrize("certain", [1, 100])
def test_bins_are_closed_on_the_left_and_the_last_on_both_sides(certain):
    scores = np.array([0, 30, 60, 70, 100]) / (100 / certain)
    bins = Reliability(Ranking([1, 0, 1, 0, 1], scores), certain).equal_width()
    assert bins.cases.tolist() == [1, 0, 0, 1, 0, 0, 1, 1, 0, 1]


def test_only_probabilities_have_a_brier_score():
    assert Reliability(Ranking([1, 0], [80, 40])).brier() is None
    assert Reliability(Ranking([1, 0], [80, 40]), certain=100).brier() == pytest.approx(0.1)
    assert Reliability(Ranking([1, 0], [0.2, 0.4], lower_is_better=True)).brier() is None
