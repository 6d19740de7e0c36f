"""The figures of all the scores, and the rows that only one picks."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from cutline.analysis import cutting, formats, uncertainty
from cutline.analysis.content import Table
from cutline.analysis.description import score_name
from cutline.analysis.formats import count, measure, percent, span
from cutline.analysis.list_cells import SIGNS
from cutline.analysis.slow import if_ready
from cutline.analysis.snapshot import Snapshot
from cutline.analysis.topics.compare.duel import Duel
from cutline.metrics import NEGATIVE, NO_OUTCOME, POSITIVE
from cutline.metrics.arrays import Ints


def figures_table(views: list[Snapshot]) -> Table:
    words, base_rate = views[0].words, percent(views[0].base_rate)
    columns = {
        "Score": "",
        "Found": f"The {words.positives} above the cut.",
        "Precision": f"The share of the picked cases that {words.did()}. Picking at random gets {base_rate}.",
        "Likely precision": "A 95% interval for each score on its own. Only the paired verdict says which is better.",
        "Recall": f"The share found of all the {words.positives}.",
        "ROC AUC": "How often the score puts a pair with different outcomes in the right order, anywhere in the list.",
        "Likely ROC AUC": "A 95% interval for each score on its own.",
        "Average precision": "Precision, averaged over all lengths of list.",
        "Brier score": "How far the scores, read as probabilities, are from what happened: 0 is perfect.",
    }
    title = f"Each score’s {cutting.name(views[0])}, at a base rate of {base_rate}"
    return Table(title, tuple(columns), [_figures_of(view) for view in views], tuple(columns.values()))


def _figures_of(view: Snapshot) -> tuple[str, ...]:
    scored, matrix = view.scored, view.matrix
    estimate = if_ready(lambda: uncertainty.auc_estimate(scored))
    return (
        score_name(view, scored.name),
        count(matrix.tp),
        percent(matrix.precision),
        span(uncertainty.precision_interval(view)),
        percent(matrix.recall),
        measure(scored.areas.roc_auc),
        span(estimate.interval, measure) if estimate else "…",
        measure(view.average_precision),
        measure(scored.reliability.brier(view.weight)),
    )


def picks_tables(duel: Duel) -> tuple[Table, ...]:
    view, picks, tables = duel.first, if_ready(lambda: duel.picks), []
    by = "" if view.scored.lists else "Rank by "
    columns = (view.study.dataset.roles.id or "Row", view.words.outcome, *(by + name for name in duel.names))
    for at, name in enumerate(duel.names):
        if picks is None:
            tables.append(Table(f"Picked only by {name}…", columns, (), individual=True))
        else:
            own, found = picks[at].cases, float(picks[at].cases.positives.cases)
            title = f"Picked only by {name}: {count(own.size)}, of which {count(found)} {view.words.did(found)}"
            tables.append(Table(title, columns, _PickedRows(duel, picks[at].rows), individual=True))
    return tuple(tables)


class _PickedRows(Sequence[Sequence[str]]):
    """Writes a row when it is asked for."""

    def __init__(self, duel: Duel, rows: Ints) -> None:
        self._duel, self._rows = duel, rows

    def __len__(self) -> int:
        return len(self._rows)

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            return [self[at] for at in range(len(self))[index]]
        study, row = self._duel.first.study, int(self._rows[index])
        dataset, words, label = study.dataset, study.words, int(study.labels[row])
        file_row = study.file_rows(np.array([row]))
        id_column = dataset.roles.id
        name = dataset.cells(file_row)[0][dataset.columns.index(id_column)] if id_column else count(file_row[0] + 1)
        outcome = {POSITIVE: words.positive_value, NEGATIVE: words.negative_value, NO_OUTCOME: ""}[label]
        return name, f"{SIGNS[label]} {outcome}", *(_standing(side, row) for side in self._duel.sides)


def _standing(view: Snapshot, row: int) -> str:
    """A row's rank; or its score, where each list has ranks of its own."""
    ranking, value = view.scored.ranking, float(view.study.scores[view.settings.score][row])
    return formats.score(value) if view.scored.lists else count(float(ranking.before(value * ranking.sign).rows) + 1)
