"""How often each 95% interval holds the truth, in a seeded simulation. Fails if any does so under 92% of the time.

python benchmarks/coverage.py [FILES_PER_SCENARIO]
"""

import sys
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.optimize import brentq
from scipy.stats import norm

from cutline.metrics import Areas, Ranking, Reliability, Threshold, Top, intervals, outline, place
from cutline.metrics.arrays import Floats
from cutline.metrics.comparison import OwnPicks, lead_interval, picked

REQUIRED = 0.92
WEIGHTS = 0.2, 1.0, 10.0, 100.0
TOP = 50
EDGE = 2.0  # a threshold, and the score above which stratified sampling keeps every row
RIVAL_SHIFT, LIKENESS = 0.8, 0.6  # the second score's separation against the first's, and their correlation


@dataclass(frozen=True)
class Scenario:
    """Negatives score N(0, 1), and positives N(mean, spread). The class sizes are expected values."""

    positives: int
    negatives: int
    auc: float
    spread: float = 1.0
    sampling: str = "none"

    def __str__(self) -> str:
        sampling = "" if self.sampling == "none" else f", weights {self.sampling}"
        return (
            f"{self.positives} of {self.positives + self.negatives:,}, AUC {self.auc}, spread {self.spread}{sampling}"
        )

    @cached_property
    def mean(self) -> float:
        return float(norm.ppf(self.auc) * np.hypot(1, self.spread))

    def draw(self, random: np.random.Generator) -> tuple[np.ndarray, Floats, Floats, Floats | None]:
        """Labels, two scores and sampling weights."""
        rows = self.positives + self.negatives
        labels = random.random(rows) < self.positives / rows
        noise, other = random.normal(size=(2, rows))
        scores, rival = (
            np.where(labels, shift * self.mean + self.spread * values, values)
            for shift, values in ((1, noise), (RIVAL_SHIFT, LIKENESS * noise + np.sqrt(1 - LIKENESS**2) * other))
        )
        if self.sampling == "none":
            return labels, scores, rival, None
        weights = {
            "by outcome": np.where(labels, 1.0, 10.0),
            "by score": np.where(scores > EDGE, 1.0, 5.0),
            "at random": random.choice([1.0, 3.0, 10.0], rows),
        }[self.sampling]
        kept = random.random(rows) < 1 / weights
        return labels[kept], scores[kept], rival[kept], weights[kept]

    def above(self, score: float, weight: float, shift: float = 1.0) -> tuple[float, float]:
        """The positives, and the reweighted negatives, that are expected above a score."""
        return self.positives * norm.sf(score, shift * self.mean, self.spread), weight * self.negatives * norm.sf(score)

    def found_in_top(self, weight: float, shift: float = 1.0) -> float:
        score = brentq(lambda score: sum(self.above(score, weight, shift)) - TOP, -30, 30)
        return self.above(score, weight, shift)[0]

    def average_precision(self, weight: float) -> float:
        scores = norm.ppf((np.arange(20_000) + 0.5) / 20_000, self.mean, self.spread)
        tp, fp = self.above(scores, weight)
        return float(np.mean(tp / (tp + fp)))

    @cached_property
    def truths(self) -> dict[tuple[str, float], float]:
        result = {("ROC AUC", 1.0): self.auc, ("ROC band", 1.0): float(norm.sf(norm.isf(0.1), self.mean, self.spread))}
        for weight in WEIGHTS:
            found, (tp, fp) = self.found_in_top(weight), self.above(EDGE, weight)
            middle = self.above(self.mean, weight)
            figures = {
                "Average precision": self.average_precision(weight),
                "Precision, top 50": found / TOP,
                "Recall, top 50": found / self.positives,
                "Precision, threshold": tp / (tp + fp),
                "Recall, threshold": tp / self.positives,
                "Reliability bin": tp / (tp + fp),
                "Precision band": middle[0] / sum(middle),
                "Lead, top 50": found - self.found_in_top(weight, RIVAL_SHIFT),
            }
            result |= {(name, weight): value for name, value in figures.items()}
        return result


