"""Both classes' scores, by share and by count: a small share of many negatives can outnumber the positives."""

from functools import partial

import numpy as np

from cutline.analysis import cutting
from cutline.analysis.charts import Axis, Bars, Chart, Ink, Line, Range
from cutline.analysis.content import Section
from cutline.analysis.formats import agreeing, count, measure, percent, plural, score
from cutline.analysis.overview.curves import TOP_VIEW
from cutline.analysis.overview.figures import auc_in_context
from cutline.analysis.overview.matrix import rates
from cutline.analysis.overview.reliability import score_marker
from cutline.analysis.slow import if_ready
from cutline.analysis.snapshot import Snapshot
from cutline.analysis.topics.groups.alarms import false_alarms_note
from cutline.metrics.arrays import Floats
from cutline.metrics.distributions import Histogram, histogram

BINS = 32
HEADROOM = 1.2  # for the legend
TALLEST = 12  # times the positives' tallest bar; higher bars run off the chart, or the positives would vanish
STRONG_AUC = 0.8


def section(snapshot: Snapshot) -> Section:
    shown = [figure for figure in rates(snapshot) if figure.label in ("Recall", "False-alarm rate")]
    top = _top_scores(snapshot)
    charts = tuple(_chart(snapshot, by_count, top) for by_count in (False, True))
    return Section(_answer(snapshot), _notes(snapshot), (*auc_in_context(snapshot), *shown), charts)


def _answer(snapshot: Snapshot) -> str:
    matrix, auc, picked = snapshot.matrix, snapshot.scored.areas.roc_auc or 0.0, cutting.yours(snapshot)
    if matrix.precision is None:
        return f"ROC AUC {measure(auc)} describes the whole list. No case with an outcome is in {picked}."
    alarms = plural(matrix.fp, "false alarm")
    hits = f"{count(matrix.tp)} that {snapshot.words.did(matrix.tp)}"
    if matrix.fp <= matrix.tp:
        return f"ROC AUC is {measure(auc)}, and {picked} holds {hits} against {alarms}."
    swamped = f"{picked}, {alarms} {agreeing(matrix.fp, 'outnumbers', 'outnumber')} the {hits}"
    if auc >= STRONG_AUC and matrix.tp < matrix.fn:  # and not merely a cut so deep that it finds most of them
        return f"ROC AUC {measure(auc)} is earned on easy cases. In {swamped}."
    return f"ROC AUC is {measure(auc)}, and in {swamped}."


def _notes(snapshot: Snapshot) -> tuple[str, ...]:
    matrix, words = snapshot.matrix, snapshot.words
    shares = (
        f"AUC goes by shares: the {plural(matrix.fp, 'false alarm')} {agreeing(matrix.fp, 'is', 'are')} "
        f"{percent(matrix.false_positive_rate)} of the {words.negative_cases(matrix.fp + matrix.tn)}, and the "
        f"{count(matrix.tp)} found {agreeing(matrix.tp, 'is', 'are')} {percent(matrix.recall)} of the "
        f"{count(matrix.tp + matrix.fn)} that {words.did(matrix.tp + matrix.fn)}. Your list goes by counts."
    )
    return tuple(filter(None, [if_ready(lambda: false_alarms_note(snapshot)), shares]))


def _chart(snapshot: Snapshot, by_count: bool, top: Range, x: Range | None = None, _: Range | None = None) -> Chart:
    ranking, span, words = snapshot.scored.ranking, snapshot.scored.reliability.span, snapshot.words
    totals = np.array([[ranking.positives.total], [ranking.negatives.total]])
    factors = np.array([[1.0], [snapshot.weight]])

    def binned(within: Range) -> Histogram:
        return histogram(ranking, span, within, BINS)

    def heights(bins: Histogram) -> Floats:
        return np.asarray(np.array(bins[1:]) * (factors if by_count else 1 / totals))

    whole = binned(span)
    bins = binned(x) if x else whole
    positives, negatives = heights(bins)

    def describe(at: int) -> str:
        cases = np.array(bins[1:])[:, at]
        lines = (
            f"{count(number)} {did(number)} ({percent(share)} of them all)"
            for number, share, did in zip(
                cases * factors[:, 0], cases / totals[:, 0], (words.did, words.did_not), strict=True
            )
        )
        return "\n".join([f"Scores from {score(bins.edges[at])} to {score(bins.edges[at + 1])}", *lines])

    # The axis is set by the file's own counts, so that a what-if is seen to move the bars.
    tallest = np.array(whole[1:]).max(axis=1) / (1 if by_count else totals[:, 0])
    ceiling = min(HEADROOM * float(tallest.max()), TALLEST * float(tallest[0]) if by_count else 1.0)
    left, right = bins.edges[:-1], bins.edges[1:]
    marks = (
        Bars(left, right, negatives, ink=Ink.NEGATIVE, name=words.negative, describe=describe),
        Bars(left, right, positives, ink=Ink.POSITIVE),
        Line(bins.edges.repeat(2), np.r_[0, positives.repeat(2), 0], ink=Ink.POSITIVE, name=words.positive),
    )
    if by_count:
        beyond = f" (grey runs off the chart, up to {count(negatives.max())})" if negatives.max() > ceiling else ""
        title, y = f"What you get: counts{beyond}", Axis("Cases", (0, ceiling), "number")
        meaning = "How many cases have each score. Where grey stands over blue beyond the cut, false alarms prevail."
    else:
        title, y = "What AUC sees: shares", Axis("Share of its own outcome", (0, ceiling))
        meaning = "Each outcome's bars add up to 100%, however rare it is. The less they overlap, the higher the AUC."
    return Chart(
        title,
        Axis("Score", span, "number"),
        y,
        marks,
        score_marker(snapshot),
        meaning,
        "top left" if ranking.sign < 0 else "top right",
        top=(top, (0, HEADROOM * float(heights(binned(top)).max()))) if top[0] < top[1] else None,
        zoomed=partial(_chart, snapshot, by_count, top),
    )


def _top_scores(snapshot: Snapshot) -> Range:
    """The scores from the best down to well past the cut."""
    ranking = snapshot.scored.ranking
    keys = [
        ranking.key_reaching(rows, lambda tally: tally.rows) for rows in (0, TOP_VIEW * max(snapshot.matrix.rows, 1))
    ]
    low, high = np.sort(np.clip(np.array(keys) * ranking.sign, *snapshot.scored.reliability.span)).tolist()
    return low, high
