"""ROC AUC as the share of pairs in the right order."""

from dataclasses import replace
from functools import partial

import numpy as np

from cutline.analysis import cutting
from cutline.analysis.charts import Axis, Band, Bars, Chart, Ink, Range
from cutline.analysis.content import Figure, Section
from cutline.analysis.formats import agreeing, count, measure, percent, plural
from cutline.analysis.overview.curves import WHOLE, roc_chart
from cutline.analysis.overview.figures import auc_in_context
from cutline.analysis.snapshot import Snapshot
from cutline.analysis.topics.why.easy import pairs_of


def section(snapshot: Snapshot) -> Section:
    matrix, words, auc = snapshot.matrix, snapshot.words, snapshot.scored.areas.roc_auc
    right, tied, wrong = (pairs * snapshot.weight for pairs in pairs_of(snapshot.scored).counts)
    positives, negatives = matrix.tp + matrix.fn, matrix.fp + matrix.tn
    total = positives * negatives
    halves = f", and {count(tied)} tied, counting half" if tied else ""
    answer = (
        f"ROC AUC {measure(auc)} is a share of pairs: {count(right)} of {count(total)} {agreeing(right, 'is', 'are')} "
        f"in the right order{halves}."
    )
    notes = (
        f"Pair each of the {words.positive_cases(positives)} with each of the {count(negatives)} that "
        f"{words.did_not(negatives)}. A pair is in the right order if the first has the better score. "
        f"Every pair counts the same, and in {percent(matrix.fn * matrix.tn / total)} of them neither case is in "
        f"{cutting.yours(snapshot)}.",
    )
    kinds = (
        ("Right order", right, f"the one that {words.did(1)} has the better score"),
        ("Tied", tied, "both have the same score"),
        ("Wrong order", wrong, f"the one that {words.did_not(1)} has the better score"),
    )
    figures = (
        Figure(label, percent(pairs / total), f"In {count(pairs)} of the {plural(total, 'pair')}, {meaning}.")
        for label, pairs, meaning in kinds
    )
    return Section(answer, notes, (*figures, *auc_in_context(snapshot)), (_square(snapshot), _touched(snapshot)))


def _touched(snapshot: Snapshot) -> Chart:
    matrix = snapshot.matrix
    pairs = np.array([matrix.tp * matrix.fp, matrix.tp * matrix.tn + matrix.fn * matrix.fp, matrix.fn * matrix.tn])
    shares, places = pairs / pairs.sum(), np.arange(3.0)
    labels = tuple(map(percent, shares.tolist()))
    return Chart(
        "How many of the pairs you ever look at",
        Axis("Cases of the pair above the cut", (-0.5, 2.5), ticks=((0, "both"), (1, "one"), (2, "neither"))),
        Axis("Share of all pairs"),
        (Bars(places - 0.35, places + 0.35, shares, labels, describe=lambda at: plural(pairs[at], "pair")),),
        meaning="The order of a pair that lies wholly below the cut changes the AUC, and nothing about your list.",
    )


def _square(snapshot: Snapshot, x: Range = WHOLE, y: Range = WHOLE) -> Chart:
    chart, words = roc_chart(snapshot, x, y), snapshot.words
    assert chart.marker and chart.marker.track
    across, up, _ = chart.marker.track
    marks = (
        Band(across, np.zeros(len(up)), up, ink=Ink.POSITIVE, name="pairs in the right order"),
        Band(across, up, np.ones(len(up)), ink=Ink.NEGATIVE, name="pairs in the wrong order"),
    )
    return replace(
        chart,
        title="Every pair is a spot in the ROC square",
        marks=(*marks, *chart.marks),
        meaning=(
            f"Line up the {words.negatives} from left to right and the {words.positives} from the bottom up, best "
            "score first. Each spot is then a pair, and those under the ROC curve are in the right order."
        ),
        zoomed=partial(_square, snapshot),
    )
