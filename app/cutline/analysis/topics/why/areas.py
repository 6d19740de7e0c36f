"""Why average precision and the trapezoid area differ."""

from dataclasses import replace
from functools import partial

import numpy as np

from cutline.analysis.charts import Band, Chart, Ink, Line, Range
from cutline.analysis.content import Section
from cutline.analysis.formats import measure
from cutline.analysis.overview import figures
from cutline.analysis.overview.curves import WHOLE, describe_cuts, precision_recall_chart
from cutline.analysis.slow import slow
from cutline.analysis.snapshot import Snapshot
from cutline.metrics import Curve, Tally, outline
from cutline.metrics.arrays import Flags, Floats, Ints

NOTICEABLE = 0.01


def section(snapshot: Snapshot) -> Section:
    step = snapshot.average_precision or 0.0
    trapezoid = snapshot.scored.areas.trapezoid_pr_area(snapshot.weight) or 0.0
    verdict = "They differ here" if abs(step - trapezoid) >= NOTICEABLE else "They hardly differ here"
    answer = f"One curve has two areas. {verdict}: {measure(step)} by steps, {measure(trapezoid)} by trapezoids."
    notes = (
        "Tools report either as the area under the precision–recall curve. Steps (average precision) credit each find "
        "with the precision actually reached there. Trapezoids join the points with straight lines, starting from "
        f"100%, which misleads where scores tie or the {snapshot.words.positives} are few.",
    )
    shown = figures.average_precision(snapshot), figures.trapezoid_area(snapshot), figures.base_rate(snapshot)
    return Section(answer, notes, shown, (_chart(snapshot, False), _chart(snapshot, True)))


def _chart(snapshot: Snapshot, trapezoids: bool, x: Range = WHOLE, y: Range = WHOLE) -> Chart:
    chart, scored = precision_recall_chart(snapshot, x, y), snapshot.scored
    corners, is_one_step = _whole_corners(scored.outline) if x == WHOLE else _corners(outline(scored.ranking, x))
    ends, steps, lines = _tops(corners, is_one_step, snapshot.weight)
    recall, floor, describe = corners.recall[ends], np.zeros(len(ends)), describe_cuts(snapshot, corners)
    marks = [mark for mark in chart.marks if mark.ink is Ink.GHOST and not trapezoids]
    if trapezoids:
        title = "Trapezoid PR area: straight lines"
        meaning = "The same points, joined by straight lines. The other colour is what that adds or loses."
        marks += [
            Band(recall, floor, lines, name="trapezoids"),
            Band(recall, steps, lines, ink=2, name="the difference"),
        ]
    else:
        title = "Average precision: steps"
        meaning = "Each step is as wide as the recall that a score gains, and as high as the precision there."
        marks.append(Band(recall, floor, steps, name="steps"))
    return replace(
        chart,
        title=title,
        meaning=meaning,
        marks=(*marks, Line(recall, lines if trapezoids else steps, describe=lambda at: describe(int(ends[at | 1])))),
        zoomed=partial(_chart, snapshot, trapezoids),
    )


def _corners(points: Curve) -> tuple[Curve, Flags]:
    """The points that lie between distinct scores; and whether each is one step from the last, with none left out."""
    ranking, rows, keys = points.ranking, points.flagged.rows, points.scores * points.ranking.sign
    ends = np.flatnonzero((rows == 0) | (rows == ranking.through(keys).rows))
    corners = Curve(ranking, points.scores[ends], Tally(*np.array(points.flagged)[:, ends]))
    return corners, ranking.before(keys[ends[1:]]).rows == rows[ends[:-1]]


_whole_corners = slow("Finding the steps of the curve")(_corners)


def _tops(corners: Curve, is_one_step: Flags, negative_weight: float) -> tuple[Ints, Floats, Floats]:
    """The corners at both ends of each rise in recall, and the heights there of its step and of its trapezoid."""
    rises = np.flatnonzero(np.diff(corners.flagged.positives))
    ends = np.column_stack([rises, rises + 1]).ravel()
    lines = np.nan_to_num(corners.precision(negative_weight), nan=1.0)[ends]
    return ends, np.where(is_one_step[rises].repeat(2), lines[1::2].repeat(2), lines), lines
