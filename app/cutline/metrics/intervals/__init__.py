"""95% intervals. The same input always gives the same interval.

Evidence is real observations: a row with a sampling weight is one, a row with a count is that many, and the copies that
a `negative_weight` makes are none.
"""

from cutline.metrics.intervals.auc import AucEstimate, auc_estimate
from cutline.metrics.intervals.bands import precision_band, recall_band
from cutline.metrics.intervals.evidence import Evidence, evidence
from cutline.metrics.intervals.proportions import Interval, Z, proportion_interval, share_interval
from cutline.metrics.intervals.rates import bin_intervals, precision_interval, recall_interval
from cutline.metrics.intervals.resampling import Resamples

__all__ = [
    "AucEstimate",
    "Evidence",
    "Interval",
    "Resamples",
    "Z",
    "auc_estimate",
    "bin_intervals",
    "evidence",
    "precision_band",
    "precision_interval",
    "proportion_interval",
    "recall_band",
    "recall_interval",
    "share_interval",
]
