"""Array types, and the conventions that every metric shares."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.signedinteger[Any]]
Flags = NDArray[np.bool_]

POSITIVE, NEGATIVE, NO_OUTCOME = 1, 0, -1


def ratio(part: float, whole: float) -> float | None:
    """`part / whole`, or None where that is undefined."""
    return float(part / whole) if whole > 0 else None


def ratios(parts: Floats, wholes: Floats | float) -> Floats:
    """`parts / wholes`, with NaN where that is undefined."""
    result = np.full(np.shape(parts), np.nan)
    np.divide(parts, wholes, out=result, where=np.greater(wholes, 0))
    return result


def run_starts(values: NDArray[Any]) -> Ints:
    """Where each run of equal neighbours begins."""
    starts = np.ones(len(values), dtype=bool)
    np.not_equal(values[1:], values[:-1], out=starts[1:])
    return np.flatnonzero(starts)


def index_type(size: int) -> type[np.int32] | type[np.int64]:
    """The narrowest type worth using for indices into `size` items."""
    return np.int32 if size < 2**31 else np.int64
