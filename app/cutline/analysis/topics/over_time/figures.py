"""The figures of each period, and the parts of each change, under a snapshot's cut and what-if."""

from functools import cached_property

import numpy as np

from cutline.analysis.formats import percent
from cutline.analysis.grouping.figures import GroupFigures, Series
from cutline.analysis.snapshot import Snapshot
from cutline.analysis.topics.over_time.options import TimeOptions, periods_of
from cutline.analysis.topics.over_time.timeline import Turn, timeline_of
from cutline.metrics.arrays import ratios
from cutline.metrics.changes import Parts


class PeriodFigures(GroupFigures):
    def __init__(self, snapshot: Snapshot) -> None:
        """Slow the first time."""
        grouping = periods_of(snapshot.study, snapshot.settings.of(TimeOptions))
        self.timeline = timeline_of(snapshot.study, snapshot.settings.score, grouping)
        super().__init__(snapshot, self.timeline.split)

    @cached_property
    def mean_score(self) -> Series:
        sums, weight, known = self.timeline.score_sums, self.snapshot.weight, self.split.grouped.whole.known
        values = np.full(len(known()), np.nan) if sums is None else ratios(sums[0] + weight * sums[1], known(weight))
        meaning = "The share that the scores foretell, if they are probabilities. It should match the base rate."
        return Series("Mean score", meaning, percent, values)

    def precision_parts(self, turn: Turn) -> Parts | None:
        tp, fp = (np.asarray(each.cases) for each in (self.at_cut.tp, self.at_cut.fp))
        found, picked = ((float(each[turn.before].sum()), float(each[turn.after].sum())) for each in (tp, tp + fp))
        return turn.change.precision(found, picked, self.snapshot.weight)
