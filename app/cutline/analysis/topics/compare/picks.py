"""The rows that one score picks and the other does not."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from cutline.analysis.slow import report_progress, slow
from cutline.analysis.snapshot import Snapshot
from cutline.analysis.study import Study
from cutline.metrics import Cut, Place, place_at_row
from cutline.metrics.arrays import Flags, Floats, Ints
from cutline.metrics.comparison import OwnPicks, picked
from cutline.metrics.order import stable_order

STEP = "Matching the two lists"
QUICK_ROWS = 10_000  # of each score: cuts within them are matched in a frame
CHUNK = 1 << 18
Pair = tuple[str, str]


class Picks(NamedTuple):
    """What only one of the two scores picks."""

    cases: OwnPicks
    rows: Ints
    """Rows of the study, best first. One that is partly picked is among them."""


def own_picks(first: Snapshot, second: Snapshot) -> list[Picks]:
    """For two views of one study. Slow once for all the cuts near the top, and once for each deeper cut."""
    study, names, places = first.study, (first.settings.score, second.settings.score), [first.place, second.place]
    if all(np.max(place.through.rows) <= _quick_depth(study) for place in places):
        return _near_the_top(study, names).split(places, first.weight)
    return _at_a_deep_cut(study, names, first.settings.cut, first.weight)


class _Candidates:
    """The rows for which `wanted` holds, given how much of them lies above each score's place."""

    def __init__(self, study: Study, names: Pair, places: list[Place], wanted: Callable[..., Flags]) -> None:
        self._rankings = [study.scored[name].ranking for name in names]

        def read(rows: Ints | slice) -> tuple[list[Floats], Ints | None]:
            keys = [study.scores[name][rows] * study.scored[name].ranking.sign for name in names]
            return keys, study.lists.codes[rows] if study.lists else None

        found = []
        for start in range(0, len(study.labels), CHUNK):
            report_progress(STEP, start / len(study.labels))
            found.append(start + np.flatnonzero(wanted(*_shares(places, *read(slice(start, start + CHUNK))))))
        self._rows = np.concatenate(found)
        self._keys, self._lists = read(self._rows)
        self._orders = [stable_order(keys) for keys in self._keys]
        self._labels = study.labels[self._rows]
        self._weights = None if study.weights is None else study.weights[self._rows]

    def split(self, places: list[Place], negative_weight: float) -> list[Picks]:
        first, second = _shares(places, self._keys, self._lists)
        result = []
        for ranking, order, extra in zip(self._rankings, self._orders, (first - second, second - first), strict=True):
            own = order[(extra > 1e-12)[order]]
            weights = None if self._weights is None else self._weights[own]
            cases = OwnPicks.among(ranking, self._labels[own], extra[own], weights, negative_weight)
            result.append(Picks(cases, self._rows[own]))
        return result


def _shares(places: list[Place], keys: list[Floats], lists: Ints | None) -> list[Floats]:
    return [picked(place, values, lists) for place, values in zip(places, keys, strict=True)]


def _quick_depth(study: Study) -> int:
    if len(study.labels) <= 2 * QUICK_ROWS:
        return len(study.labels)
    return QUICK_ROWS // (len(study.lists.names) if study.lists else 1)


@slow(STEP)
def _near_the_top(study: Study, names: Pair) -> _Candidates:
    depth, both = _quick_depth(study), [study.scored[name] for name in names]
    places = [each.lists.place_at_row(depth) if each.lists else place_at_row(each.ranking, depth) for each in both]
    return _Candidates(study, names, places, lambda first, second: (first == 1) | (second == 1))


@slow(STEP, keep=2)
def _at_a_deep_cut(study: Study, names: Pair, cut: Cut, negative_weight: float) -> list[Picks]:
    places = [study.scored[name].place(cut, negative_weight) for name in names]
    return _Candidates(study, names, places, np.not_equal).split(places, negative_weight)
