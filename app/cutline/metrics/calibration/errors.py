"""How far scores are from what happened, and why."""

from typing import NamedTuple

import numpy as np

from cutline.metrics.arrays import ratio
from cutline.metrics.calibration.isotonic import Isotonic
from cutline.metrics.reliability import Bins


class Decomposition(NamedTuple):
    """Brier score = miscalibration - discrimination + uncertainty."""

    miscalibration: float
    discrimination: float
    uncertainty: float


def brier_decomposition(brier: float, isotonic: Isotonic, negative_weight: float = 1.0) -> Decomposition:
    """Split a Brier score taken at `negative_weight`, by the CORP method.

    Dimitriadis, Gneiting and Jordan (2021), "Stable reliability diagrams for probabilistic classifiers".
    """
    positives, negatives = isotonic.positives, negative_weight * isotonic.negatives
    cases = float(positives.sum() + negatives.sum())
    recalibrated = float((isotonic.rates(negative_weight) * negatives).sum()) / cases
    uncertainty = float(positives.sum()) / cases * float(negatives.sum()) / cases
    return Decomposition(max(brier - recalibrated, 0.0), max(uncertainty - recalibrated, 0.0), uncertainty)


def calibration_error(bins: Bins, certain: float = 1.0) -> float | None:
    """The gap between a bin's mean score and its observed rate, averaged over cases. Scores must be probabilities."""
    gaps = np.abs(bins.mean_score / certain * bins.cases - bins.positives)
    return ratio(float(gaps[bins.cases > 0].sum()), float(bins.cases.sum()))
