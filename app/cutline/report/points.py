"""The points of curves and charts, for export."""

from collections.abc import Iterator

import numpy as np

from cutline.analysis.charts import Band, Bars, Chart, Dots, Line, Mark
from cutline.analysis.snapshot import Snapshot
from cutline.metrics import curve
from cutline.report.stamping import stamped
from cutline.report.writing import Sheet, Value, sheet_of_rows


def curve_sheet(snapshot: Snapshot) -> Sheet:
    """The ROC and precision-recall curves in full: the empty cut, and then a cut at each distinct score. Slow."""
    points, weight = curve(snapshot.scored.ranking), snapshot.weight
    columns = {
        "Threshold": points.scores,
        "Cases above the cut": points.flagged.size(weight),
        "Found (true positives)": points.flagged.positives,
        "False alarms (false positives)": np.multiply(points.flagged.negatives, weight),
        "Precision": points.precision(weight),
        "Recall": points.recall,
        "False-alarm rate": points.false_positive_rate,
    }
    arrays = list(map(np.asarray, columns.values()))
    sheet = Sheet("Curve points", tuple(columns), len(points.scores), lambda *ends: [a[slice(*ends)] for a in arrays])
    return stamped(sheet, snapshot)


def chart_sheet(chart: Chart, snapshot: Snapshot) -> Sheet:
    """What a chart draws. A long line is drawn through only some of its points."""
    rows = [row for mark in chart.marks for row in _rows(chart, mark)]
    columns = "Series", chart.x.label or "Across", chart.y.label or "Up", "Low", "High", "Details"
    return stamped(sheet_of_rows(chart.title, columns, rows), snapshot)


def _rows(chart: Chart, mark: Mark) -> Iterator[list[Value]]:
    match mark:
        case Line():
            kind, columns = "line", [mark.x, mark.y, None, None]
        case Dots():
            kind, columns = "dots", [mark.x, mark.y, mark.low, mark.high]
        case Band():
            kind, columns = "band", [mark.x, None, mark.low, mark.high]
        case Bars():  # those on a floor of their own are not in the units of the axis
            kind, columns = "bars", [(mark.left + mark.right) / 2, None if mark.floor else mark.height, None, None]
        case _:
            return
    lists = [None if column is None else column.tolist() for column in columns]
    across, up = dict(chart.x.ticks), dict(chart.y.ticks)
    for at in range(len(lists[0] or ())):
        x, y, low, high = (None if values is None else values[at] for values in lists)
        details = mark.describe(at).replace("\n", "; ") if mark.describe else None
        yield [f"{mark.name or chart.title} ({kind})", across.get(x, x), up.get(y, y), low, high, details]  # type: ignore[arg-type]
