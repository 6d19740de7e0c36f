"""Which of several scores is best for the user's list."""

from statistics import NormalDist
from typing import Any

from cutline.analysis import cutting
from cutline.analysis.content import Finding
from cutline.analysis.formats import count, measure
from cutline.analysis.snapshot import Snapshot
from cutline.analysis.topics import Topic
from cutline.analysis.topics.compare.duel import Duel, found
from cutline.analysis.topics.compare.options import Comparing
from cutline.analysis.topics.compare.section import section
from cutline.analysis.topics.compare.shared import on_shared_rows, with_equal_picks
from cutline.data.refusal import Refusal

KEYS = (
    *("roc_auc_difference", "roc_auc_difference_interval", "roc_auc_difference_below_cut", "delong_z", "delong_p"),
    *("precision_difference", "size", "picked_by_both", "found_difference", "found_difference_interval", "winner"),
)


def has_several_scores(snapshot: Snapshot) -> bool:
    return len(snapshot.study.scores) > 1


def add_to_summary(snapshot: Snapshot, summary: dict[str, Any]) -> None:
    first, *others = snapshot.study.scores
    summary["comparisons"] = [_comparison(snapshot.but(score=first), other) for other in others]


def _comparison(snapshot: Snapshot, other: str) -> dict[str, Any]:
    names = [snapshot.settings.score, other]
    try:
        shared = on_shared_rows(snapshot, names)
    except Refusal:
        return {"scores": names, "rows": 0} | dict.fromkeys(KEYS)
    duel = Duel(*with_equal_picks(shared, names))
    test, mine, theirs = duel.auc_test(), shared.matrix.precision, shared.but(score=other).matrix.precision
    return {
        "scores": names,
        "rows": shared.scored.ranking.rows,
        "roc_auc_difference": duel.auc_difference,
        "roc_auc_difference_interval": test.interval,
        "roc_auc_difference_below_cut": duel.auc_difference_below_cut(),
        "delong_z": test.z,
        "delong_p": test.p,
        "precision_difference": None if mine is None or theirs is None else mine - theirs,
        "size": duel.first.matrix.size,
        "picked_by_both": duel.picked_by_both(),
        "found_difference": duel.lead,
        "found_difference_interval": duel.lead_interval if duel.first.matrix.size else None,
        "winner": names[duel.lead < 0] if duel.is_decided() else None,
    }


def findings(snapshot: Snapshot) -> list[Finding]:
    names = [name for name, scored in snapshot.study.scored.items() if scored.areas.roc_auc is not None]
    if len(names) < 2 or snapshot.settings.score not in names:
        return []
    try:
        views = with_equal_picks(on_shared_rows(snapshot, names), names)
    except Refusal:
        return []
    z = NormalDist().inv_cdf(1 - 0.025 / (len(names) - 1))  # each rival is one more chance of a fluke
    duel = Duel(max(views, key=lambda view: view.scored.areas.roc_auc or 0), max(views, key=found), z=z)
    higher, lower = (measure(side.scored.areas.roc_auc) for side in duel.sides)
    if higher == lower or duel.lead >= 0 or not duel.is_decided():
        return []
    text = (
        f"For the {cutting.name(duel.first)}, use {duel.names[1]}: it finds {count(found(duel.second))}, and "
        f"{duel.names[0]} only {count(found(duel.first))} despite its higher ROC AUC ({higher} against {lower})."
    )
    return [Finding("auc_winner_loses_at_cut", text, TOPIC.key)]


TOPIC = Topic(
    "compare",
    "Compare",
    "Which score is best for my list?",
    Comparing,
    section,
    has_several_scores,
    add_to_summary,
    findings,
)
