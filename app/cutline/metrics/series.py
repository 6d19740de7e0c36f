"""Sums of gain / (1 + w * odds), as in average precision, at any w without visiting every term again.

Neighbours with nearly equal odds form a run, which is summed by a geometric series around odds near its own.
"""

from collections.abc import Sequence

import numpy as np

from cutline.metrics.arrays import Floats, Ints


def moments_of(gain: Floats, offsets: Floats, runs: Ints, terms: int) -> list[Floats]:
    """The coefficients of each run's series. `offsets` are the run's odds less each term's own."""
    moments = [np.add.reduceat(gain, runs)]
    for _ in range(1, terms):
        gain = gain * offsets
        moments.append(np.add.reduceat(gain, runs))
    return moments


def run_sums(odds: Floats, moments: Sequence[Floats], weight: Floats | float) -> Floats:
    precision = 1 / (1 + weight * odds)
    factor, total = weight * precision, moments[-1].copy()
    for moment in moments[-2::-1]:
        total *= factor
        total += moment
    return total * precision
