"""Intervals for precision, recall and the reliability bins: quick enough for every frame."""

import math

import numpy as np

from cutline.metrics.arrays import Floats
from cutline.metrics.cut import Place
from cutline.metrics.intervals.evidence import Evidence, evidence
from cutline.metrics.intervals.proportions import Interval, count_interval, share_interval, single
from cutline.metrics.ranking import Ranking
from cutline.metrics.reliability import Bins, Reliability


def flagged_evidence(ranking: Ranking, place: Place) -> tuple[Evidence, Evidence]:
    """The positives and the negatives above a cut; for several lists, their total."""
    flagged = place.flagged
    tp, fp = float(np.sum(flagged.positives)), float(np.sum(flagged.negatives))
    return evidence(ranking, ranking.positives, tp), evidence(ranking, ranking.negatives, fp)


def precision_interval(ranking: Ranking, place: Place, negative_weight: float = 1.0) -> Interval | None:
    found, false_alarms = flagged_evidence(ranking, place)
    return single(share_interval(found, false_alarms.repeated(negative_weight)))


def recall_interval(
    ranking: Ranking, place: Place, negative_weight: float = 1.0, *, fixed_size: bool = False
) -> Interval | None:
    """With `fixed_size`, as for a top k, chance in the number of false alarms also moves the cut.

    The two sources of error are added in squares: Zou and Donner (2008), Construction of confidence limits about effect
    measures.
    """
    positives = ranking.positives
    found, false_alarms = flagged_evidence(ranking, place)
    ends = single(share_interval(found, evidence(ranking, positives, positives.total, found.cases)))
    if ends is None or not (fixed_size and found.cases and ranking.negatives.rows):
        return ends
    recall, false_alarms = min(float(found.cases) / positives.total, 1.0), false_alarms.repeated(negative_weight)
    size = found.cases + false_alarms.cases
    most, least = (
        float(recall * size / (found.cases + count * false_alarms.grain))
        for count in count_interval(false_alarms.observations)
    )
    low, high = (
        recall - math.hypot(recall - ends[0], recall - least),
        recall + math.hypot(ends[1] - recall, most - recall),
    )
    return max(low, 0.0), min(high, 1.0)


def bin_intervals(
    ranking: Ranking, reliability: Reliability, bins: Bins, negative_weight: float = 1.0
) -> tuple[Floats, Floats]:
    """For the observed rate of each bin."""
    classes = []
    for ladder in ranking.positives, ranking.negatives:
        splits = ladder.cases(reliability.rows_above_edges(ladder, bins.edges))
        start, stop = np.minimum(splits[:-1], splits[1:]), np.maximum(splits[:-1], splits[1:])
        classes.append(evidence(ranking, ladder, stop, start))
    return share_interval(classes[0], classes[1].repeated(negative_weight))
