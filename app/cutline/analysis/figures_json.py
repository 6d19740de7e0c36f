"""One score's figures under their JSON keys."""

from typing import Any

from cutline.analysis.study import Scored
from cutline.metrics import Confusion, Place
from cutline.metrics.intervals import Resamples, auc_estimate, precision_interval, recall_interval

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


def figures_with_intervals(
    scored: Scored, place: Place, negative_weight: float, *, fixed_size: bool = False
) -> dict[str, Any]:
    """`score_figures`, and how sure they are. `fixed_size` is for a top k or top share of these very rows."""
    ranking, figures = scored.ranking, score_figures(scored, place.confusion(negative_weight), negative_weight)
    auc, average = auc_estimate(ranking, scored.areas.roc_auc), figures["average_precision"]
    cut = figures.pop("cut") | {
        "precision_interval": precision_interval(ranking, place, negative_weight, fixed_size=fixed_size),
        "recall_interval": recall_interval(ranking, place, negative_weight, fixed_size=fixed_size),
    }
    resampled = None if average is None else Resamples(ranking).average_precision_interval(average, negative_weight)
    return figures | {
        "roc_auc_se": auc.standard_error,
        "roc_auc_interval": auc.interval,
        "average_precision_interval": resampled,
        "cut": cut,
    }
