"""What the base rate moves, and what it leaves alone."""

import numpy as np

from cutline.analysis import cutting
from cutline.analysis.charts import PRECISION_AXIS, Axis, Chart, Dots, Ink, Line, Mark
from cutline.analysis.content import Section
from cutline.analysis.formats import measure, percent
from cutline.analysis.overview import figures
from cutline.analysis.overview.figures import auc_in_context
from cutline.analysis.slow import if_ready, report_progress, slow
from cutline.analysis.snapshot import Snapshot
from cutline.analysis.study import Scored
from cutline.analysis.what_if import weight_for_ten_times_rarer
from cutline.metrics import Cut, Threshold, Top
from cutline.metrics.arrays import Floats, ratios

STEP = "Trying other base rates"
POINTS = 60
LOWEST, HIGHEST = 1e-4, 0.99


def section(snapshot: Snapshot) -> Section:
    scored, rate, words = snapshot.scored, snapshot.base_rate or 0.0, snapshot.words
    rarer = weight_for_ten_times_rarer(snapshot) or 1.0
    answer = (
        f"At a tenth of the base rate, average precision would go from {measure(snapshot.average_precision)} to "
        f"{measure(scored.areas.average_precision(rarer))}. ROC AUC would stay {measure(scored.areas.roc_auc)}."
    )
    notes = (
        f"Now {percent(rate)} of the cases {words.did()}. The rarer they are, the more false alarms come with each one "
        "that is found. ROC AUC does not notice, so figures from a balanced test set say little about real use.",
    )
    shown = (*auc_in_context(snapshot), figures.average_precision(snapshot))
    return Section(answer, notes, shown, (_areas_chart(snapshot), _precision_chart(snapshot)))


def _areas_chart(snapshot: Snapshot) -> Chart:
    rates, _, values = _sweep(snapshot.scored)
    auc = snapshot.scored.areas.roc_auc

    def describe(at: int) -> str:
        return f"Base rate {percent(rates[at])}\nAverage precision {measure(values[at])}, ROC AUC {measure(auc)}"

    lines = (
        Line(rates, np.full(len(rates), auc), ink=1, name="ROC AUC", describe=describe),
        Line(rates, values, name="average precision", describe=describe),
    )
    title = "ROC AUC stays flat, and average precision moves"
    return _chart(snapshot, title, Axis("Area", unit="number"), lines, snapshot.average_precision)


def _precision_chart(snapshot: Snapshot) -> Chart:
    scored, cut = snapshot.scored, snapshot.settings.cut
    rates, weights, _ = _sweep(scored)

    def describe(at: int) -> str:
        return f"Base rate {percent(rates[at])}\nPrecision {percent(scored.matrix(cut, weights[at]).precision)}"

    if isinstance(cut, Threshold):
        matrix = snapshot.matrix
        values: Floats | None = ratios(
            np.full(len(rates), matrix.tp), matrix.tp + matrix.fp / snapshot.weight * weights
        )
    else:
        values = if_ready(lambda: _in_each_list(scored, cut)) if scored.lists else _along_outline(scored, cut, weights)
    line = Line(rates, rates * np.nan if values is None else values, name="precision", describe=describe)
    title = f"Precision in {cutting.yours(snapshot)}{'…' if values is None else ''}"
    return _chart(snapshot, title, PRECISION_AXIS, (line,), snapshot.matrix.precision)


def _chart(snapshot: Snapshot, title: str, y: Axis, lines: tuple[Mark, ...], now: float | None) -> Chart:
    rates, _, _ = _sweep(snapshot.scored)
    value = np.array([now], dtype=np.float64)
    dot = Dots(np.array([snapshot.base_rate]), value, np.zeros(1), value, ink=Ink.POSITIVE, name="now")
    return Chart(
        title,
        Axis("Base rate", (float(rates[0]), 1.0), log=True),
        y,
        (Line(rates, rates, ink=Ink.CHANCE, name="at random"), *lines, dot),
        meaning=f"The same scores, if the {snapshot.words.negatives} were more or less common than in this file.",
        legend="bottom right" if y.unit == "number" else "top left",
    )


@slow(STEP)
def _sweep(scored: Scored) -> tuple[Floats, Floats, Floats]:
    """Base rates, the weights that give them, and the average precision at each."""
    ranking = scored.ranking
    lowest = min(LOWEST, (ranking.base_rate() or 1.0) / 10)
    rates = np.geomspace(lowest, HIGHEST, POINTS)
    weights = np.array([ranking.negative_weight_for(rate) for rate in rates.tolist()])
    return rates, weights, np.array([scored.areas.average_precision(weight) for weight in weights.tolist()])


def _along_outline(scored: Scored, cut: Cut, weights: Floats) -> Floats:
    """Near enough to draw, and quick enough to follow a drag of the cut."""
    flagged, found, known = scored.outline.flagged, [], []
    for weight in weights.tolist():
        sizes = flagged.size(weight)
        size = cut.value if isinstance(cut, Top) else cut.value * sizes[-1]
        found.append(np.interp(size, sizes, flagged.positives))
        known.append(found[-1] + weight * np.interp(size, sizes, flagged.negatives))
    return ratios(np.array(found), np.array(known))


@slow(STEP)
def _in_each_list(scored: Scored, cut: Cut) -> Floats:
    values: list[float | None] = []
    for weight in _sweep(scored)[1].tolist():
        report_progress(STEP, len(values) / POINTS)
        values.append(scored.matrix(cut, weight).precision)
    return np.array(values, dtype=np.float64)
