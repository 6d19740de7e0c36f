"""What one cut flags in each of many groups. An undefined figure is NaN."""

from typing import NamedTuple

import numpy as np

from cutline.metrics.arrays import Floats, Ints
from cutline.metrics.cut import Place
from cutline.metrics.groups import Estimates, Grouped, evidence_of, shares, sums_by
from cutline.metrics.intervals import Evidence, Z
from cutline.metrics.lists import Lists


class AtCut(NamedTuple):
    """The confusion matrix of each group, after reweighting."""

    tp: Evidence
    fp: Evidence
    fn: Evidence
    tn: Evidence
    size: Floats

    def precision(self, z: float = Z) -> Estimates:
        return shares(self.tp, self.fp, z)

    @property
    def recall(self) -> Estimates:
        return shares(self.tp, self.fn)

    @property
    def false_positive_rate(self) -> Estimates:
        return shares(self.fp, self.tn)


class Cells:
    """Lists of rows that each lie in one group, and in one of the lists that the cut is taken in."""

    def __init__(self, cells: Lists, group_of: Ints, list_of: Ints) -> None:
        self._cells, self.group_of, self._list_of = cells, group_of, list_of

    def place(self, overall: Place) -> Place:
        """Where the overall cut falls in each cell. A tie is split in every cell as it is overall."""
        if overall.whole is self._cells.whole:  # the cells are the lists themselves
            return overall
        key, share = np.broadcast_arrays(np.ravel(overall.key), overall.share)
        return self._cells.place_at_key(key[self._list_of], share[self._list_of])

    def at_cut(self, overall: Place, grouped: Grouped, negative_weight: float = 1.0) -> AtCut:
        def sides(spot: Place) -> list[Floats]:
            flagged = spot.flagged
            parts = *flagged[:2], spot.whole[0] - flagged[0], spot.whole[1] - flagged[1], flagged.unknown
            return [sums_by(self.group_of, part, len(grouped.pairs)) for part in parts]

        place, squared = self.place(overall), self._cells.squares if grouped.is_sampled else None
        *cases, unknown = sides(place)
        tp, fp, fn, tn = evidence_of(cases, sides(squared.at_same_rows(place))[:4] if squared else None)
        fp, tn = fp.repeated(negative_weight), tn.repeated(negative_weight)
        return AtCut(tp, fp, fn, tn, tp.cases + fp.cases + unknown)


def crossing(groups: Ints, lists: Ints) -> tuple[Ints, Ints, Ints]:
    """Each row's cell, and each cell's group and list. Only cells that have rows are numbered."""
    width = int(lists.max()) + 1
    pairs = groups.astype(np.int64) * width + lists
    if (possible := (int(groups.max()) + 1) * width) <= len(pairs):
        seen = np.zeros(possible, dtype=bool)
        seen[pairs] = True
        present, cells = np.flatnonzero(seen), (seen.cumsum(dtype=np.int32) - 1).take(pairs)
    else:
        present, cells = np.unique(pairs, return_inverse=True)
    return cells, present // width, present % width
