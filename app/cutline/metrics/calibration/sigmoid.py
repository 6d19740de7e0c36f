"""Maps from scores to probabilities that keep the order of the scores."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from cutline.metrics.arrays import Floats


class Scale(NamedTuple):
    """The axis on which a logistic fit is a straight line.

    That is the log odds, if a score of `certain` claims 100%; with no `certain`, it is the score itself, counted in
    `unit`s from `origin`.
    """

    certain: float | None = 1.0
    origin: float = 0.0
    unit: float = 1.0

    def of(self, scores: ArrayLike) -> Floats:
        scores = np.asarray(scores, dtype=np.float64)
        with np.errstate(divide="ignore", over="ignore"):
            if self.certain is None:
                return np.asarray((scores - self.origin) / self.unit)
            scores = scores.clip(0, self.certain)
            return np.asarray(np.log(scores / (self.certain - scores)))


class Sigmoid(NamedTuple):
    """A map of scores to probabilities, whose log odds are `intercept` + `slope` × the score on `scale`."""

    intercept: float = 0.0
    slope: float = 1.0
    scale: Scale = Scale()

    def probability(self, scores: ArrayLike) -> Floats:
        """From 0 to 1, and NaN for NaN. The ends of the scale, such as scores of 0 and 1, stay at the ends."""
        x = self.scale.of(scores)
        with np.errstate(over="ignore"):
            return expit(self.intercept + self.slope * (x if self.slope else np.sign(x)))


def expit(log_odds: Floats) -> Floats:
    with np.errstate(over="ignore"):
        return np.asarray(1 / (1 + np.exp(-log_odds)))
