"""Scores turned into true chances: fitted on the development rows, and judged on the test rows."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from cutline.analysis.charts import Axis, Chart, Dots, Ink, Line, Mark
from cutline.analysis.content import Section, Table
from cutline.analysis.formats import count, measure, percent, score
from cutline.analysis.overview.reliability import BINS
from cutline.analysis.slow import report_progress, slow
from cutline.analysis.snapshot import Snapshot
from cutline.analysis.study import Scored
from cutline.analysis.topics.calibration import fits
from cutline.analysis.topics.choose import record
from cutline.analysis.topics.choose.options import Choosing, Method
from cutline.analysis.topics.choose.splits import Parts, parts, rows_of
from cutline.analysis.topics.choose.testing import HIDDEN
from cutline.data.refusal import Refusal
from cutline.metrics import NEGATIVE, POSITIVE, Bins, Ranking
from cutline.metrics.arrays import Floats
from cutline.metrics.calibration import calibration_error
from cutline.metrics.intervals import bin_intervals

STEP = "Recalibrating"
CLEAR_CHANGE = 0.01  # of the Brier score
METHOD_NAMES: dict[Method, str] = {"logistic": "a smooth curve (logistic)", "isotonic": "steps (isotonic)"}
PURPOSE = "Recalibrating turns each score into the share of such cases that really"


class LogOdds(NamedTuple):
    """A logistic fit, in terms that can be applied to new scores elsewhere."""

    intercept: float
    slope: float
    of: str


class Fit(NamedTuple):
    chance: Callable[[Floats], Floats]
    landmarks: Floats
    """The scores worth listing, best first: for steps, where each begins."""
    line: LogOdds | None = None


class Judged(NamedTuple):
    """Scores held against the test rows' outcomes. All but the area are None unless they are probabilities."""

    calibration_error: float | None
    brier: float | None
    log_loss: float | None
    roc_auc: float | None


class Side(NamedTuple):
    figures: Judged
    bins: Bins | None
    intervals: tuple[Floats, Floats] | None
    certain: float


def section(snapshot: Snapshot) -> Section:
    method, purpose = snapshot.settings.of(Choosing).recalibration, f"{PURPOSE} {snapshot.words.did()}."
    if (sides := parts(snapshot)) is None or method is None:
        need = "Choose how to fit it." if sides else "It needs test rows to be judged on: hold some back first."
        return Section("Make a score of 30% mean 30 in 100.", (purpose, need))
    fit = fitted(sides.development.scored, method, snapshot.weight)
    how = f"It was fitted as {METHOD_NAMES[method]} on the {rows_of(sides.development, 'development')}."
    notes = purpose, how, "Your file and the other pages keep the original scores."
    both = before_and_after(sides)
    answer = _answer(*(side.figures for side in both)) if both else "Fitted. Reveal the test rows to see if it helps."
    charts = _map_chart(sides.development, fit), *([_reliability_chart(snapshot, *both)] if both else [])
    return Section(answer, notes, charts=charts, tables=(_map_table(sides.development, fit), _table(both)))


def before_and_after(sides: Parts) -> tuple[Side, Side] | None:
    """None while the test rows are hidden, or nothing is fitted. Slow."""
    method, weight = sides.test.settings.of(Choosing).recalibration, sides.test.weight
    if method is None or not record.times_tried(sides)[0]:
        return None
    return _compared(sides.test.scored, sides.development.scored, method, weight)


@slow(STEP)
def fitted(scored: Scored, method: Method, weight: float) -> Fit:
    if scored.areas.roc_auc is None:
        raise Refusal("Recalibrating needs cases of both outcomes among the development rows.")
    if method == "isotonic":
        steps = fits.isotonic(scored)
        return Fit(partial(steps.probability, negative_weight=weight), steps.worst_scores)
    if (sigmoid := fits.logistic(scored).fit(weight)) is None:
        raise Refusal(
            "No smooth curve fits: in the development rows the scores of the two outcomes do not overlap, or are all "
            "alike. Use steps (isotonic) instead."
        )
    intercept, slope, scale = sigmoid
    if scale.certain is None:
        line = LogOdds(intercept - slope * scale.origin / scale.unit, slope / scale.unit, "score")
    else:
        line = LogOdds(intercept, slope, "the score's log odds")
    return Fit(sigmoid.probability, scored.reliability.equal_width(BINS).edges[:: int(scored.ranking.sign)], line)


@slow(STEP, keep=4)
def _compared(test: Scored, development: Scored, method: Method, weight: float) -> tuple[Side, Side]:
    ranking, chance = test.ranking, fitted(development, method, weight).chance
    classes = ranking.positives, ranking.negatives
    labels = np.repeat(np.array([POSITIVE, NEGATIVE], dtype=np.int8), [ladder.rows for ladder in classes])
    chances = np.concatenate([chance(ladder.keys * ranking.sign) for ladder in classes])
    weights = [ladder.weights for ladder in classes if ladder.weights is not None]
    report_progress(STEP, 0.3)
    after = Ranking(labels, chances, np.concatenate(weights) if weights else None, counted=ranking.counted)
    return _side(test, weight), _side(Scored(test.name, after), weight)


