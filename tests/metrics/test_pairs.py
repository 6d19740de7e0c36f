import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import roc_auc_score
from strategies import any_scores, rows

from cutline.metrics import Ranking, Reliability
from cutline.metrics.distributions import histogram
from cutline.metrics.pairs import Pairs


@given(rows(any_scores, unknown=True))
def test_pairs_are_counted_as_one_would_by_hand(rows):
    labels, scores = rows.repeated()
    positives, negatives = scores[labels == 1, None], scores[labels == 0]
    expected = (positives > negatives).sum(), (positives == negatives).sum(), (positives < negatives).sum()
    assert Pairs(Ranking(*rows)).counts == expected


@given(rows(), st.floats(1e-6, 1), st.booleans())
def test_standardised_partial_auc_is_scikit_learns(rows, share, lower):
    expected = roc_auc_score(rows.labels, rows.scores * (-1 if lower else 1), sample_weight=rows.weights, max_fpr=share)
    assert Pairs(Ranking(*rows, lower_is_better=lower)).standardised_partial_auc(share) == pytest.approx(expected)


@pytest.mark.parametrize("kept", [1, 700, 40_000])
def test_hard_negative_auc_is_the_auc_without_the_easy_negatives(kept):
    random = np.random.default_rng(0)
    positives, negatives = random.normal(1, 1, 70_000), np.sort(random.normal(0, 1, 40_000))
    ranking = Ranking(np.arange(110_000) < 70_000, np.append(positives, negatives))
    expected = roc_auc_score(np.arange(70_000 + kept) < 70_000, np.append(positives, negatives[-kept:]))
    assert Pairs(ranking).hard_negative_auc(kept / 40_000) == pytest.approx(expected, abs=1e-12)


def test_equal_scores_are_at_chance_and_one_class_has_no_area():
    assert Pairs(Ranking([1, 0, 0], [3, 3, 3])).hard_negative_auc(0.2) == pytest.approx(0.1)
    assert Pairs(Ranking([1, 1], [3, 2])).hard_negative_auc(0.2) is None
    assert Pairs(Ranking([0, 0], [3, 2])).standardised_partial_auc(0.2) is None


@given(rows(any_scores), st.booleans())
def test_a_histogram_holds_every_case_in_its_range(rows, lower):
    ranking = Ranking(*rows, lower_is_better=lower)
    span = Reliability(ranking).span
    bins = histogram(ranking, span, span, 8)
    where = bins.edges[1:-1].searchsorted(rows.scores, side="right")
    for label, counted in (1, bins.positives), (0, bins.negatives):
        assert counted.tolist() == np.bincount(where, rows.weights * (rows.labels == label), len(counted)).tolist()


def test_a_close_up_leaves_out_the_other_scores():
    bins = histogram(Ranking([1, 1, 1, 1, 0], [0, 2, 3, 4, 8]), (0, 8), (2, 4), 2)
    assert (bins.edges.tolist(), bins.positives.tolist(), bins.negatives.tolist()) == ([2, 3, 4], [1, 1], [0, 0])
