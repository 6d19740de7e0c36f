import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from strategies import any_scores, rows

from cutline.metrics import Areas, Ranking, comparison
from cutline.metrics.comparison import AucEarned, OwnPicks, delong_test, lead_interval
from cutline.metrics.intervals import Evidence


def pairs_in_order(labels, scores):
    positives, negatives = scores[labels == 1, None], scores[labels == 0]
    return (positives > negatives) + 0.5 * (positives == negatives)


def paired(labels, first, second, weights=None, **options):
    rankings = Ranking(labels, first, weights, **options), Ranking(labels, -second, weights, lower_is_better=True)
    difference = Areas(rankings[0]).roc_auc - Areas(rankings[1]).roc_auc
    return delong_test(labels, (first, -second), rankings, difference, weights)


@given(rows(any_scores, unknown=True), st.randoms())
def test_the_paired_test_is_delongs_with_counts_as_repeated_rows(data, random):
    other = data._replace(scores=np.array(random.sample(data.scores.tolist(), len(data.scores))))
    gaps = pairs_in_order(*data.repeated()) - pairs_in_order(*other.repeated())
    test = paired(data.labels, data.scores, other.scores, data.weights, counted=True)
    if min(gaps.shape) == 1:
        assert test.z is None
    elif (error := np.hypot(*(stats.sem(gaps.mean(axis=axis)) for axis in (0, 1)))) > 1e-9:
        z = gaps.mean() / error
        assert (test.z, test.p) == pytest.approx((z, 2 * stats.norm.sf(abs(z))), abs=1e-9)


def test_neither_chunks_nor_a_common_sampling_weight_move_the_test(monkeypatch):
    random = np.random.default_rng(0)
    labels = random.integers(0, 2, 200)
    first, second = random.normal(size=(2, 200)) + labels
    whole = paired(labels, first, second)
    monkeypatch.setattr(comparison, "CHUNK", 3)
    assert paired(labels, first, second, np.full(200, 9.0)).z == pytest.approx(whole.z)
    assert paired(labels, first, 2 * first)[:2] == (0, 1)


def test_auc_is_earned_by_each_positive_in_turn():
    earned = AucEarned(Ranking([0, 1, 0, 0, 1, 0, 0, 0], -np.arange(8)))
    assert [earned.by_best(found) for found in (0, 1, 2)] == pytest.approx([0, 5 / 12, 8 / 12])


def test_the_lead_has_newcombes_interval_slightly_widened():
    (low, high), (other_low, other_high) = (stats.binomtest(n, 70).proportion_ci(method="wilson") for n in (20, 12))
    expected = 8 - np.hypot(20 - 70 * low, 70 * other_high - 12), 8 + np.hypot(70 * high - 20, 12 - 70 * other_low)
    ends = lead_interval(*(OwnPicks(Evidence(n), Evidence(70 - n), 0) for n in (20, 12)))
    assert ends[0] <= expected[0] < expected[1] <= ends[1]
    assert np.diff(ends) < 1.1 * np.diff(expected)


def test_picks_with_no_outcome_cannot_lose():
    low, _ = lead_interval(OwnPicks(Evidence(20), Evidence(30), 0), OwnPicks(Evidence(0), Evidence(0), 50))
    assert low < 0
