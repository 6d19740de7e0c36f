"""What the topics found in this file, most important first."""

from cutline.analysis.content import Finding
from cutline.analysis.snapshot import Snapshot
from cutline.analysis.topics import topics

IMPORTANCE = (
    *("below_chance", "missing_outcomes", "strong_auc_weak_top", "auc_winner_loses_at_cut", "auc_from_groups"),
    *("cut_chosen_on_same_rows", "ties_at_cut", "few_positives", "ranking_shift", "base_rate_shift"),
    *("miscalibrated", "calibration_drift"),
)


def findings(snapshot: Snapshot) -> list[Finding]:
    """Slow."""
    found = [finding for topic in topics() for finding in topic.findings(snapshot)]
    return sorted(found, key=lambda finding: IMPORTANCE.index(finding.code))
