"""The confusion matrix and its rates."""

from dataclasses import dataclass
from typing import NamedTuple

from cutline.metrics.arrays import ratio


class Flagged(NamedTuple):
    """Flagged cases: positive, negative and with no outcome."""

    tp: float
    fp: float
    no_outcome: float

    @property
    def precision(self) -> float | None:
        return ratio(self.tp, self.tp + self.fp)


@dataclass(frozen=True)
class Confusion:
    """The confusion matrix, in cases, after reweighting. A rate that is undefined is None."""

    tp: float
    fp: float
    fn: float
    tn: float
    no_outcome: float
    """Flagged cases with no outcome."""
    no_outcome_below: float
    rows: float
    """How many real rows the cut reaches down. A row that is partly inside counts in part."""
    worst: Flagged
    """What is flagged if the tie at the cut is broken as badly as it can be."""
    best: Flagged

    @property
    def size(self) -> float:
        return self.tp + self.fp + self.no_outcome

    @property
    def precision(self) -> float | None:
        return ratio(self.tp, self.tp + self.fp)

    @property
    def recall(self) -> float | None:
        return ratio(self.tp, self.tp + self.fn)

    @property
    def false_positive_rate(self) -> float | None:
        return ratio(self.fp, self.fp + self.tn)

    @property
    def accuracy(self) -> float | None:
        return ratio(self.tp + self.tn, self.tp + self.fp + self.fn + self.tn)

    @property
    def base_rate(self) -> float | None:
        return ratio(self.tp + self.fn, self.tp + self.fp + self.fn + self.tn)

    @property
    def lift(self) -> float | None:
        return None if self.precision is None else ratio(self.precision, self.base_rate or 0)

    @property
    def f1(self) -> float | None:
        return ratio(2 * self.tp, 2 * self.tp + self.fp + self.fn)

    @property
    def precision_tie_range(self) -> tuple[float, float] | None:
        """The worst and best precision over all ways to break the tie at the cut."""
        if self.precision is None:
            return None
        worst, best = self.worst.precision, self.best.precision
        return self.precision if worst is None else worst, self.precision if best is None else best

    @property
    def precision_bounds(self) -> tuple[float, float] | None:
        """Precision if every flagged case with no outcome is negative, and if every one is positive."""
        return (self.tp / self.size, (self.tp + self.no_outcome) / self.size) if self.size else None

    @property
    def splits_tie(self) -> bool:
        """Whether the way that equal scores are ordered would change the matrix."""
        return self.worst != self.best

    @property
    def luck_decides_hits(self) -> bool:
        """Whether it would change the positives found."""
        return self.worst.tp != self.best.tp
