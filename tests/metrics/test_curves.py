import numpy as np
import pytest
from hypothesis import given
from sklearn import metrics as oracle
from strategies import any_scores, negative_weights, rows

from cutline.metrics import Ranking, curve, outline, place_at_row


@given(rows(), negative_weights)
def test_full_curves_agree_with_scikit_learn(rows, weight):
    points = curve(Ranking(*rows))
    weights = rows.reweighted(weight)
    fpr, tpr, scores = oracle.roc_curve(rows.labels, rows.scores, sample_weight=weights, drop_intermediate=False)
    precision, _, _ = oracle.precision_recall_curve(rows.labels, rows.scores, sample_weight=weights)
    assert points.false_positive_rate == pytest.approx(fpr, abs=1e-12)
    assert points.recall == pytest.approx(tpr, abs=1e-12)
    assert points.precision(weight)[1:] == pytest.approx(precision[-2::-1], abs=1e-12)
    assert points.scores[1:].tolist() == scores[1:].tolist()


@given(rows(any_scores, unknown=True))
def test_every_outline_point_is_a_real_cut(rows):
    ranking = Ranking(*rows)
    points = outline(ranking, detail=3)
    assert points.flagged.rows[[0, -1]].tolist() == [0, ranking.rows]
    for at in range(1, len(points.scores), 5):
        place = place_at_row(ranking, points.flagged.rows[at])
        matrix = place.confusion()
        assert [matrix.tp, matrix.fp] == pytest.approx([points.flagged.positives[at], points.flagged.negatives[at]])
        assert points.scores[at] == -place.key


def test_an_outline_is_small_yet_shows_every_step_when_zoomed():
    random = np.random.default_rng(0)
    labels = random.random(100_000) < 0.3
    ranking = Ranking(labels, random.normal(size=len(labels)) + labels)
    assert len(outline(ranking).scores) <= 1000

    full, zoomed = curve(ranking), outline(ranking, false_positive_rate=(0.2, 0.202))
    in_view = (full.false_positive_rate >= 0.2) & (full.false_positive_rate <= 0.202)
    assert in_view.sum() > 200
    assert set(full.flagged.rows[in_view]) <= set(zoomed.flagged.rows)
