"""One score's figures under their JSON keys."""

from typing import Any

from cutline.analysis.snapshot import Snapshot
from cutline.analysis.study import Scored
from cutline.analysis.uncertainty import auc_estimate, average_precision_interval
from cutline.metrics import Confusion

CUT_KEYS = (
    *("size", "tp", "fp", "fn", "tn", "no_outcome", "precision", "recall", "false_positive_rate"),
    *("lift", "f1", "accuracy", "precision_tie_range", "precision_bounds"),
)


def score_figures(scored: Scored, matrix: Confusion, negative_weight: float) -> dict[str, Any]:
    """The areas, base rate and cut."""
    return {
        "base_rate": scored.ranking.base_rate(negative_weight),
        "roc_auc": scored.areas.roc_auc,
        "average_precision": scored.areas.average_precision(negative_weight),
        "trapezoid_pr_area": scored.areas.trapezoid_pr_area(negative_weight),
        "brier": scored.reliability.brier(negative_weight),
        "cut": {key: getattr(matrix, key) for key in CUT_KEYS},
    }


def figures_with_intervals(snapshot: Snapshot) -> dict[str, Any]:
    """`score_figures`, and how sure they are."""
    scored, weight = snapshot.scored, snapshot.weight
    figures, auc = score_figures(scored, snapshot.matrix, weight), auc_estimate(scored)
    at_cut = {"precision_interval": snapshot.precision_interval, "recall_interval": snapshot.recall_interval}
    cut = figures.pop("cut") | at_cut
    return figures | {
        "roc_auc_se": auc.standard_error,
        "roc_auc_interval": auc.interval,
        "average_precision_interval": average_precision_interval(scored, weight),
        "cut": cut,
    }
