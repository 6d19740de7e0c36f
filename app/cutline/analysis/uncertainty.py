"""How sure the figures are. The intervals at the cut need no slow work; see `metrics.intervals`."""

from collections.abc import Callable

from cutline.analysis.formats import percent, span
from cutline.analysis.slow import slow
from cutline.analysis.snapshot import Snapshot
from cutline.analysis.study import Scored
from cutline.metrics import Threshold, intervals
from cutline.metrics.intervals import AucEstimate, Interval, Resamples

STEP = "Working out how sure the figures are"


def likely(interval: Interval | None, write: Callable[[float], str] = percent) -> str:
    """An interval as it is said everywhere: likely 7.0% to 26%. Empty if there is none."""
    return f"likely {span(interval, write)}" if interval else ""


def precision_interval(snapshot: Snapshot) -> Interval | None:
    return intervals.precision_interval(snapshot.scored.ranking, snapshot.place, snapshot.weight)


def recall_interval(snapshot: Snapshot) -> Interval | None:
    fixed_size = not isinstance(snapshot.settings.cut, Threshold)
    return intervals.recall_interval(snapshot.scored.ranking, snapshot.place, snapshot.weight, fixed_size=fixed_size)


@slow(STEP)
def auc_estimate(scored: Scored) -> AucEstimate:
    return intervals.auc_estimate(scored.ranking, scored.areas.roc_auc)


@slow(STEP)
def resamples(scored: Scored) -> Resamples:
    return Resamples(scored.ranking)


def average_precision_interval(scored: Scored, negative_weight: float) -> Interval | None:
    """Slow the first time, whatever the weight."""
    value = scored.areas.average_precision(negative_weight)
    return None if value is None else resamples(scored).average_precision_interval(value, negative_weight)
