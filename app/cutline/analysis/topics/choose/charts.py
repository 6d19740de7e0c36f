"""The goal's figure against the length of the list, and the decision curve."""

import math

import numpy as np

from cutline.analysis import cutting
from cutline.analysis.charts import (
    FALSE_ALARM_AXIS,
    PRECISION_AXIS,
    RECALL_AXIS,
    Axis,
    Chart,
    Dots,
    Ink,
    Line,
    Mark,
    Marker,
    Range,
)
from cutline.analysis.formats import count, measure, percent
from cutline.analysis.slow import slow
from cutline.analysis.snapshot import Snapshot
from cutline.analysis.study import Scored
from cutline.analysis.topics.choose.goals import NEEDS, Aim
from cutline.analysis.topics.choose.search import SEARCHING, Best, is_per_list, tops_per_list
from cutline.metrics import Confusion, Cut, Top, confusion
from cutline.metrics.arrays import Floats, ratios
from cutline.metrics.benefit import net_benefit

SHORT_LIST = 100  # cases; a longer one gets a logarithmic axis
DEPTHS_PER_LIST = 60
THRESHOLDS = np.union1d(np.arange(100) / 100, np.arange(20) / 1000)
FIGURE_NAMES = {
    "value": "Expected value",
    "reviews": RECALL_AXIS.label,
    "precision": PRECISION_AXIS.label,
    "recall": RECALL_AXIS.label,
    "false_positive_rate": FALSE_ALARM_AXIS.label,
    "f1": "F1",
    "youden": "Youden index",
}


def goal_chart(snapshot: Snapshot, aim: Aim, found: Best | None) -> Chart:
    per_list, extent, name = is_per_list(snapshot), cutting.extent(snapshot), FIGURE_NAMES[aim.goal]
    x_range = (1.0 if extent > SHORT_LIST else 0.0, _rounded_up(extent) if snapshot.weight != 1 else extent)
    depths, flagged = _per_list(snapshot.scored, snapshot.weight) if per_list else _pooled(snapshot)
    write = count if aim.goal == "value" else measure if aim.goal in ("f1", "youden") else percent

    def figure_at(matrix: Confusion) -> Floats:
        return _figure(snapshot, aim, np.array([[matrix.tp], [matrix.fp], [matrix.no_outcome]]))

    def describe(at: int) -> str:
        cut = Top(float(depths[at]))
        matrix = snapshot.but(cut=cut).matrix if per_list else confusion(snapshot.scored.ranking, cut, snapshot.weight)
        figure = figure_at(matrix)[0]
        return f"{count(matrix.tp)} of {count(matrix.size)} {snapshot.words.did(matrix.tp)}\n{name} {write(figure)}"

    def cut_at(depth: float) -> Cut:
        return cutting.at_depth(snapshot, round(depth, 0 if extent >= 5 else 2))

    figures, ends = _figure(snapshot, aim, flagged), np.array(x_range)
    marks: list[Mark] = [Line(depths, figures, describe=describe)]
    if aim.goal == "value":
        marks.insert(0, Line(ends, np.full(2, figures[0]), ink=Ink.CHANCE, name="review none"))
    elif aim.goal in NEEDS and aim.goal != "reviews":
        marks.insert(0, Line(ends, np.full(2, aim.limit), ink=Ink.CHANCE, name="your need"))
    if found and (per_list or not snapshot.scored.lists or aim.goal != "reviews"):
        depth = np.clip([found.cut.value if per_list else found.matrix.size], x_range[0], extent)
        marks.append(Dots(depth, figure_at(found.matrix), ink=Ink.POSITIVE, name="best cut"))
    y_range = _value_range(figures) if aim.goal == "value" else (-1.0 if (figures < -0.05).any() else 0.0, 1.0)
    return Chart(
        f"{name} at each cut",
        Axis("Cases reviewed in each list" if per_list else "Cases reviewed", x_range, "number", log=x_range[0] > 0),
        Axis(name, y_range, "percent" if write is percent else "number"),
        tuple(marks),
        Marker(max(cutting.depth(snapshot), x_range[0]), None, cutting.name(snapshot), cut_at),
        meaning=f"What you get by reviewing so many cases from the top. {aim.meaning(snapshot)}",
        legend="bottom left" if aim.goal in ("value", "precision") else "top left",
    )


