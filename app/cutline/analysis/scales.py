"""Scores on a scale other than 0 to 1, which become probabilities only when the user says so."""

import numpy as np

from cutline.analysis.settings import Maxima
from cutline.data import Dataset


def fits(highest: float, maximum: float) -> bool:
    """Whether a column's highest score suggests this scale."""
    return maximum / 10 < highest <= maximum


def declared_maxima(dataset: Dataset) -> Maxima:
    """The scale that was given on opening. Among several scores, it goes only to those that it fits."""
    maximum, scores = dataset.roles.score_maximum, dataset.scores
    if maximum == 1:
        return ()
    names = (name for name in scores if len(scores) == 1 or fits(np.fmax.reduce(scores[name]), maximum))
    return tuple((name, maximum) for name in sorted(names))
