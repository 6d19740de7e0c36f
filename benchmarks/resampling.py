"""Times 1,000 resamples of a million simulated rows, 1% positive, beside a scikit-learn loop. Fails if too slow.

python benchmarks/resampling.py
"""

import sys
import time

import numpy as np
from shapes import Shape
from sklearn.metrics import average_precision_score

from cutline.metrics import Areas, Ranking
from cutline.metrics.intervals import Resamples

RESAMPLES, PEER_RESAMPLES = 1000, 20
MOST_SECONDS, LEAST_SPEED_UP = 2.0, 50


def main() -> None:
    columns = Shape(1_000_000).arrays()
    labels, scores = columns["outcome"], columns["score"]

    start = time.perf_counter()
    ranking = Ranking(labels, scores)
    average = Areas(ranking).average_precision() or 0.0
    low, high = Resamples(ranking, RESAMPLES).average_precision_interval(average)
    ours = time.perf_counter() - start

    start, random, drawn = time.perf_counter(), np.random.default_rng(0), []
    for _ in range(PEER_RESAMPLES):
        rows = random.integers(0, len(labels), len(labels))
        drawn.append(average_precision_score(labels[rows], scores[rows]))
    theirs = (time.perf_counter() - start) * RESAMPLES / PEER_RESAMPLES
    reach = 1.96 * np.std(drawn, ddof=1)

    print(f"| {RESAMPLES:,} resamples | Seconds | Interval of average precision {average:.4f} |\n|---|---|---|")
    print(f"| Cutline, with the sort | {ours:.3f} | {low:.4f} to {high:.4f} |")
    print(f"| scikit-learn, scaled from {PEER_RESAMPLES} | {theirs:.0f} | about ±{reach:.4f} |")
    print(f"\n{theirs / ours:,.0f} times as fast.")
    if ours > MOST_SECONDS or theirs / ours < LEAST_SPEED_UP:
        sys.exit("Too slow.")


if __name__ == "__main__":
    main()
