"""The whole list: with the rows that have no outcome, even where the other pages leave them out."""

from dataclasses import replace

import numpy as np

from cutline.analysis.slow import slow
from cutline.analysis.snapshot import Snapshot
from cutline.analysis.study import Study


def whole_list(snapshot: Snapshot) -> Snapshot:
    """Slow where rows are left out. Sampling weights stand for those rows, so beside them every row counts once."""
    if not len(snapshot.study.left_out):
        return snapshot
    study = _with_left_out(snapshot.study)
    return Snapshot(study, replace(snapshot.settings, scope=study.scope))


def lacks_outcomes(snapshot: Snapshot) -> bool:
    return with_and_without(snapshot)[1] > 0


def is_weighted(snapshot: Snapshot) -> bool:
    """Whether the rows have sampling weights."""
    return snapshot.study.dataset.roles.weight is not None


def with_and_without(snapshot: Snapshot) -> tuple[float, float]:
    """The scored cases that have an outcome and those that have none, with no what-if on the negatives."""
    study, ranking = snapshot.study, snapshot.scored.ranking
    left_out = _cases_left_out(study, snapshot.settings.score) if len(study.left_out) else 0
    if is_weighted(snapshot):
        return ranking.rows, left_out
    return ranking.positives.total + ranking.negatives.total, ranking.unknown.total + left_out


@slow("Counting the rows with no outcome")
def _cases_left_out(study: Study, score: str) -> float:
    scores, weights = study.dataset.scores[score][study.left_out], study.dataset.weights
    scored = ~np.isnan(scores)
    return float(scored.sum() if weights is None or not study.counted else weights[study.left_out][scored].sum())


@slow("Ranking the whole list", keep=1)
def _with_left_out(study: Study) -> Study:
    dataset, scope = study.dataset, replace(study.scope, leave_out_unknown=False)
    if dataset.weights is None or study.counted:
        return Study(dataset, scope)
    unweighted = replace(dataset, roles=replace(dataset.roles, weight=None), weights=None)
    return Study(unweighted, scope, among=dataset.weights > 0)
