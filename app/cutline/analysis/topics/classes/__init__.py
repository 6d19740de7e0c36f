"""More than two classes, or several labels: each against the rest, and their averages."""

from typing import Any

from cutline.analysis.snapshot import Snapshot
from cutline.analysis.topics import Topic
from cutline.analysis.topics.classes.figures import figures_of
from cutline.analysis.topics.classes.section import ranked_or_reason, section
from cutline.analysis.topics.classes.targets import Options, may_have_several, targets_of


def add_to_summary(snapshot: Snapshot, summary: dict[str, Any]) -> None:
    if not may_have_several(snapshot):
        return
    targets = targets_of(snapshot)
    if isinstance(ranked := ranked_or_reason(snapshot, targets), str):
        return
    figures = figures_of(snapshot, ranked)
    each = {
        one.name: {
            "score": one.score,
            "cases": one.ranking.positives.total,
            "base_rate": one.ranking.base_rate(snapshot.weight),
            **rates,
            **{key: getattr(matrix, key) for key in ("size", "tp", "fp", "fn", "tn")},
        }
        for one, rates, matrix in zip(ranked.each, figures.each, figures.matrices or (), strict=True)
    }
    summary["classes"] = {"kind": targets.kind, "each": each, **figures.averages}


TOPIC = Topic(
    "classes",
    "Classes",
    "How well is each class or label found?",
    Options,
    section,
    may_have_several,
    add_to_summary,
    suits=may_have_several,
)
