"""Which score is ahead at each length of list."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from cutline.analysis import cutting
from cutline.analysis.slow import report_progress, slow
from cutline.analysis.snapshot import Snapshot
from cutline.analysis.study import Scored
from cutline.metrics.arrays import Floats, ratios, run_starts

STEP = "Trying every length of list"
LENGTHS, LENGTHS_PER_LIST = 140, 40
AT_ONCE = 5


class Stretch(NamedTuple):
    leader: int
    """Its place among the views."""
    start: float
    stop: float


class Leads:
    """For views with equally many picks. Slow, for each weight, where the cut is taken per list."""

    def __init__(self, views: list[Snapshot]) -> None:
        first = views[0]
        longest = max(cutting.extent(first), 1.0)
        self.sizes = _lengths(longest, LENGTHS_PER_LIST if first.scored.lists else LENGTHS)
        self.found = np.array([_found(view, self.sizes, longest) for view in views])
        """The positives in the top of each length: one row for each view."""
        lists = first.scored.lists
        positives = lists.whole.positives if lists else first.scored.ranking.positives.total
        self.share_of_possible = ratios(self.found, np.minimum(self.sizes[:, None], positives).sum(axis=1))

    def stretches(self, among: list[int]) -> list[Stretch]:
        """The ranges of lengths over which one of these views finds more than the others."""
        found = self.found[among]
        runner_up, best = np.sort(found, axis=0)[-2:]
        leaders = np.where(best - runner_up > 1e-9 * best, found.argmax(axis=0), -1)
        edges = np.concatenate([self.sizes[:1], np.sqrt(self.sizes[:-1] * self.sizes[1:]), self.sizes[-1:]])
        return [
            Stretch(among[leaders[start]], float(edges[start]), float(edges[stop]))
            for start, stop in pairwise([*run_starts(leaders).tolist(), len(leaders)])
            if leaders[start] >= 0
        ]


def _lengths(longest: float, count: int) -> Floats:
    return np.unique(np.append(np.geomspace(1, longest, count)[:-1].round().clip(max=longest), longest))


def _found(view: Snapshot, sizes: Floats, longest: float) -> Floats:
    if view.scored.lists:
        return _found_per_list(view.scored, longest, view.weight)
    flagged = view.scored.outline.flagged
    return np.interp(sizes, flagged.size(view.weight), flagged.positives)


@slow(STEP, keep=2)
def _found_per_list(scored: Scored, longest: float, negative_weight: float) -> Floats:
    assert scored.lists is not None
    sizes, found = _lengths(longest, LENGTHS_PER_LIST), list[Floats]()
    for start in range(0, len(sizes), AT_ONCE):
        report_progress(STEP, start / len(sizes))
        found.append(scored.lists.totals(sizes[start : start + AT_ONCE], negative_weight).positives)
    return np.concatenate(found)
