"""A few thousand weighted points that stand for millions of rows, in any sum of a smooth function of the score."""

from typing import NamedTuple

import numpy as np

from cutline.metrics.arrays import Floats, run_starts
from cutline.metrics.calibration.sigmoid import Scale
from cutline.metrics.ladder import Ladder

CHUNK = 1 << 15
FEW_ROWS = 1 << 10
NODES = np.cos(np.pi * (np.arange(8) + 0.5) / 8) / 2  # Chebyshev's, on a cell from -1/2 to 1/2
MOMENTS_TO_WEIGHTS = np.linalg.inv(np.vander(NODES, increasing=True))
LOG_ODDS_PER_CELL = 0.5
"""While log odds change by no more across a cell, sums of logistic functions are right to about 1e-11."""


class Points(NamedTuple):
    """Places on a scale. A weight can be negative, so only sums mean anything."""

    x: Floats
    weights: Floats


def condensed(ladder: Ladder, rows: range, sign: float, scale: Scale, width: float) -> Points:
    """Replace the `rows` in each cell of the scale by eight points that have the same first eight moments.

    The rows must lie at finite places on the scale. Where they are too sparse to gain by it, they stay as they are.
    """

    def points(start: int, stop: int) -> Points:
        x = scale.of(ladder.keys[start:stop] * sign)
        return Points(x, np.ones(len(x)) if ladder.weights is None else ladder.weights[start:stop])

    if len(rows) <= FEW_ROWS:
        return points(rows.start, rows.stop)
    cells, moments, sparse = [np.empty(0)], [np.empty((0, len(NODES)))], []
    for start in rows[::CHUNK]:
        x, weights = points(start, min(start + CHUNK, rows.stop))
        offsets = x / width
        cell = np.rint(offsets)
        firsts = run_starts(cell)
        if len(firsts) * len(NODES) > len(x):
            sparse.append(Points(x, weights))
            continue
        offsets -= cell
        terms, sums = weights.copy(), [np.add.reduceat(weights, firsts)]
        for _ in NODES[1:]:
            terms *= offsets
            sums.append(np.add.reduceat(terms, firsts))
        cells.append(cell[firsts])
        moments.append(np.column_stack(sums))
    cell = np.concatenate(cells)
    firsts = run_starts(cell)
    weights = np.einsum("cm,mn->cn", np.add.reduceat(np.vstack(moments), firsts), MOMENTS_TO_WEIGHTS)
    dense = Points(((cell[firsts, None] + NODES) * width).ravel(), weights.ravel())
    return Points(*map(np.concatenate, zip(dense, *sparse, strict=True)))
