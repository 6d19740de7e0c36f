"""What is being analysed, in a line."""

from cutline.analysis.formats import plural
from cutline.analysis.snapshot import Snapshot
from cutline.analysis.words import shortened


def description(snapshot: Snapshot) -> list[str]:
    """The outcome, the weights and whatever else decides how the figures are to be read."""
    study = snapshot.study
    roles, parts = (
        study.dataset.roles,
        [f"looking for {shortened(study.words.outcome)} = {shortened(study.words.positive_value)}"],
    )
    if roles.weight:
        parts.append(f"weighted by {shortened(roles.weight)}")
    if roles.count:
        parts.append(f"counted by {shortened(roles.count)}")
    if len(study.left_out):
        parts.append(f"{plural(len(study.left_out), 'row')} with no outcome left out")
    if no_score := len(study.labels) - snapshot.scored.ranking.rows:
        parts.append(f"{plural(no_score, 'row')} with no score left out")
    return parts


def score_name(snapshot: Snapshot, score: str) -> str:
    return snapshot.study.label(score) + (" (lower is better)" if score in snapshot.study.scope.lower_is_better else "")
