"""The main figures, each explained with this file's numbers."""

from cutline.analysis.content import Figure
from cutline.analysis.formats import count, measure, percent, plural
from cutline.analysis.overview.matrix import rates
from cutline.analysis.slow import if_ready
from cutline.analysis.snapshot import Snapshot
from cutline.analysis.uncertainty import auc_estimate, average_precision_interval, with_interval


def figures(snapshot: Snapshot, *, with_intervals: bool = True) -> tuple[Figure, ...]:
    auc, average, scored = roc_auc(snapshot), average_precision(snapshot), snapshot.scored
    if with_intervals:
        auc = with_interval(auc, if_ready(lambda: auc_estimate(scored).interval), measure)
        average = with_interval(average, if_ready(lambda: average_precision_interval(scored, snapshot.weight)), measure)
    return auc, average, trapezoid_area(snapshot), base_rate(snapshot), brier(snapshot)


def auc_in_context(snapshot: Snapshot) -> tuple[Figure, ...]:
    """ROC AUC, with the two figures that it never appears without."""
    return roc_auc(snapshot), rates(snapshot)[0], base_rate(snapshot)


def roc_auc(snapshot: Snapshot) -> Figure:
    value, words = snapshot.scored.areas.roc_auc, snapshot.words
    meaning = (
        f"Take one case with {words.positive} and one with {words.negative}: the score puts them in the right order "
        f"{percent(value)} of the time. Guessing gets 50%. It does not say how good the top of the list is."
    )
    return Figure("ROC AUC", measure(value), "It needs cases of both outcomes." if value is None else meaning)


def average_precision(snapshot: Snapshot) -> Figure:
    value, words = snapshot.average_precision, snapshot.words
    meaning = (
        f"Stop reading the list at any of the {words.positives}: on average, {percent(value)} of what you have read "
        f"{words.did()}. A random order gets about the base rate, {percent(snapshot.base_rate)}."
    )
    return Figure("Average precision", measure(value), _no_positives(snapshot) if value is None else meaning)


def trapezoid_area(snapshot: Snapshot) -> Figure:
    value = snapshot.scored.areas.trapezoid_pr_area(snapshot.weight)
    meaning = (
        "The area under the precision–recall curve when its points are joined by straight lines, as some tools report "
        f"it. Straight lines mislead where scores tie, so prefer average precision, "
        f"{measure(snapshot.average_precision)}."
    )
    return Figure("Trapezoid PR area", measure(value), _no_positives(snapshot) if value is None else meaning)


def base_rate(snapshot: Snapshot) -> Figure:
    matrix = snapshot.matrix
    positives, known = matrix.tp + matrix.fn, matrix.tp + matrix.fn + matrix.fp + matrix.tn
    meaning = (
        f"{count(positives)} of the {plural(known, 'case')} with an outcome {snapshot.words.did(positives)}. "
        "This is what picking at random achieves."
    )
    return Figure("Base rate", percent(snapshot.base_rate), meaning if known else "No case has an outcome.")


def brier(snapshot: Snapshot) -> Figure:
    value, rate = snapshot.scored.reliability.brier(snapshot.weight), snapshot.base_rate or 0
    meaning = (
        "How far the scores, read as probabilities, are from what happened: 0 is perfect. Giving every case the base "
        f"rate as its score gets {measure(rate * (1 - rate))}."
    )
    reason = "It needs scores that are probabilities: from 0 to 1, with higher meaning more likely."
    if snapshot.base_rate is None:
        reason = "No case has an outcome."
    return Figure("Brier score", measure(value), reason if value is None else meaning)


def _no_positives(snapshot: Snapshot) -> str:
    return f"There are no {snapshot.words.positives}."
