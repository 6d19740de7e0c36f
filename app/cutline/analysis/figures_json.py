"""One score's figures under their JSON keys."""

from typing import Any

from cutline.analysis.study import Scored
from cutline.metrics import Confusion

CUT_KEYS = (
    *("size", "tp", "fp", "fn", "tn", "no_outcome", "precision", "recall", "false_positive_rate"),
    *("lift", "f1", "accuracy", "precision_tie_range", "precision_bounds"),
)


def score_figures(scored: Scored, matrix: Confusion, negative_weight: float) -> dict[str, Any]:
    return {
        "base_rate": scored.ranking.base_rate(negative_weight),
        "roc_auc": scored.areas.roc_auc,
        "average_precision": scored.areas.average_precision(negative_weight),
        "trapezoid_pr_area": scored.areas.trapezoid_pr_area(negative_weight),
        "brier": scored.reliability.brier(negative_weight),
        "cut": {key: getattr(matrix, key) for key in CUT_KEYS},
    }
