"""A random split into development and test."""

import numpy as np

from cutline.metrics.arrays import Flags, Floats

CHUNK = 1 << 20


def held_out(size: int, share: float, seed: int) -> Flags:
    """Which of `size` items are for testing: each by itself with the chance `share`.

    Only PCG64's raw stream is used, which numpy keeps the same across versions. Items added at the end leave the
    earlier ones on their side, and a greater share only adds to the test items.
    """
    stream, result = np.random.PCG64(seed), np.empty(size, dtype=bool)
    for start in range(0, size, CHUNK):
        result[start : start + CHUNK] = stream.random_raw(min(CHUNK, size - start)) < share * 2.0**64
    return result


def held_out_counts(counts: Floats, share: float, seed: int) -> Floats:
    """How many of each row's observations are for testing. To hold out whole rows would hold out whole scores."""
    return np.random.default_rng(seed).binomial(counts.astype(np.int64), share).astype(np.float64)
