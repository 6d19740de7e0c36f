"""The confusion matrix and its rates, in the file's own words."""

from typing import NamedTuple

from cutline.analysis import cutting
from cutline.analysis.content import Figure, Table
from cutline.analysis.formats import agreeing, count, measure, percent, plural, times
from cutline.analysis.listing import Cell
from cutline.analysis.snapshot import Snapshot
from cutline.analysis.uncertainty import with_interval
from cutline.metrics import NEGATIVE, NO_OUTCOME, POSITIVE
from cutline.metrics.arrays import ratio


class CellFigure(NamedTuple):
    cases: str
    share: str
    """Of all the cases with the cell's outcome."""
    name: str
    meaning: str


def outcome_names(snapshot: Snapshot) -> dict[int, str]:
    """The matrix's columns. Rows with no outcome get one only if there are any."""
    names = {POSITIVE: snapshot.words.positive, NEGATIVE: snapshot.words.negative}
    return names | {NO_OUTCOME: "no outcome"} if snapshot.scored.ranking.unknown.rows else names


def cells(snapshot: Snapshot) -> dict[Cell, CellFigure]:
    matrix, result = snapshot.matrix, {}
    columns = {
        POSITIVE: ((matrix.tp, "found", "true positives"), (matrix.fn, "missed", "false negatives")),
        NEGATIVE: ((matrix.fp, "false alarms", "false positives"), (matrix.tn, "rightly left", "true negatives")),
        NO_OUTCOME: ((matrix.no_outcome, "unknown", ""), (matrix.no_outcome_below, "unknown", "")),
    }
    for label, outcome in outcome_names(snapshot).items():
        total = columns[label][0][0] + columns[label][1][0]
        for flagged, (cases, name, term) in zip((True, False), columns[label], strict=True):
            meaning = f"{count(cases)} of the {plural(total, 'case')} with {outcome} {agreeing(cases, 'is', 'are')} "
            meaning += f"{'above' if flagged else 'below'} the cut{f' ({term})' if term else ''}."
            result[Cell(label, flagged)] = CellFigure(
                count(cases), f"{percent(ratio(cases, total))} of {count(total)}" if total else "", name, meaning
            )
    return result


def rates(snapshot: Snapshot, *, with_intervals: bool = True) -> tuple[Figure, ...]:
    matrix, words = snapshot.matrix, snapshot.words
    tp, fp, empty = count(matrix.tp), count(matrix.fp), "No case with an outcome is above the cut."
    picked, no_positives = plural(matrix.tp + matrix.fp, "case"), f"There are no {words.positives}."
    explained = [
        (
            "Precision",
            percent(matrix.precision),
            f"Of the {picked} above the cut with an outcome, {tp} {words.did(matrix.tp)}.",
            empty,
        ),
        (
            "Recall",
            percent(matrix.recall),
            f"The cut finds {tp} of the {words.positive_cases(matrix.tp + matrix.fn)}.",
            no_positives,
        ),
        (
            "False-alarm rate",
            percent(matrix.false_positive_rate),
            f"The cut takes {fp} of the {words.negative_cases(matrix.fp + matrix.tn)} (false-positive rate).",
            f"There are no {words.negatives}.",
        ),
        (
            "Lift",
            times(matrix.lift),
            f"Precision divided by the base rate: {times(matrix.lift)} what picking at random finds.",
            empty if matrix.precision is None else no_positives,
        ),
        (
            "F1",
            measure(matrix.f1),
            "Precision and recall in one number from 0 to 1. It is high only when both are.",
            no_positives,
        ),
        (
            "Accuracy",
            percent(matrix.accuracy),
            f"The share of cases on the right side of the cut. "
            f"Picking none would get {percent(1 - (matrix.base_rate or 0))}.",
            "No case has an outcome.",
        ),
    ]
    precision, recall, *others = (
        Figure(name, text, reason if text.value is None else meaning) for name, text, meaning, reason in explained
    )
    if with_intervals:
        precision = with_interval(precision, snapshot.precision_interval)
        recall = with_interval(recall, snapshot.recall_interval)
    return precision, recall, *others


def matrix_table(snapshot: Snapshot) -> Table:
    names, figures = outcome_names(snapshot), cells(snapshot)
    sides = {True: cutting.name(snapshot), False: "the rest"}
    rows = [(side, *(figures[Cell(label, flagged)].cases for label in names)) for flagged, side in sides.items()]
    return Table("Confusion matrix", ("", *names.values()), rows)


def rates_table(snapshot: Snapshot) -> Table:
    rows = [(rate.label, rate.value, rate.meaning) for rate in rates(snapshot)]
    return Table("At the cut", ("Figure", "Value", "Meaning"), rows)
