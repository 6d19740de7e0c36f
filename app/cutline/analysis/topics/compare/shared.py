"""Scores on equal terms: the same rows, and equally many picks."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from cutline.analysis import cutting
from cutline.analysis.slow import slow
from cutline.analysis.snapshot import Snapshot
from cutline.analysis.study import Study
from cutline.data.refusal import Refusal
from cutline.data.roles import MOST_SCORES
from cutline.metrics import Threshold, Top


def on_shared_rows(snapshot: Snapshot, names: Iterable[str]) -> Snapshot:
    """The snapshot of the rows that have all these scores. Slow if any is missing, and refused if no row is left."""
    study, wanted = snapshot.study, tuple(sorted(names))
    if all(study.scored[name].ranking.rows == len(study.labels) for name in wanted):
        return snapshot
    shared = _shared_study(study, wanted)
    return Snapshot(shared, snapshot.settings) if shared else snapshot


def with_equal_picks(snapshot: Snapshot, names: Iterable[str]) -> list[Snapshot]:
    """One snapshot for each score. Scores can be on different scales, so a threshold turns into its number of picks."""
    cut = snapshot.settings.cut
    cut = cutting.held_as(snapshot, Top) if isinstance(cut, Threshold) else cut
    same = snapshot.settings.score, snapshot.settings.cut
    return [snapshot if (name, cut) == same else snapshot.but(score=name, cut=cut) for name in names]


@slow("Finding the rows that the scores share", keep=MOST_SCORES + 1)
def _shared_study(study: Study, names: tuple[str, ...]) -> Study | None:
    """None where the scores lack the very same rows."""
    rows = np.flatnonzero(~np.logical_or.reduce([np.isnan(study.scores[name]) for name in names]))
    if not len(rows):
        raise Refusal("No row has all of these scores, so they cannot be compared.")
    if all(study.scored[name].ranking.rows == len(rows) for name in names):
        return None
    dataset, among = study.dataset, np.zeros(study.dataset.rows, dtype=bool)
    among[study.file_rows(rows)] = True
    return Study(replace(dataset, scores={name: dataset.scores[name] for name in names}), study.scope, among=among)
