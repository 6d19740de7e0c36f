"""The periods in order, and the changes between them. None of this depends on the cut or the weight."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from cutline.analysis.columns import Grouping
from cutline.analysis.grouping.split import Split, split_of
from cutline.analysis.slow import report_progress, slow
from cutline.analysis.study import Study
from cutline.data.refusal import Refusal
from cutline.metrics import NO_OUTCOME
from cutline.metrics.arrays import Floats, Ints
from cutline.metrics.changes import Change, Stretch, breaks, critical_z, signs
from cutline.metrics.groups import sums_by

STEP = "Looking for changes"
CHUNK = 1 << 19


class Turn(NamedTuple):
    """Two stretches of periods, one after the other, as ranges of groups."""

    before: slice
    after: slice
    change: Change

    @property
    def codes(self) -> tuple[str, ...]:
        """The findings that it bears out."""
        change = self.change
        found = {
            "ranking_shift": change.ranking_moved,
            "base_rate_shift": change.base_rate_moved,
            "calibration_drift": change.calibration_moved and not change.ranking_moved,
        }
        return tuple(code for code, holds in found.items() if holds)


class Timeline(NamedTuple):
    split: Split
    periods: Ints
    """The groups that have a date and a row, in time order."""
    ticks: tuple[tuple[float, str], ...]
    """The place and the name of each."""
    score_sums: Floats | None
    """Where scores are probabilities: their sums in each group, over its positives and over its negatives."""
    turns: tuple[Turn, ...]
    """The changes that are beyond noise. Where there is none, the first half against the second."""


@slow(STEP, keep=2)
def timeline_of(study: Study, score: str, grouping: Grouping) -> Timeline:
    split = split_of(study, score, grouping)
    periods = split.present[split.present < len(split.days if split.days is not None else ())]
    if not len(periods):
        raise Refusal("No row has both a score and a date.")
    sums = _score_sums(study, split) if study.scored[score].reliability.are_probabilities else None
    found = breaks([sign.of(periods) for sign in signs(split.grouped, sums)])
    turns = [turn for turn in _turns(split, periods, sums, found) if turn.codes]
    ticks = tuple((float(at), split.names[group]) for at, group in enumerate(periods.tolist()))
    return Timeline(split, periods, ticks, sums, tuple(turns or _turns(split, periods, sums, [len(periods) // 2])))


def _turns(split: Split, periods: Ints, sums: Floats | None, places: list[int]) -> list[Turn]:
    """A stretch that lacks one of the outcomes has no ranking to compare, and is passed over."""
    whole, stretches = split.grouped.whole, []
    edges = [*periods[[0, *places]].tolist(), int(periods[-1]) + 1] if places else []
    for done, (first, stop) in enumerate(pairwise(edges)):
        report_progress(STEP, done / (len(edges) - 1))
        span = slice(first, stop)
        if whole.positives[span].any() and whole.negatives[span].any():
            totals = None if sums is None else (float(sums[0, span].sum()), float(sums[1, span].sum()))
            stretches.append((span, Stretch(split.ranking(first, stop, known_only=True), totals)))
    z = critical_z(len(periods))
    return [Turn(early, late, Change(before, after, z)) for (early, before), (late, after) in pairwise(stretches)]


def _score_sums(study: Study, split: Split) -> Floats:
    count = len(split.grouped.pairs)
    sums = np.zeros(3 * count)
    for start in range(0, len(study.labels), CHUNK):
        report_progress(STEP, start / len(study.labels))
        rows = slice(start, start + CHUNK)
        labels, scores = study.labels[rows], study.scores[split.score][rows]
        values = np.where((labels == NO_OUTCOME) | np.isnan(scores), 0, scores)
        weighted = values if study.weights is None else values * study.weights[rows]
        sums += sums_by(3 * split.codes[rows] + (1 - labels), weighted, len(sums))
    return sums.reshape(count, 3).T[:2] / study.scope.maximum_of(split.score)
