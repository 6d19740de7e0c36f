"""Intervals for a share, in closed form. Arrays give arrays, with NaN where a share is undefined."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from cutline.metrics.arrays import Floats, ratios
from cutline.metrics.intervals.evidence import Evidence

Interval = tuple[float, float]

Z = 1.959963984540054
MOST_WIDENING = 1.6
RARE_COUNTS = 0.0, 1.0, 2.0, 3.0, 4.0
RARE_MEANS = 0.0, 0.051293, 0.355362, 0.817691, 2.1
"""The Poisson means that reach each rare count one time in twenty. The last only hands over to Wilson's own bound."""


def proportion_interval(hits: ArrayLike, trials: ArrayLike, z: float = Z) -> tuple[Floats, Floats]:
    """Wilson's interval, widened where there are under four hits or misses, since it covers too rarely there.

    Brown, Cai and DasGupta (2001), Interval estimation for a binomial proportion.
    """
    hits, trials = np.broadcast_arrays(np.asarray(hits, dtype=np.float64), np.asarray(trials, dtype=np.float64))
    counts = np.maximum([hits, trials - hits], 0)
    low, high = ratios(np.minimum(_wilson_least(counts, trials, z), _rare_least(counts)), trials)
    return low, 1 - high


def share_interval(part: Evidence, rest: Evidence, z: float = Z) -> tuple[Floats, Floats]:
    """For part / (part + rest): the interval of the real observations, with each end then scaled up to cases."""
    hits = part.observations
    ends = np.array(proportion_interval(hits, hits + rest.observations, z))
    low, high = ends * part.grain / (ends * part.grain + (1 - ends) * rest.grain)
    return low, high


def fixed_size_z(picks: Sequence[tuple[Evidence, Evidence]], marginal: float, z: float = Z) -> float:
    """What takes the place of `z` for the positives and negatives in lists of a fixed size.

    There, a chance gain of one case pushes out another, which is positive at the `marginal` rate of the list's end. The
    binomial variance is right only if that is the rate of the whole list.
    """
    actual = binomial = 0.0
    for pair in picks:
        cases = [float(part.cases + part.grain) for part in pair]  # one more of each, so that neither variance is 0
        positives, negatives = (count * float(part.grain) for count, part in zip(cases, pair, strict=True))
        rate = cases[0] / sum(cases)
        actual += (1 - marginal) ** 2 * positives + marginal**2 * negatives
        binomial += (1 - rate) ** 2 * positives + rate**2 * negatives
    return z * math.sqrt(min(max(actual / binomial, 1.0), MOST_WIDENING**2)) if binomial else z


def count_interval(count: Floats) -> tuple[Floats, Floats]:
    """For the mean of a count of independent events: `proportion_interval` with endlessly many trials."""
    centre, reach = count + Z**2 / 2, Z * np.sqrt(count + Z**2 / 4)
    return np.minimum(count**2 / (centre + reach), _rare_least(count)), centre + reach


def single(ends: tuple[Floats, Floats]) -> Interval | None:
    """One interval as plain numbers, or None where it is undefined."""
    return None if np.isnan(ends[0]) else (float(ends[0]), float(ends[1]))


def _wilson_least(counts: Floats, trials: Floats, z: float) -> Floats:
    """Wilson's lower bound times the trials, in a form that is exactly 0 for a count of 0."""
    reach = z * np.sqrt(ratios(counts[0] * counts[1], trials) + z**2 / 4)
    return np.asarray(counts**2 / (counts + z**2 / 2 + reach))


def _rare_least(counts: Floats) -> Floats:
    return np.interp(counts, RARE_COUNTS, RARE_MEANS, right=np.inf)
