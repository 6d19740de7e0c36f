"""The figures of each class, and their averages."""

from typing import NamedTuple

from cutline.analysis.slow import if_ready
from cutline.analysis.snapshot import Snapshot
from cutline.analysis.topics.classes.ranked import Ranked, matrices_of, pooled_areas
from cutline.metrics import Areas, Confusion
from cutline.metrics.averages import macro_average, pooled_matrix, weighted_average

RATES = "roc_auc", "average_precision", "precision", "recall", "f1"
Rates = dict[str, float | None]
"""By their JSON keys. In the window, a key is absent while its figure is being worked out."""


class Figures(NamedTuple):
    each: list[Rates]
    matrices: list[Confusion] | None
    averages: dict[str, Rates]


def figures_of(snapshot: Snapshot, ranked: Ranked) -> Figures:
    def rates(areas: Areas | None, matrix: Confusion | None) -> Rates:
        result: Rates = {}
        if areas:
            result |= {"roc_auc": areas.roc_auc, "average_precision": areas.average_precision(snapshot.weight)}
        return result | ({"precision": matrix.precision, "recall": matrix.recall, "f1": matrix.f1} if matrix else {})

    pooled = if_ready(lambda: pooled_areas(ranked))
    matrices = matrices_of(ranked, snapshot.settings.cut, snapshot.weight)
    each = [rates(one.areas, matrices[at] if matrices else None) for at, one in enumerate(ranked.each)]
    positives = [one.ranking.positives.total for one in ranked.each]
    columns = {key: [one[key] for one in each] for key in each[0]}
    averages = {
        "macro": {key: macro_average(values) for key, values in columns.items()},
        "weighted": {key: weighted_average(values, positives) for key, values in columns.items()},
        "micro": rates(pooled, pooled_matrix(matrices) if matrices else None),
    }
    return Figures(each, matrices, averages)
