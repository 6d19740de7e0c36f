"""One score against another. Every difference is the first's figure less the second's."""

from functools import cached_property
from typing import Self

import numpy as np

from cutline.analysis.slow import report_progress, slow
from cutline.analysis.snapshot import Snapshot
from cutline.analysis.study import Scored, Study
from cutline.analysis.topics.compare.picks import Picks, own_picks
from cutline.analysis.topics.compare.shared import on_shared_rows, with_equal_picks
from cutline.metrics.comparison import AucEarned, PairedTest, delong_test, lead_interval
from cutline.metrics.intervals import Interval, Z

STEP = "Comparing the scores"


class Duel:
    """Two views of the same rows, with equally many picks. What is marked slow is an extra in the window."""

    def __init__(self, first: Snapshot, second: Snapshot, *, z: float = Z) -> None:
        self._z = z
        self.first, self.second = self.sides = first, second
        self.names = tuple(side.study.label(side.settings.score) for side in self.sides)
        lead = found(first) - found(second)
        self.lead = lead if abs(lead) > 1e-9 * found(first) else 0.0
        """How many more positives the first finds."""
        mine, theirs = (side.scored.areas.roc_auc for side in self.sides)
        self.auc_difference = None if mine is None or theirs is None else mine - theirs

    @classmethod
    def against(cls, snapshot: Snapshot, rival: str) -> Self:
        names = snapshot.settings.score, rival
        return cls(*with_equal_picks(on_shared_rows(snapshot, names), names))

    @cached_property
    def picks(self) -> list[Picks]:
        """Slow."""
        return own_picks(self.first, self.second)

    @cached_property
    def lead_interval(self) -> Interval:
        """Slow."""
        return lead_interval(self.picks[0].cases, self.picks[1].cases, self._z)

    def is_decided(self) -> bool:
        """Whether the lead is more than chance. Slow."""
        low, high = self.lead_interval
        return low > 0 or high < 0

    def picked_by_both(self) -> float:
        """Slow."""
        size = self.first.matrix.size
        both = size - self.picks[0].cases.size
        return both if both > 1e-9 * size else 0.0

    def auc_test(self) -> PairedTest:
        """Slow."""
        if self.auc_difference is None:
            return PairedTest()
        return _auc_test(self.first.study, self.first.settings.score, self.second.settings.score, self.auc_difference)

    def auc_difference_below_cut(self) -> float | None:
        """The part of the difference that the positives below the cut earn. None for a cut per list. Slow."""
        if self.auc_difference is None or self.first.scored.lists:
            return None
        first, second = (_auc_earned(side.scored).by_best(found(side)) for side in self.sides)
        return self.auc_difference - (first - second)


def found(snapshot: Snapshot) -> float:
    """The positives above the cut."""
    return float(np.sum(snapshot.place.flagged.positives))


@slow(STEP)
def _auc_test(study: Study, first: str, second: str, difference: float) -> PairedTest:
    rankings = study.scored[first].ranking, study.scored[second].ranking
    rows = slice(None) if rankings[0].rows == len(study.labels) else ~np.isnan(study.scores[first])
    scores = study.scores[first][rows], study.scores[second][rows]
    weights = None if study.weights is None else study.weights[rows]
    return delong_test(
        study.labels[rows], scores, rankings, difference, weights, lambda share: report_progress(STEP, share)
    )


@slow(STEP)
def _auc_earned(scored: Scored) -> AucEarned:
    return AucEarned(scored.ranking)
