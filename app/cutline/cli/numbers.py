"""Numbers as option values."""

import math
from argparse import ArgumentTypeError
from collections.abc import Callable

from cutline.analysis import formats


def number(low: float = -math.inf, high: float = math.inf) -> Callable[[str], float]:
    """An argparse type for a number from `low` to `high`."""

    def read(text: str) -> float:
        try:
            value = formats.parse_scaled(text)
        except ValueError:
            raise ArgumentTypeError(f"{text!r} is not a number") from None
        if not low <= value <= high:
            raise ArgumentTypeError(
                f"{text} must be " + (f"from {low:g} to {high:g}" if high < math.inf else f"{low:g} or more")
            )
        return value

    return read
