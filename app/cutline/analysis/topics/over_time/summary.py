"""The periods and the changes under their JSON keys."""

from typing import Any

from cutline.analysis.snapshot import Snapshot
from cutline.analysis.topics.over_time.figures import PeriodFigures
from cutline.analysis.topics.over_time.options import TimeOptions
from cutline.analysis.topics.over_time.timeline import Turn


def add_to_summary(snapshot: Snapshot, summary: dict[str, Any]) -> None:
    if not snapshot.settings.of(TimeOptions).is_chosen:
        return
    for entry in summary["scores"]:
        view = snapshot.but(score=entry["name"])
        entry["over_time"] = _over_time(PeriodFigures(view)) if view.scored.ranking.rows else None


def _over_time(figures: PeriodFigures) -> dict[str, Any]:
    return {
        "column": figures.split.grouping.column,
        "period": figures.split.grouping.period,
        "periods": [_period(figures, group) for group in figures.timeline.periods.tolist()],
        "changes": [_change(figures, turn) for turn in figures.timeline.turns],
    }


def _period(figures: PeriodFigures, group: int) -> dict[str, Any]:
    entry: dict[str, Any] = {"name": figures.split.names[group], "small": bool(figures.is_small[group])}
    for key in "cases", "flagged", "found", "mean_score":
        entry[key] = getattr(figures, key).value(group)
    for key in "base_rate", "roc_auc", "average_precision", "precision":
        series = getattr(figures, key)
        entry |= {key: series.value(group), f"{key}_interval": series.interval(group)}
    return entry


def _change(figures: PeriodFigures, turn: Turn) -> dict[str, Any]:
    weight, names, precision = figures.snapshot.weight, figures.split.names, figures.precision_parts(turn)
    periods = figures.timeline.periods
    sides = {
        side: {
            "first": names[span.start],
            "last": names[periods[periods.searchsorted(span.stop) - 1]],
            "base_rate": stretch.ranking.base_rate(weight),
            "roc_auc": stretch.roc_auc,
            "mean_score": stretch.mean_score(weight),
        }
        for side, span, stretch in (
            ("before", turn.before, turn.change.before),
            ("after", turn.after, turn.change.after),
        )
    }
    return sides | {
        "codes": turn.codes,
        "average_precision": turn.change.average_precision(weight)._asdict(),
        "precision": precision and precision._asdict(),
    }
