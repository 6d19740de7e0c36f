"""The rounding in a sum of weights must decide nothing."""

import numpy as np
import pytest

from cutline.metrics import Areas, Ranking, Threshold
from cutline.metrics.best import Thresholds, best_cut
from cutline.metrics.differences import category_gap, number_gap
from cutline.metrics.goals import Costs, most_value
from cutline.metrics.intervals import Resamples


def test_a_perfect_ranking_never_scores_over_one():
    random = np.random.default_rng(1)
    for _ in range(50):
        areas = Areas(Ranking([1] * 20 + [0] * 5, -np.arange(25), random.random(25)))
        assert min(each := (areas.roc_auc, areas.average_precision(), areas.trapezoid_pr_area())) > 1 - 1e-12
        assert max(each) <= 1


def test_the_order_of_weighted_ties_does_not_move_the_resampled_interval():
    random = np.random.default_rng(1)
    labels, scores, weights = np.tile([1, 0], 15), np.minimum(np.arange(30), 15), random.random(30)
    intervals = [
        Resamples(Ranking(labels[order], scores[order], weights[order])).average_precision_interval(0.5)
        for order in (random.permutation(30) for _ in range(10))
    ]
    assert np.ptp(intervals, axis=0) == pytest.approx([0, 0], abs=1e-9)


def test_of_two_equally_valuable_cuts_the_shorter_wins():
    ranking = Ranking([1, 0, 1], [3, 2, 1], [0.1, 0.2, 0.2])
    assert best_cut(Thresholds(ranking), most_value(Costs(hit=2, review=1))) == Threshold(3)


def test_with_no_gap_the_value_named_is_one_that_some_case_has():
    first = np.array([True, False])
    assert category_gap(np.array([1, 1]), first) == (1, 1, 1)
    assert number_gap(np.array([5.0, 5.0]), first) == (5, 1, 1)
