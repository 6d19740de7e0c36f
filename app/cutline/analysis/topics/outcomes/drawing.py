"""Drawing an audit. Each case gets a code that says how it was drawn, so that the sheet alone can bring it back."""

import re
import zlib
from typing import NamedTuple, Self

import numpy as np

from cutline.analysis.columns import Filter
from cutline.analysis.slow import report_progress
from cutline.analysis.topics.outcomes.plan import Plan
from cutline.data import Dataset
from cutline.metrics import NO_OUTCOME
from cutline.metrics.arrays import Floats, Ints
from cutline.metrics.order import stable_order

CODE_COLUMN, WEIGHT_COLUMN = "audit_code", "audit_weight"


class Code(NamedTuple):
    stamp: int
    """Of the `Frame`."""
    number: int
    drawn: int
    """How many cases the audit has."""
    start: int
    stop: int
    """The bounds of the case's stratum."""
    row: int

    def __str__(self) -> str:
        return f"A{self.stamp:08X}-" + "-".join(map(str, self[1:]))

    @classmethod
    def parse(cls, text: str) -> Self | None:
        parts = re.fullmatch("A([0-9A-F]{8})" + "-([0-9]{1,18})" * 5, text, re.IGNORECASE)
        return cls(int(parts[1], 16), *map(int, parts.groups()[1:])) if parts else None


class Frame(NamedTuple):
    """The rows from which an audit is drawn: those that pass the filters, and have a score but no outcome."""

    rows: Ints
    keys: Floats
    """Their scores, negated if need be so that the best is the lowest."""
    counts: Floats | None

    @classmethod
    def of(cls, dataset: Dataset, filters: tuple[Filter, ...], score: str, sign: float) -> Self:
        scores, counts = dataset.scores[score], dataset.weights
        conditions = [dataset.labels == NO_OUTCOME, ~np.isnan(scores), *(each.keeps(dataset) for each in filters)]
        rows = np.flatnonzero(np.logical_and.reduce(conditions if counts is None else [*conditions, counts > 0]))
        return cls(rows, scores[rows] * sign, None if counts is None else counts[rows])

    @property
    def stamp(self) -> int:
        """Tells this frame from any other."""
        stamp = 0
        for column, kind in (self.rows, "<i8"), (self.keys, "<f8"), (self.counts, "<f8"):
            stamp = stamp if column is None else zlib.crc32(column.astype(kind, copy=False).data, stamp)
        return stamp


class Sample(NamedTuple):
    codes: list[Code]
    weights: Floats


def draw(plan: Plan, seed: int) -> Sample:
    """Slow. A row with a count can be drawn once for each of its cases."""
    report_progress("Drawing the audit", 0)
    study, scored = plan.whole.study, plan.whole.scored
    frame = Frame.of(study.dataset, study.scope.filters, scored.name, scored.ranking.sign)
    report_progress("Drawing the audit", 0.3)
    order, (cases, strata) = stable_order(frame.keys), plan.design.draw(seed)
    places = cases if frame.counts is None else np.cumsum(frame.counts[order]).searchsorted(cases, side="right")
    stamp, bounds = frame.stamp, plan.design.bounds.tolist()
    drawn = enumerate(zip(strata.tolist(), frame.rows[order[places]].tolist(), strict=True), 1)
    codes = [Code(stamp, number, len(cases), bounds[at], bounds[at + 1], row) for number, (at, row) in drawn]
    return Sample(codes, plan.design.weights[strata])


def outcome_heading(dataset: Dataset) -> str:
    """The heading of the empty column."""
    values = "" if dataset.roles.one_vs_rest else f": {dataset.positive_name} or {dataset.negative_name}"
    return f"{dataset.roles.outcome} (fill in{values})"
