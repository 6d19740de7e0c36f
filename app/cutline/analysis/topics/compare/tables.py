"""The figures of all the scores, and the rows that only one picks."""

from functools import lru_cache

from cutline.analysis import cutting, formats, uncertainty
from cutline.analysis.content import Rows, Table
from cutline.analysis.description import score_name
from cutline.analysis.formats import count, measure, percent, span
from cutline.analysis.list_cells import SIGNS
from cutline.analysis.slow import if_ready
from cutline.analysis.snapshot import Snapshot
from cutline.analysis.topics.compare.duel import Duel
from cutline.metrics.arrays import Ints

SCREENFUL = 26


def figures_table(views: list[Snapshot]) -> Table:
    words, base_rate = views[0].words, percent(views[0].base_rate)
    likely = "likely", "A 95% interval for each score on its own. Only the paired verdict says which is better."
    names, meanings = zip(
        ("Score", ""),
        ("Found", f"The {words.positives} above the cut."),
        ("Precision", f"The share of the picked cases that {words.did()}. Picking at random gets the base rate."),
        likely,
        ("Recall", f"The share found of all the {words.positives}."),
        ("ROC AUC", "How often the score puts two cases with different outcomes in the right order."),
        likely,
        ("Average precision", "Precision, averaged over all lengths of list."),
        ("Brier score", "How far scores that are probabilities lie from what happened: 0 is perfect."),
        strict=True,
    )
    title = f"Each score’s {cutting.name(views[0])}"
    if base_rate.value is not None:
        title += f", at a base rate of {base_rate}"
    return Table(title, names, [_figures_of(view) for view in views], meanings)


def _figures_of(view: Snapshot) -> tuple[str, ...]:
    scored, matrix = view.scored, view.matrix
    estimate = if_ready(lambda: uncertainty.auc_estimate(scored))
    return (
        score_name(view, scored.name),
        count(matrix.tp),
        percent(matrix.precision),
        span(view.precision_interval),
        percent(matrix.recall),
        measure(scored.areas.roc_auc),
        span(estimate.interval, measure) if estimate else "…",
        measure(view.average_precision),
        measure(scored.reliability.brier(view.weight)),
    )


def picks_tables(duel: Duel) -> tuple[Table, ...]:
    view, picks = duel.first, if_ready(lambda: duel.picks)
    by = "" if view.scored.lists else "Rank by "
    columns = (view.study.dataset.roles.id or "Row", view.words.outcome, *(by + name for name in duel.names))
    return tuple(
        Table(f"Picked only by {name}", columns, _picked_rows(duel, picks[at].rows) if picks else (), individual=True)
        for at, name in enumerate(duel.names)
    )


def _picked_rows(duel: Duel, rows: Ints) -> Rows:
    """The file is read a screenful at a time."""

    @lru_cache(2)
    def screenful(number: int) -> list[tuple[str, ...]]:
        return _written(duel, rows[number * SCREENFUL : (number + 1) * SCREENFUL])

    return Rows(len(rows), lambda at: screenful(at // SCREENFUL)[at % SCREENFUL])


def _written(duel: Duel, rows: Ints) -> list[tuple[str, ...]]:
    study = duel.first.study
    dataset, file_rows = study.dataset, study.file_rows(rows)
    if dataset.roles.id:
        column = dataset.columns.index(dataset.roles.id)
        names = [cells[column] for cells in dataset.cells(file_rows)]
    else:
        names = [count(row + 1) for row in file_rows.tolist()]
    outcomes = [f"{SIGNS[label]} {study.words.value_of(label)}" for label in study.labels[rows].tolist()]
    return list(zip(names, outcomes, *(_standings(side, rows) for side in duel.sides), strict=True))


def _standings(view: Snapshot, rows: Ints) -> list[str]:
    """The rows' ranks; or their scores, where each list has ranks of its own."""
    ranking, scores = view.scored.ranking, view.study.scores[view.settings.score][rows]
    if view.scored.lists:
        return [formats.score(score) for score in scores.tolist()]
    return [count(above + 1) for above in ranking.before(scores * ranking.sign).rows.tolist()]
