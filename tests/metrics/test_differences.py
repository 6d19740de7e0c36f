import numpy as np
import pytest
from hypothesis import given
from scipy.stats import ks_2samp
from strategies import any_scores, rows

from cutline.metrics.differences import category_gap, chance_gap, number_gap


@given(rows(scores=any_scores))
def test_the_gap_in_numbers_is_the_kolmogorov_smirnov_distance(data):
    labels, values = data.repeated()
    first, second = values[labels == 1], values[labels == 0]
    gap = number_gap(data.scores, data.labels == 1, data.weights)
    assert gap.size == pytest.approx(max(abs((first <= at).mean() - (second <= at).mean()) for at in values))
    assert (gap.first, gap.second) == pytest.approx(((first <= gap.value).mean(), (second <= gap.value).mean()))


def test_a_long_column_is_within_a_tenth_of_a_point():
    values = np.random.default_rng(0).normal(size=50_000)
    first = np.arange(50_000) < 9000
    values[first] += 0.3
    expected = ks_2samp(values[first], values[~first], method="asymp").statistic
    assert number_gap(values, first).size == pytest.approx(expected, abs=0.001)


def test_blanks_can_be_the_difference():
    gap = number_gap(np.array([np.nan] * 3 + [1, 2, 3, 4, np.nan]), np.arange(8) < 3)
    assert (np.isnan(gap.value), gap.first, gap.second) == (True, 1, 0.2)


def test_the_category_that_differs_most():
    assert category_gap(np.array([0, 1, 1, 1, 0, 2, 3, 0]), np.arange(8) < 4) == (1, 0.75, 0)


def test_a_random_split_rarely_passes_for_a_difference():
    random = np.random.default_rng(1)
    gaps = [number_gap(random.random(400), np.arange(400) < 100).size for _ in range(400)]
    assert 0.01 < np.mean(np.greater(gaps, chance_gap(100, 300))) < 0.07
