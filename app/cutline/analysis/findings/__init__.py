"""What the reader should know about this file, most important first."""

from collections.abc import Callable

from cutline.analysis.content import Finding
from cutline.analysis.findings.ranking import below_chance, few_positives, strong_auc_weak_top, ties_at_cut
from cutline.analysis.snapshot import Snapshot
from cutline.analysis.topics import topics

Check = Callable[[Snapshot], list[Finding]]

TITLES = {
    "below_chance": "Worse than guessing",
    "strong_auc_weak_top": "Strong AUC, weak top",
    "auc_winner_loses_at_cut": "Best AUC, worse list",
    "missing_outcomes": "Missing outcomes",
    "auc_from_groups": "AUC comes from groups",
    "cut_chosen_on_same_rows": "Cut tuned on these rows",
    "ties_at_cut": "Tie at the cut",
    "few_positives": "Little evidence",
    "ranking_shift": "Ranking has changed",
    "base_rate_shift": "Base rate has changed",
    "miscalibrated": "Not true probabilities",
    "calibration_drift": "Probabilities have drifted",
}
"""Each code's heading, in order of importance."""


def checks() -> list[Check]:
    """Each can be slow, so the window asks them one by one."""
    return [below_chance, strong_auc_weak_top, ties_at_cut, few_positives, *(topic.findings for topic in topics())]


def importance(finding: Finding) -> int:
    """Its place in the order, from 0."""
    return list(TITLES).index(finding.code)


def findings(snapshot: Snapshot) -> list[Finding]:
    """Slow."""
    return sorted((finding for check in checks() for finding in check(snapshot)), key=importance)
