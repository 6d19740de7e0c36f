"""How the lists differ, where the cut is taken in each."""

from typing import Any, NamedTuple

import numpy as np

from cutline.analysis.formats import percent, plural
from cutline.analysis.snapshot import Snapshot


class Spread(NamedTuple):
    """Precision, over the lists that have a case with an outcome above the cut."""

    lists: int
    lowest: float
    lower_quartile: float
    median: float
    upper_quartile: float
    highest: float
    found_none: int


def spread(snapshot: Snapshot) -> Spread | None:
    if not snapshot.scored.lists:
        return None
    flagged = snapshot.place.flagged
    known = flagged.known(snapshot.weight)
    precision = np.sort(flagged.positives[known > 0] / known[known > 0])
    if not (lists := len(precision)):
        return None
    low, lower, median, upper, high = np.interp(np.linspace(0, lists - 1, 5), np.arange(lists), precision).tolist()
    return Spread(lists, low, lower, median, upper, high, int(precision.searchsorted(0, side="right")))


def spread_note(snapshot: Snapshot) -> str:
    """Empty unless the cut is taken in several lists."""
    seen = spread(snapshot)
    if seen is None or seen.lists < 2:
        return ""
    lists = plural(seen.lists, (snapshot.study.scope.per and snapshot.study.scope.per.period) or "list")
    if percent(seen.lowest) == percent(seen.highest):
        return f"Precision is {percent(seen.median)} in each of the {lists}."
    none = f"; {seen.found_none:,} found none" if seen.found_none else ""
    return (
        f"Over {lists}, precision runs from {percent(seen.lowest)} to {percent(seen.highest)}, "
        f"typically {percent(seen.median)}{none}."
    )


def spread_figures(snapshot: Snapshot) -> dict[str, Any] | None:
    seen = spread(snapshot)
    return seen and seen._asdict()
