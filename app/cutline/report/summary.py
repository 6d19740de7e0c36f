"""The figures as one JSON object."""

from typing import Any

from cutline.analysis.figures_json import score_figures
from cutline.analysis.findings import findings
from cutline.analysis.snapshot import Snapshot
from cutline.analysis.topics import topics


def basic_summary(snapshot: Snapshot) -> dict[str, Any]:
    """The areas, base rate and cut of every score."""
    dataset, scope = snapshot.study.dataset, snapshot.study.scope
    roles = dataset.roles
    return {
        "file": dataset.source.name,
        "columns": {
            "outcome": roles.outcome,
            "positive": roles.positive,
            "scores": list(roles.scores),
            "lower_is_better": list(scope.lower_is_better),
            "id": roles.id,
            "weight": roles.weight,
            "count": roles.count,
            "guessed": list(dataset.guessed),
        },
        "rows": dataset.account.as_json(),
        "filters": [str(condition) for condition in scope.filters],
        "negative_weight": snapshot.weight,
        "scores": [_score_summary(snapshot.but(score=name)) for name in roles.scores],
    }


def summary(snapshot: Snapshot) -> dict[str, Any]:
    """The basic summary, with what each topic adds to it."""
    result = basic_summary(snapshot)
    for topic in topics():
        topic.add_to_summary(snapshot, result)
    return result | {"findings": [{"code": finding.code, "text": finding.text} for finding in findings(snapshot)]}


def _score_summary(snapshot: Snapshot) -> dict[str, Any]:
    name, figures = snapshot.settings.score, score_figures(snapshot.scored, snapshot.matrix, snapshot.weight)
    return {"name": name} | snapshot.study.row_counts(name)._asdict() | figures