def _side(scored: Scored, weight: float) -> Side:
    report_progress(STEP, 0.7)
    reliability = scored.reliability
    bins = reliability.equal_width(BINS, weight) if reliability.are_probabilities else None
    error = calibration_error(bins, reliability.certain) if bins else None
    figures = Judged(error, reliability.brier(weight), fits.logistic(scored).log_loss(weight), scored.areas.roc_auc)
    intervals = bin_intervals(scored.ranking, reliability, bins, weight) if bins else None
    return Side(figures, bins, intervals, reliability.certain)


def _answer(before: Judged, after: Judged) -> str:
    if after.brier is None:
        return "No test row has an outcome, so the recalibration cannot be judged."
    miss = f"on the test rows, the chances are off by {percent(after.calibration_error)} on average"
    if before.brier is None:
        return f"The scores were not chances, and now are: {miss}."
    changes = np.subtract((after.brier, after.calibration_error or 0), (before.brier, before.calibration_error or 0))
    is_clear = abs(changes[0]) > CLEAR_CHANGE * before.brier and changes[0] * changes[1] > 0
    verdict = ("helps" if changes[0] < 0 else "does harm") if is_clear else "makes no clear difference"
    return f"Recalibrating {verdict}: {miss}, against {percent(before.calibration_error)} before."


def _formula(line: LogOdds | None) -> str:
    if line is None:
        return ""
    slope = f"{'−' if line.slope < 0 else '+'} {score(abs(line.slope))}"
    return f" To apply it elsewhere: new log odds = {score(line.intercept)} {slope} × {line.of}."


def _table(both: tuple[Side, Side] | None) -> Table:
    names = "Average gap (calibration error)", "Brier score", "Log loss", "ROC AUC"
    written = [[percent(side.figures[0]), *map(measure, side.figures[1:])] for side in both or ()]
    cells = written or [[HIDDEN] * len(names)] * 2
    meanings = (
        "The first three are errors, so lower is better. ROC AUC judges only the order, which steps can blur by ties.",
        "The scores as they are. A dash means that they are not probabilities, or that a sure score was wrong.",
        "The recalibrated scores. Log loss is a dash if a chance of 0% or 100% turned out wrong.",
    )
    return Table(
        "Recalibration, on the test rows", ("Figure", "Before", "After"), [*zip(names, *cells, strict=True)], meanings
    )


def _map_table(development: Snapshot, fit: Fit) -> Table:
    chances = fit.chance(fit.landmarks).tolist()
    rows = [(score(at, 6), percent(chance)) for at, chance in zip(fit.landmarks.tolist(), chances, strict=True)]
    steps = "Scores from" if development.scored.ranking.sign < 0 else "Scores up to"
    return Table("The recalibrated chances", ("Score" if fit.line else steps, "Chance"), rows)


def _map_chart(development: Snapshot, fit: Fit) -> Chart:
    reliability, seen = development.scored.reliability, development.scored.outline.scores
    (low, high), steps = reliability.span, np.linspace(0, 1, 201)
    scores = np.union1d(low * (1 - steps) + high * steps, seen[(seen >= low) & (seen <= high)])
    chances = fit.chance(scores)
    marks: list[Mark] = [
        Line(scores, chances, describe=lambda at: f"{score(scores[at])} becomes {percent(chances[at])}")
    ]
    if reliability.are_probabilities:
        marks.insert(0, Line(np.array(reliability.span), np.array([0.0, 1.0]), ink=Ink.CHANCE, name="unchanged"))
    return Chart(
        "From score to chance",
        Axis("Score", reliability.span, unit="number"),
        Axis("Recalibrated chance"),
        tuple(marks),
        meaning=f"For each score, the share of such cases that {development.words.did()}.{_formula(fit.line)}",
        legend="top left",
    )


def _reliability_chart(snapshot: Snapshot, before: Side, after: Side) -> Chart:
    def marks(series: int, name: str, side: Side) -> list[Mark]:
        if (bins := side.bins) is None or side.intervals is None:
            return []
        filled = bins.cases > 0
        x, y, cases = bins.mean_score[filled] / side.certain, bins.observed_rate[filled], bins.cases[filled]

        def describe(at: int) -> str:
            found = y[at] * cases[at]
            return (
                f"Given {percent(x[at])} {name} recalibrating\n"
                f"{count(found)} of {count(cases[at])} {snapshot.words.did(found)} ({percent(y[at])})"
            )

        low, high = (ends[filled] for ends in side.intervals)
        return [Line(x, y, ink=Ink.GHOST), Dots(x, y, low, high, ink=series, name=name, describe=describe)]

    diagonal = Line(np.array([0.0, 1.0]), np.array([0.0, 1.0]), ink=Ink.CHANCE, name="as promised")
    return Chart(
        "Before and after, on the test rows",
        Axis("Chance given"),
        Axis("Observed share"),
        (diagonal, *marks(1, "before", before), *marks(0, "after", after)),
        meaning="Test cases are grouped by the chance that they were given. True chances lie on the diagonal.",
        legend="top left",
    )