SCENARIOS = [
    Scenario(15, 1485, 0.95),
    Scenario(15, 1485, 0.95, spread=2.0),
    Scenario(15, 1485, 0.95, spread=0.5),
    Scenario(15, 285, 0.75),
    Scenario(200, 19_800, 0.95),
    Scenario(200, 1800, 0.6),
    Scenario(500, 500, 0.85, spread=2.0),
    Scenario(15, 5000, 0.95, sampling="by outcome"),
    Scenario(100, 5000, 0.9, sampling="by score"),
    Scenario(200, 5000, 0.9, spread=0.5, sampling="at random"),
]


def intervals_of(
    labels: np.ndarray, scores: Floats, rival: Floats, weights: Floats | None
) -> Iterator[tuple[tuple[str, float], intervals.Interval | None]]:
    ranking, other = Ranking(labels, scores, weights), Ranking(labels, rival, weights)
    areas, resamples, points = Areas(ranking), intervals.Resamples(ranking), outline(ranking)
    two_ranges = Ranking(labels, np.where(scores >= EDGE, 0.75, 0.25), weights)
    reliability = Reliability(two_ranges)

    def read(x: float, along: Floats, band: tuple[Floats, Floats]) -> intervals.Interval:
        return float(np.interp(x, along, band[0])), float(np.interp(x, along, band[1]))

    yield ("ROC AUC", 1.0), intervals.auc_estimate(ranking, areas.roc_auc).interval
    yield ("ROC band", 1.0), read(0.1, points.false_positive_rate, intervals.recall_band(points, points))
    for weight in WEIGHTS:
        average = areas.average_precision(weight)
        yield ("Average precision", weight), resamples.average_precision_interval(average, weight)
        for name, cut in ("top 50", Top(TOP)), ("threshold", Threshold(EDGE)):
            spot, fixed = place(ranking, cut, weight), isinstance(cut, Top)
            yield (f"Precision, {name}", weight), intervals.precision_interval(ranking, spot, weight, fixed_size=fixed)
            yield (f"Recall, {name}", weight), intervals.recall_interval(ranking, spot, weight, fixed_size=fixed)
        low, high = intervals.bin_intervals(two_ranges, reliability, reliability.equal_width(2, weight), weight)
        yield ("Reliability bin", weight), None if np.isnan(low[1]) else (low[1], high[1])
        yield ("Precision band", weight), read(0.5, points.recall, intervals.precision_band(points, points, weight))
        mine, theirs = (
            picked(place(each, Top(TOP), weight), -values) for each, values in ((ranking, scores), (other, rival))
        )
        own = [
            OwnPicks.among(each, labels, np.maximum(extra, 0), weights, weight)
            for each, extra in ((ranking, mine - theirs), (other, theirs - mine))
        ]
        yield ("Lead, top 50", weight), lead_interval(*own)


def coverage(scenario: Scenario, files: int) -> dict[tuple[str, float], float]:
    random, held = np.random.default_rng(scenario.positives + scenario.negatives), defaultdict(list)
    for _ in range(files):
        rows = scenario.draw(random)
        for figure, ends in intervals_of(*rows) if rows[0].any() else ():
            if ends:
                held[figure].append(ends[0] <= scenario.truths[figure] <= ends[1])
    return {figure: float(np.mean(hits)) for figure, hits in held.items()}


def main() -> None:
    files = int(sys.argv[1]) if sys.argv[1:] else 2000
    results = defaultdict(list)
    for scenario in SCENARIOS:
        for (name, weight), share in coverage(scenario, files).items():
            results[name].append((share, f"{scenario}, w = {weight:g}"))
    print(f"{files:,} simulated files for each of {len(SCENARIOS)} scenarios.\n")
    print("| Interval | Least | Median | Most | Least in |\n|---|---|---|---|---|")
    for name, found in results.items():
        least, median, most = np.quantile([share for share, _ in found], [0, 0.5, 1])
        print(f"| {name} | {least:.1%} | {median:.1%} | {most:.1%} | {min(found)[1]} |")
    if short := [
        f"{name}: {s:.1%} in {where}" for name, found in results.items() for s, where in found if s < REQUIRED
    ]:
        sys.exit("\n".join(["Too low:", *short]))


if __name__ == "__main__":
    main()
