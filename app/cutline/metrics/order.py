"""A stable argsort at the speed of numpy's vectorised plain sort."""

import numpy as np

from cutline.metrics.arrays import Floats, Ints, index_type

CHUNK = 1 << 16


def stable_order(values: Floats, *, descending: bool = False) -> Ints:
    """The indices that sort `values`, equal ones in their given order. NaN is not allowed.

    Each index rides in the low bits of its value, so one integer sort carries it along. Values that differ only in
    those bits are then put right.
    """
    sign = -1.0 if descending else 1.0
    low_bits = (1 << len(values).bit_length()) - 1
    packed = np.empty(len(values), dtype=np.int64)
    for start in range(0, len(values), CHUNK):
        bits = (values[start : start + CHUNK] * sign + 0.0).view(np.int64)  # adding zero makes -0.0 into 0.0
        bits ^= (bits >> 63) & np.iinfo(np.int64).max  # negative floats order backwards as integers
        packed[start : start + CHUNK] = bits & ~low_bits | np.arange(start, start + len(bits))
    packed.sort()

    order = np.empty(len(values), dtype=index_type(len(values)))
    start = 0
    while start < len(values):
        stop = int(packed.searchsorted(packed[min(start + CHUNK, len(values)) - 1] | low_bits, side="right"))
        chunk = packed[start:stop]
        indices = chunk & low_bits
        alike = (chunk[1:] ^ chunk[:-1]) & ~low_bits == 0
        unsure = np.flatnonzero(np.append(alike, False) | np.append(False, alike))
        indices[unsure] = indices[unsure][np.argsort(values[indices[unsure]] * sign, kind="stable")]
        order[start:stop] = indices
        start = stop
    return order
