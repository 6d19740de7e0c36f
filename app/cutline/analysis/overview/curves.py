"""The ROC and precision-recall charts."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from cutline.analysis import cutting
from cutline.analysis.charts import (
    FALSE_ALARM_AXIS,
    PRECISION_AXIS,
    RECALL_AXIS,
    Band,
    Chart,
    Describe,
    Ink,
    Line,
    Mark,
    Marker,
    Range,
    Track,
)
from cutline.analysis.formats import count, percent, score
from cutline.analysis.snapshot import Snapshot
from cutline.metrics import Curve
from cutline.metrics.arrays import Floats
from cutline.metrics.intervals import precision_band, recall_band

WHOLE: Range = (0.0, 1.0)
TOP_VIEW = 3  # "the top" reaches this many times as far as the cut
FILE_ITSELF = "the file itself"
LIKELY = "likely range"


@dataclass(frozen=True)
class Bands:
    shown: bool = False


def roc_chart(snapshot: Snapshot, x: Range = WHOLE, y: Range = WHOLE) -> Chart:
    def points_of(view: Snapshot) -> Curve:
        return view.scored.outline if x == y == WHOLE else view.scored.outline_within(y, x)

    matrix, points = snapshot.matrix, points_of(snapshot)
    marks: list[Mark] = [Line(np.array(WHOLE), np.array(WHOLE), ink=Ink.CHANCE, name="at random")]
    if (real := snapshot.without_what_if) and real.study is not snapshot.study:
        ghost = points_of(real)
        marks.append(Line(ghost.false_positive_rate, ghost.recall, ink=Ink.GHOST, name=FILE_ITSELF))
    if _has_band(snapshot):
        marks.append(Band(points.false_positive_rate, *recall_band(points, snapshot.scored.outline), name=LIKELY))
    line = roc_line(snapshot, points)
    return Chart(
        "ROC curve",
        FALSE_ALARM_AXIS,
        RECALL_AXIS,
        (*marks, line),
        curve_marker(snapshot, matrix.false_positive_rate, matrix.recall, Track(line.x, line.y, points.flagged.rows)),
        meaning=(
            f"Each point is a cut. Up: the share found of the {snapshot.words.positives}. Right: the share of the "
            f"{snapshot.words.negatives} picked by mistake. The area under the curve is the ROC AUC."
        ),
        legend="bottom right",
        top=(
            _top_range(matrix.false_positive_rate, snapshot.scored.ranking.negatives.rows),
            _top_range(matrix.recall, snapshot.scored.ranking.positives.rows),
        ),
        zoomed=partial(roc_chart, snapshot),
    )


def precision_recall_chart(snapshot: Snapshot, x: Range = WHOLE, y: Range = WHOLE) -> Chart:
    def points_of(view: Snapshot) -> Curve:
        return view.scored.outline if x == WHOLE else view.scored.outline_within(x)

    matrix, points = snapshot.matrix, points_of(snapshot)
    chance = np.full(2, snapshot.base_rate, dtype=np.float64)
    marks: list[Mark] = [Line(np.array(WHOLE), chance, ink=Ink.CHANCE, name="at random")]
    if real := snapshot.without_what_if:
        ghost = points_of(real)
        marks.append(Line(ghost.recall, drawn_precision(ghost, 1.0), ink=Ink.GHOST, name=FILE_ITSELF))
    if _has_band(snapshot):
        marks.append(
            Band(points.recall, *precision_band(points, snapshot.scored.outline, snapshot.weight), name=LIKELY)
        )
    line = precision_recall_line(snapshot, points)
    return Chart(
        "Precision–recall curve",
        RECALL_AXIS,
        PRECISION_AXIS,
        (*marks, line),
        curve_marker(snapshot, matrix.recall, matrix.precision, Track(line.x, line.y, points.flagged.rows)),
        meaning=(
            f"Each point is a cut. Up: the share of the picked cases that {snapshot.words.did()}. Right: the share "
            f"found of all the {snapshot.words.positives}. Average precision sums up this curve."
        ),
        top=(_top_range(matrix.recall, snapshot.scored.ranking.positives.rows), WHOLE),
        zoomed=partial(precision_recall_chart, snapshot),
    )


def roc_line(snapshot: Snapshot, points: Curve) -> Line:
    return Line(points.false_positive_rate, points.recall, describe=describe_cuts(snapshot, points))


def precision_recall_line(snapshot: Snapshot, points: Curve) -> Line:
    return Line(points.recall, drawn_precision(points, snapshot.weight), describe=describe_cuts(snapshot, points))


def drawn_precision(points: Curve, negative_weight: float) -> Floats:
    """Precision, with the empty cut drawn level with the first real one, where the curve begins."""
    precision = points.precision(negative_weight)
    if (defined := np.flatnonzero(~np.isnan(precision))).size:
        precision[: defined[0]] = precision[defined[0]]
    return precision


def curve_marker(snapshot: Snapshot, x: float | None, y: float | None, track: Track) -> Marker:
    """The cut as a dot, to be dragged along a track whose values are real rows."""
    x, y = (np.nan if value is None else value for value in (x, y))
    return Marker(x, y, cutting.name(snapshot), partial(cutting.on_curve, snapshot), track)


def describe_cuts(snapshot: Snapshot, points: Curve) -> Describe:
    def describe(at: int) -> str:
        found = points.flagged.positives[at]
        return (
            f"Top {count(points.flagged.size(snapshot.weight)[at])}, down to score {score(points.scores[at])}\n"
            f"{count(found)} {snapshot.words.did(found)}: precision {percent(points.precision(snapshot.weight)[at])}\n"
            f"Recall {percent(points.recall[at])}, false-alarm rate {percent(points.false_positive_rate[at])}"
        )

    return describe


def _has_band(snapshot: Snapshot) -> bool:
    return snapshot.settings.of(Bands).shown and snapshot.scored.areas.roc_auc is not None


def _top_range(rate: float | None, rows: int) -> Range:
    return 0.0, min(1.0, TOP_VIEW * max(rate or 0, 1 / max(rows, 1)))
