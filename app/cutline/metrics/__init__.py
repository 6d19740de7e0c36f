"""Ranking metrics on numpy alone. Sort once with `Ranking`, then ask anything of it:

>>> ranking = Ranking(labels=[0, 1, 0, 0, 1], scores=[0.9, 0.8, 0.7, 0.6, 0.5])
>>> Areas(ranking).average_precision()
0.45
>>> confusion(ranking, Top(2)).precision
0.5

Every `negative_weight` gives what the rows would give with each negative repeated that many times.
"""

from cutline.metrics.areas import Areas
from cutline.metrics.arrays import NEGATIVE, NO_OUTCOME, POSITIVE
from cutline.metrics.curves import Curve, curve, outline
from cutline.metrics.cut import Cut, Place, Threshold, Top, TopShare, confusion, place, place_at_row
from cutline.metrics.lists import Lists
from cutline.metrics.matrix import Confusion
from cutline.metrics.ranking import Ranking, Tally
from cutline.metrics.reliability import Bins, Reliability

__all__ = [
    "NEGATIVE",
    "NO_OUTCOME",
    "POSITIVE",
    "Areas",
    "Bins",
    "Confusion",
    "Curve",
    "Cut",
    "Lists",
    "Place",
    "Ranking",
    "Reliability",
    "Tally",
    "Threshold",
    "Top",
    "TopShare",
    "confusion",
    "curve",
    "outline",
    "place",
    "place_at_row",
]
