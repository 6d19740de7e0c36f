"""ROC AUC over all rows, against ROC AUC inside the groups."""

import numpy as np

from cutline.analysis.columns import Grouping
from cutline.analysis.content import Finding
from cutline.analysis.formats import measure
from cutline.analysis.grouping.split import STEP, Split, split_of
from cutline.analysis.slow import slow
from cutline.analysis.snapshot import Snapshot
from cutline.analysis.study import Study
from cutline.analysis.topics.groups.options import GroupOptions, grouping_unasked
from cutline.analysis.words import shortened
from cutline.data.refusal import Refusal
from cutline.metrics.intervals import Z

LEAST_GAP = 0.05
LEAST_SHARE = 0.25  # of what the score gains over guessing


def gap(split: Split, pooled: float | None) -> float:
    """How far the AUC inside the groups falls short of the pooled one; 0 if that is small or may be chance."""
    within, error = split.grouped.within_auc, split.grouped.within_auc_error
    if pooled is None or within is None or error is None:
        return 0.0
    least = max(LEAST_GAP, LEAST_SHARE * (max(pooled, within) - 0.5), Z * error)
    return pooled - within if abs(pooled - within) > least and max(pooled, within) > 0.5 else 0.0


def earned_by_groups(split: Split, pooled: float | None) -> tuple[str, str]:
    """The gist, and the case of the group that is richest in positives. For a `gap` above 0."""
    whole, aucs = split.grouped.whole, split.grouped.roc_auc.values
    excess = whole.positives / whole.positives.sum() - whole.negatives / whole.negatives.sum()
    ends = split.present[np.argsort(excess[split.present], kind="stable")[[-1, 0]]]
    rich, poor = (f"“{shortened(split.names[group], 20)}”" for group in ends)
    return (
        f"The score mostly separates {rich} from {poor}: its ROC AUC is {measure(pooled)} overall, but "
        f"{measure(split.grouped.within_auc)} inside one {shortened(str(split.grouping), 20)}.",
        "" if np.isnan(aucs[ends[0]]) else f"Among {rich} alone it is {measure(aucs[ends[0]])}; guessing gets 0.5.",
    )


def findings(snapshot: Snapshot) -> list[Finding]:
    return _findings(snapshot.study, snapshot.settings.score, snapshot.settings.of(GroupOptions).by)


@slow(STEP)
def _findings(study: Study, score: str, chosen: Grouping | None) -> list[Finding]:
    """Unasked, it tries the page's own guess on a short file, unless that column only bands the score."""
    grouping = chosen or grouping_unasked(study)
    if grouping is None:
        return []
    try:
        split, pooled = split_of(study, score, grouping), study.scored[score].areas.roc_auc
    except Refusal:
        return []
    if gap(split, pooled) <= 0 or not (chosen or _overlap(split, study.scores[score])):
        return []
    return [Finding("auc_from_groups", " ".join(earned_by_groups(split, pooled)).strip(), "groups")]


def _overlap(split: Split, scores: np.ndarray) -> bool:
    """Whether the scores of some group reach into those of another."""
    lists = split.grouped.lists
    ends = np.sort(scores[lists.order[[lists.bounds[split.present], lists.bounds[split.present + 1] - 1]]], axis=0)
    lows, highs = ends[:, np.lexsort(ends[::-1])]
    return bool((lows[1:] < highs[:-1]).any())
