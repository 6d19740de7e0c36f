"""Intervals for precision, recall and the reliability bins: quick enough for every frame."""

import math

import numpy as np

from cutline.metrics.arrays import Floats, ratio
from cutline.metrics.cut import Place
from cutline.metrics.intervals.evidence import Evidence, evidence, is_sampled, side_by_side
from cutline.metrics.intervals.proportions import Interval, Z, count_interval, fixed_size_z, share_interval, single
from cutline.metrics.ranking import Ranking
from cutline.metrics.reliability import Bins, Reliability

NEIGHBOURS = 4


def flagged_evidence(ranking: Ranking, place: Place) -> tuple[Evidence, Evidence]:
    """The positives and the negatives above a cut; for several lists, their total."""
    flagged = place.flagged
    tp, fp = float(np.sum(flagged.positives)), float(np.sum(flagged.negatives))
    found, false_alarms = evidence(ranking, ranking.positives, tp), evidence(ranking, ranking.negatives, fp)
    if place.squares and is_sampled(ranking):  # these rows are not the best of all the lists pooled
        found, false_alarms = (
            Evidence(part.cases, squares / part.cases) if part.cases and squares > 0 else part
            for part, squares in zip((found, false_alarms), place.squares, strict=True)
        )
    return side_by_side(ranking, found, false_alarms)


def precision_interval(
    ranking: Ranking, place: Place, negative_weight: float = 1.0, *, fixed_size: bool = False
) -> Interval | None:
    """`fixed_size` is for a top k, whose end moves by chance."""
    found, false_alarms = flagged_evidence(ranking, place)
    z = precision_z(ranking, place, negative_weight) if fixed_size else Z
    return single(share_interval(found, false_alarms.repeated(negative_weight), z))


def precision_z(ranking: Ranking, place: Place, negative_weight: float = 1.0) -> float:
    """What takes the place of `Z` in the interval of precision at a top k."""
    found, false_alarms = flagged_evidence(ranking, place)
    if not (found.cases and false_alarms.cases):
        return Z
    picks = found, false_alarms.repeated(negative_weight)
    marginal = _precision_around(ranking, false_alarms, negative_weight)
    return fixed_size_z([picks], marginal) if marginal < found.cases / (found.cases + picks[1].cases) else Z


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
    low = recall * math.exp(-math.hypot(math.log(ends[0] / recall), math.log(least / recall))) if ends[0] else 0.0
    return low, min(recall + math.hypot(ends[1] - recall, most - recall), 1.0)


def bin_intervals(
    ranking: Ranking, reliability: Reliability, bins: Bins, negative_weight: float = 1.0
) -> tuple[Floats, Floats]:
    """For the observed rate of each bin."""
    classes = []
    for ladder in ranking.positives, ranking.negatives:
        splits = ladder.cases(reliability.rows_above_edges(ladder, bins.edges))
        start, stop = np.minimum(splits[:-1], splits[1:]), np.maximum(splits[:-1], splits[1:])
        classes.append(evidence(ranking, ladder, stop, start))
    positives, negatives = side_by_side(ranking, *classes)
    return share_interval(positives, negatives.repeated(negative_weight))


def _precision_around(ranking: Ranking, false_alarms: Evidence, negative_weight: float) -> float:
    """Of the stretch of the list that surrounds the last of these negatives."""
    reach = float(max(false_alarms.cases / 3, NEIGHBOURS * false_alarms.grain))
    first, last = ranking.negatives.key_at(false_alarms.cases + np.array([-reach, reach]))
    above, through = ranking.before(first), ranking.through(last)
    known = float(through.known(negative_weight) - above.known(negative_weight))
    return ratio(float(through.positives - above.positives), known) or 0.0