def decision_chart(snapshot: Snapshot) -> Chart:
    """Scores that are not probabilities name no cut for a threshold, so then it is the present cut that is drawn."""
    ranking, reliability, weight = snapshot.scored.ranking, snapshot.scored.reliability, snapshot.weight
    positives, negatives = ranking.positives.total, ranking.negatives.total * weight
    cases = positives + negatives
    if reliability.are_probabilities:
        tally = ranking.through(THRESHOLDS * reliability.certain * ranking.sign)
        name, model = "by the score", net_benefit(tally.positives, tally.negatives * weight, cases, THRESHOLDS)
    else:
        name, model = "your cut", net_benefit(snapshot.matrix.tp, snapshot.matrix.fp, cases, THRESHOLDS)
    everyone = net_benefit(positives, negatives, cases, THRESHOLDS)

    def describe(at: int) -> str:
        return (
            f"If a {percent(THRESHOLDS[at])} chance is worth a review, picking {name} is as good as "
            f"{count(1000 * model[at])} hits in 1,000 cases with no false alarms.\n"
            f"Net benefit {measure(model[at])}; of reviewing all, {measure(everyone[at])}"
        )

    top = _rounded_up(snapshot.base_rate or 1)
    return Chart(
        "Decision curve",
        Axis("Lowest chance that is worth a review"),
        Axis("Net benefit", (-top / 4, top), "number"),
        (
            Line(np.array([0.0, 1.0]), np.zeros(2), ink=Ink.CHANCE, name="review none"),
            Line(THRESHOLDS, everyone, ink=Ink.GHOST, name="review all"),
            Line(THRESHOLDS, model, name=name, describe=describe),
        ),
        meaning=(
            "Net benefit is the hits per case, less the false alarms, which weigh more the surer you need to be. "
            "The score is worth using where its line is above both reviewing all and reviewing none."
        ),
    )


def _pooled(snapshot: Snapshot) -> tuple[Floats, Floats]:
    """The outline's points, and more between them, since a straight stretch bends on a logarithmic axis."""
    tally, weight = snapshot.scored.outline.flagged, snapshot.weight
    sizes = tally.size(weight)
    depths = np.union1d(sizes, np.geomspace(min(1, sizes[-1]), sizes[-1], 80).round().clip(max=sizes[-1]))
    classes = tally.positives, tally.negatives * weight, tally.unknown
    return depths, np.array([np.interp(depths, sizes, cases) for cases in classes])


@slow(SEARCHING)
def _per_list(scored: Scored, weight: float) -> tuple[Floats, Floats]:
    tops = tops_per_list(scored, weight)
    depths = np.union1d(0, np.geomspace(1, tops.last, DEPTHS_PER_LIST).round())
    return depths, tops.flagged(depths.astype(np.int64))


def _figure(snapshot: Snapshot, aim: Aim, flagged: Floats) -> Floats:
    (tp, fp, unknown), ranking = flagged, snapshot.scored.ranking
    positives, negatives = ranking.positives.total, ranking.negatives.total * snapshot.weight
    match aim.goal:
        case "value":
            return aim.costs.value(tp, fp, unknown, positives)
        case "precision":
            return ratios(tp, tp + fp)
        case "false_positive_rate":
            return ratios(fp, negatives)
        case "f1":
            return ratios(2 * tp, tp + fp + positives)
        case "youden":
            return ratios(tp, positives) - ratios(fp, negatives)
    return ratios(tp, positives)


def _value_range(values: Floats) -> Range:
    """From a little under reviewing none to over the peak: reviewing all can lose far more than any cut gains."""
    start = float(values[0])
    reach = _rounded_up(max(values.max() - start, (start - values.min()) / 1000) * 1.1 or 1)
    return start - reach / 2, start + reach


def _rounded_up(value: float) -> float:
    """An end for an axis that stays put under small changes."""
    power = 10.0 ** math.floor(math.log10(value))
    return next(power * step for step in (1, 1.5, 2, 3, 5, 7, 10, 15) if power * step >= value)
