"""The reliability chart: what was observed in each range of scores."""

from dataclasses import dataclass

import numpy as np

from cutline.analysis import cutting
from cutline.analysis.charts import Axis, Bars, Chart, Dots, Ink, Line, Mark, Marker
from cutline.analysis.formats import compact, count, percent, score
from cutline.analysis.overview.curves import FILE_ITSELF
from cutline.analysis.snapshot import Snapshot
from cutline.analysis.uncertainty import likely
from cutline.metrics import Bins, Cut, Threshold
from cutline.metrics.intervals import bin_intervals

BINS = 10
FLOOR, TALLEST_BAR = -0.24, 0.12  # the counts have a strip of their own, below 0%


@dataclass(frozen=True)
class Binning:
    equal_count: bool = False


def bins_of(snapshot: Snapshot) -> Bins:
    reliability = snapshot.scored.reliability
    split = reliability.equal_count if snapshot.settings.of(Binning).equal_count else reliability.equal_width
    return split(BINS, snapshot.weight)


def reliability_chart(snapshot: Snapshot) -> Chart:
    reliability, words, bins = snapshot.scored.reliability, snapshot.words, bins_of(snapshot)
    filled = np.flatnonzero(bins.cases > 0)
    low, high = bin_intervals(snapshot.scored.ranking, reliability, bins, snapshot.weight)

    def describe(at: int) -> str:
        at = int(filled[at])
        found = bins.positives[at]
        return (
            f"Scores from {score(bins.edges[at])} to {score(bins.edges[at + 1])}, {score(bins.mean_score[at], 3)} on "
            f"average\n{count(found)} of {count(bins.cases[at])} {words.did(found)} "
            f"({percent(bins.observed_rate[at])}, {likely((low[at], high[at]))})"
        )

    cases = bins.cases[filled]
    heights, labels = TALLEST_BAR * cases / cases.max(initial=0), tuple(map(compact, cases.tolist()))
    left, right = bins.edges[filled], bins.edges[filled + 1]
    marks: list[Mark] = [Bars(left, right, heights, labels, FLOOR, ink=Ink.GHOST, name="cases", describe=describe)]
    if reliability.are_probabilities:
        marks.append(Line(np.array(reliability.span), np.array([0.0, 1.0]), ink=Ink.CHANCE, name="as scored"))
        title, meaning = "Reliability", "If scores are true probabilities, the dots lie on the diagonal."
    else:
        chance = np.full(2, snapshot.base_rate, dtype=np.float64)
        marks.append(Line(np.array(reliability.span), chance, ink=Ink.CHANCE, name="at random"))
        title, meaning = "Observed rate by score", "These scores are not probabilities, so there is no diagonal."
    if real := snapshot.without_what_if:
        ghost = bins_of(real)
        seen = ghost.cases > 0
        marks.append(Line(ghost.mean_score[seen], ghost.observed_rate[seen], ink=Ink.GHOST, name=FILE_ITSELF))
    x, y = bins.mean_score[filled], bins.observed_rate[filled]
    return Chart(
        title,
        Axis("Score", reliability.span, unit="number"),
        Axis("Share that " + words.did() if len(words.did()) < 16 else "Observed share", (FLOOR, 1.0), lowest_tick=0),
        (*marks, Line(x, y), Dots(x, y, low[filled], high[filled], describe=describe)),
        score_marker(snapshot),
        meaning=(
            f"Cases are grouped by score. Each dot is the share of a group that {words.did()}, and its whisker the "
            f"likely range of the true share. {meaning}"
        ),
        legend="top left",
    )


def score_marker(snapshot: Snapshot) -> Marker:
    """The cut as an upright line on an axis of scores. Cuts taken per list have no one score."""
    ranking, cut = snapshot.scored.ranking, snapshot.settings.cut

    def cut_at(threshold: float) -> Cut:
        return cutting.on_curve(snapshot, float(ranking.through(threshold * ranking.sign).rows))

    if isinstance(cut, Threshold):
        x = cut.value
    else:
        x = np.nan if snapshot.scored.lists else float(snapshot.place.key) * ranking.sign
    return Marker(float(np.clip(x, *snapshot.scored.reliability.span)), None, cutting.name(snapshot), cut_at)
