"""Several lists, such as one a day, with the cut taken inside each."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cutline.metrics.arrays import NEGATIVE, NO_OUTCOME, POSITIVE, Flags, Floats, Ints, index_type
from cutline.metrics.cut import ROUNDING, Cut, Place, Threshold, TopShare, share_that_fits
from cutline.metrics.order import stable_order
from cutline.metrics.ranking import Tally


def list_order(scores: Floats, lists: Ints | None = None, *, lower_is_better: bool = False) -> tuple[Ints, Ints]:
    """The rows that have a score, list by list and best first; and where each list starts, with the end last.

    `lists` numbers each row's list from 0. Equal scores keep their given order.
    """
    order: Ints
    missing = np.isnan(scores)
    if missing.any():
        scored: Ints = np.flatnonzero(~missing).astype(index_type(len(scores)))
        order = scored[stable_order(scores[scored], descending=not lower_is_better)]
    else:
        order = stable_order(scores, descending=not lower_is_better)
    if lists is None:
        return order, np.array([0, len(order)])
    count = int(lists.max(initial=0)) + 1
    members = lists.astype(np.min_scalar_type(count))[order]  # numpy sorts narrow integers by radix
    bounds = np.append(0, np.cumsum(np.bincount(members, minlength=count)))
    return order[np.argsort(members, kind="stable")], bounds


class Lists:
    """Rows ranked within their own lists. The arrays are as for `Ranking`, and weights must be above zero."""

    def __init__(
        self, labels: Ints, scores: Floats, lists: Ints, weights: Floats | None = None, *, lower_is_better: bool = False
    ) -> None:
        self.order, self.bounds = list_order(scores, lists, lower_is_better=lower_is_better)
        self._scores, self.sign = scores, 1.0 if lower_is_better else -1.0
        self._starts, self._stops = self.bounds[:-1], self.bounds[1:]
        ranked = labels[self.order]
        cases = None if weights is None else weights[self.order]
        self._running: list[NDArray[Any]] = []
        for label in POSITIVE, NEGATIVE, NO_OUTCOME:
            members = ranked == label
            running = np.zeros(len(ranked) + 1, dtype=index_type(len(ranked)) if cases is None else np.float64)
            if members.any():
                np.cumsum(members if cases is None else members * cases, out=running[1:])
            self._running.append(running)
        self._at_starts = [running[self._starts].astype(np.float64) for running in self._running]
        self.whole = self._tally(self._stops)
        """The totals of each list."""

    def place(self, cut: Cut, negative_weight: float = 1.0) -> Place:
        """Where `cut` falls in each list."""
        if isinstance(cut, Threshold):
            key = np.full(len(self._starts), cut.value * self.sign)
            return Place(key, *self._block(key), 1.0, self.whole)
        size = cut.value * self.whole.size(negative_weight) if isinstance(cut, TopShare) else cut.value
        return self._place_reaching(size, lambda tally: tally.size(negative_weight))

    def place_at_row(self, rows: float) -> Place:
        """The place that lies `rows` real rows down each list."""
        return self._place_reaching(rows, lambda tally: tally.rows)

    def totals(self, sizes: Floats, negative_weight: float = 1.0) -> Tally:
        """For each k in `sizes`, what the top k cases of all the lists hold together."""
        flagged = self._place_reaching(sizes[:, None], lambda tally: tally.size(negative_weight)).flagged
        return Tally(*(cases.sum(axis=1) for cases in flagged))

    def _place_reaching(self, target: Floats | float, measure: Callable[[Tally], Floats]) -> Place:
        reached = self._first(lambda at: measure(self._tally(at + 1)) >= target * (1 - ROUNDING))
        key = self._keys(np.minimum(reached, self._stops - 1))
        before, through = self._block(key)
        return Place(key, before, through, share_that_fits(target, measure(before), measure(through)), self.whole)

    def _block(self, key: Floats) -> tuple[Tally, Tally]:
        start, stop = self._first(lambda at: self._keys(at) >= key), self._first(lambda at: self._keys(at) > key)
        return self._tally(start), self._tally(stop)

    def _first(self, holds: Callable[[Ints], Flags]) -> Ints:
        """In each list, the first position from which `holds` is true, else the list's end: one search for all."""
        low, high = self._starts, self._stops
        while (undecided := low < high).any():
            middle = np.minimum((low + high) // 2, len(self.order) - 1)
            found = holds(middle)
            low, high = np.where(undecided & ~found, middle + 1, low), np.where(undecided & found, middle, high)
        return low

    def _keys(self, at: Ints) -> Floats:
        return self._scores[self.order[at]] * self.sign

    def _tally(self, at: Ints) -> Tally:
        positives, negatives, unknown = (r[at] - s for r, s in zip(self._running, self._at_starts, strict=True))
        return Tally(positives, negatives, unknown, (at - self._starts).astype(np.float64))
