import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from sklearn.metrics import average_precision_score
from strategies import any_scores, negative_weights, rows

from cutline.metrics import Areas, Lists, Ranking, Reliability, Threshold, Top, areas, intervals, outline, place


def all_intervals(ranking, weight=1.0, size=3):
    figures, spot = Areas(ranking), place(ranking, Top(size), weight)
    matrix, average = spot.confusion(weight), figures.average_precision(weight)
    return [
        (figures.roc_auc, intervals.auc_estimate(ranking, figures.roc_auc).interval),
        (average, intervals.Resamples(ranking, 100).average_precision_interval(average, weight)),
        (matrix.precision, intervals.precision_interval(ranking, spot, weight, fixed_size=True)),
        (matrix.recall, intervals.recall_interval(ranking, spot, weight, fixed_size=True)),
    ]


def ends_of(ranking):
    return np.array([ends for _, ends in all_intervals(ranking)])


def simulated(size, rate=0.2, seed=0):
    random = np.random.default_rng(seed)
    labels = random.random(size) < rate
    return labels, random.normal(size=size) + 1.5 * labels


@pytest.mark.parametrize(("hits", "trials"), [(0, 10), (4, 50), (7, 50), (25, 50), (50, 50), (300, 100_000)])
def test_a_proportion_has_wilsons_interval(hits, trials):
    expected = stats.binomtest(hits, trials).proportion_ci(method="wilson")
    assert intervals.proportion_interval(hits, trials) == pytest.approx(tuple(expected), abs=1e-12)


@pytest.mark.parametrize("trials", [15, 50, 1000])
def test_a_proportion_is_covered_whatever_its_true_value(trials):
    hits, true = np.arange(trials + 1), np.geomspace(1e-5, 0.5, 600)[:, None]
    low, high = intervals.proportion_interval(hits, trials)
    covered = (stats.binom.pmf(hits, trials, true) * ((low <= true) & (true <= high))).sum(axis=1)
    assert covered.min() > 0.91
    assert covered.mean() > 0.95


@given(rows(any_scores))
def test_the_standard_error_is_delongs_with_counts_as_repeated_rows(data):
    labels, scores = data.repeated()
    pairs = (scores[labels == 1, None] > scores[labels == 0]) + 0.5 * (scores[labels == 1, None] == scores[labels == 0])
    ranking = Ranking(*data, counted=True)
    error = intervals.auc_estimate(ranking, pairs.mean()).standard_error
    if min(pairs.shape) == 1:
        assert error is None
    else:
        assert error**2 == pytest.approx(sum(stats.sem(pairs.mean(axis=axis)) ** 2 for axis in (0, 1)), abs=1e-12)


def test_the_standard_error_is_the_same_in_chunks(monkeypatch):
    labels, scores = simulated(500)
    ranking = Ranking(labels, scores.round(1), 1 + np.arange(500) % 3)
    whole = intervals.auc_estimate(ranking, Areas(ranking).roc_auc).standard_error
    monkeypatch.setattr(areas, "CHUNK", 7)
    assert intervals.auc_estimate(ranking, Areas(ranking).roc_auc).standard_error == pytest.approx(whole)


@given(rows(any_scores, st.floats(0.01, 1000), unknown=True), negative_weights, st.floats(0, 40))
def test_every_interval_holds_its_estimate(data, weight, size):
    for value, ends in all_intervals(Ranking(*data), weight, size):
        assert (value is None) == (ends is None)
        if ends:
            assert 0 <= ends[0] <= value + 1e-9
            assert value - 1e-9 <= ends[1] <= 1


@given(rows())
def test_counts_are_evidence_and_the_order_of_rows_is_not(data):
    assert ends_of(Ranking(*data, counted=True)) == pytest.approx(ends_of(Ranking(*data.repeated())))
    assert ends_of(Ranking(*data)) == pytest.approx(ends_of(Ranking(*(column[::-1] for column in data))))


def test_sampling_weights_add_no_evidence():
    labels, scores = simulated(300)
    plain, weighted = all_intervals(Ranking(labels, scores), size=20), Ranking(labels, scores, np.full(300, 8.0))
    assert np.array([ends for _, ends in all_intervals(weighted, size=160)]) == pytest.approx(
        np.array([ends for _, ends in plain])
    )


def test_copies_of_negatives_are_not_evidence():
    ranking = Ranking([1] * 7 + [0] * 43, np.ones(50))
    real = np.array(stats.binomtest(7, 50).proportion_ci(method="wilson"))
    ends = intervals.precision_interval(ranking, place(ranking, Threshold(1)), 100)
    assert ends == pytest.approx(real / (real + 100 * (1 - real)))


def test_a_fully_checked_top_is_not_blurred_by_a_thinly_sampled_rest():
    labels, weights = np.tile([1, 0, 0, 0, 0], 20), np.repeat([1.0, 100.0], 50)
    ranking = Ranking(labels, -np.arange(100), weights)
    ends = intervals.precision_interval(ranking, place(ranking, Top(50)))
    assert ends == pytest.approx(intervals.proportion_interval(10, 50))


def test_a_cut_per_list_pools_the_evidence_of_the_lists():
    labels, scores = simulated(400)
    spot = Lists(labels, scores, np.arange(400) % 4).place(Top(25))
    ends = intervals.precision_interval(Ranking(labels, scores), spot)
    assert ends == pytest.approx(intervals.proportion_interval(spot.confusion().tp, 100))


def test_each_bin_has_the_interval_of_its_own_rows():
    labels, scores = simulated(300)
    ranking = Ranking(labels, scores, lower_is_better=True)
    bins = Reliability(ranking).equal_width(30)
    expected = intervals.proportion_interval(bins.positives, bins.cases)
    assert np.isnan(expected[0]).any()
    np.testing.assert_allclose(intervals.bin_intervals(ranking, Reliability(ranking), bins), expected)


def test_average_precision_agrees_with_resampling_every_row():
    (labels, scores), random = simulated(3000), np.random.default_rng(1)
    drawn = [average_precision_score(labels, scores, sample_weight=random.exponential(size=3000)) for _ in range(300)]
    ranking = Ranking(labels, scores)
    average = Areas(ranking).average_precision()
    ends = intervals.Resamples(ranking).average_precision_interval(average)
    assert ends == pytest.approx(np.quantile(drawn, [0.025, 0.975]), abs=0.01)
    assert ends == intervals.Resamples(ranking).average_precision_interval(average)


def test_bands_hold_the_curve_and_narrow_with_the_root_of_the_rows():
    widths = []
    for size in 1000, 100_000:
        points = outline(Ranking(*simulated(size)))
        (low, high), (least, most) = intervals.recall_band(points, points), intervals.precision_band(points, points, 10)
        assert ((low <= points.recall) & (points.recall <= high)).all()
        assert not ((least > points.precision(10) + 1e-12) | (most < points.precision(10) - 1e-12)).any()
        widths.append(np.trapezoid(high - low, points.false_positive_rate))
    assert widths[0] / widths[1] == pytest.approx(10, rel=0.25)
