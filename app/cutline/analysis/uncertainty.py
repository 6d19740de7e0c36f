"""How sure the figures are. The intervals at the cut need no slow work, so `Snapshot` has them."""

from collections.abc import Callable
from functools import lru_cache

from cutline.analysis.content import Figure
from cutline.analysis.formats import percent, span
from cutline.analysis.slow import slow
from cutline.analysis.study import Scored
from cutline.metrics import intervals
from cutline.metrics.intervals import AucEstimate, Interval, Resamples

STEP = "Working out how sure the figures are"


def likely(interval: Interval | None, write: Callable[[float], str] = percent) -> str:
    """An interval as it is said everywhere: likely 7.0% to 26%. Empty if there is none."""
    return f"likely {span(interval, write)}" if interval else ""


def with_interval(figure: Figure, interval: Interval | None, write: Callable[[float], str] = percent) -> Figure:
    if interval is None:
        return figure
    meaning = f"Other cases of the same kind would give another figure: the true one is {likely(interval, write)}"
    return figure._replace(meaning=f"{figure.meaning} {meaning} (95% interval).", detail=likely(interval, write))


@slow(STEP)
def auc_estimate(scored: Scored) -> AucEstimate:
    return intervals.auc_estimate(scored.ranking, scored.areas.roc_auc)


def average_precision_interval(scored: Scored, negative_weight: float) -> Interval | None:
    """Slow the first time, whatever the weight."""
    return _average_precision_intervals(scored)(negative_weight)


@slow(STEP)
def _average_precision_intervals(scored: Scored) -> Callable[[float], Interval | None]:
    areas, drawn = scored.areas, Resamples(scored.ranking) if scored.ranking.positives.rows else None

    @lru_cache(maxsize=2)
    def at_weight(negative_weight: float) -> Interval | None:
        value = areas.average_precision(negative_weight)
        return None if drawn is None or value is None else drawn.average_precision_interval(value, negative_weight)

    return at_weight
