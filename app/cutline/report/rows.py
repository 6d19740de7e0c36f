"""Rows of the ranked list, for export."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from cutline.analysis import formats
from cutline.analysis.content import Rows, Table
from cutline.analysis.listing import Cell, Excerpt, Lines
from cutline.analysis.overview.matrix import cells
from cutline.analysis.snapshot import Snapshot
from cutline.metrics import NEGATIVE, NO_OUTCOME, POSITIVE
from cutline.report.stamping import stamped
from cutline.report.writing import Column, Sheet, as_values, file_sheet

FLAGGED = "Rows above the cut"
TIES = (
    "Rows that are “tied at the cut” share one score, and the cut falls among them. All of them are listed, and each "
    "counts by its share above the cut."
)


def listed_sheet(snapshot: Snapshot, cell: Cell | None = None) -> Sheet:
    """The rows of one cell of the confusion matrix, or the whole ranked list. Slow."""
    excerpt = Excerpt(snapshot, cell)
    title = cells(snapshot)[cell].name.capitalize() if cell else "Ranked list"
    return _sheet(snapshot, title, len(excerpt), excerpt.lines)


def flagged_sheet(snapshot: Snapshot) -> Sheet:
    """Every row that is at least partly above the cut. Slow."""
    lines = _flagged(snapshot)
    return _sheet(snapshot, FLAGGED, len(lines.positions), lambda start, stop: _taken(lines, slice(start, stop)))


def flagged_table(snapshot: Snapshot) -> Table:
    """The same rows for paper, with only the columns that the ranking rests on. Slow."""
    lines, dataset = _flagged(snapshot), snapshot.study.dataset
    ours = tuple(_placing(snapshot, _taken(lines, slice(0))))
    theirs = [name for name in (dataset.roles.id, dataset.roles.outcome, snapshot.settings.score) if name]

    def write(at: int) -> Any:
        line = _taken(lines, [at])
        values = (as_values(column)[0] for column in _placing(snapshot, line).values())
        texts = dict(zip(dataset.columns, dataset.cells(line.file_rows)[0], strict=True))
        return *(each if isinstance(each, str) else formats.count(each) for each in values), *map(texts.get, theirs)

    return Table(FLAGGED, (*ours, *theirs), Rows(len(lines.positions), write), individual=True)


def _flagged(snapshot: Snapshot) -> Lines:
    excerpts = [Excerpt(snapshot, Cell(label, flagged=True)) for label in (POSITIVE, NEGATIVE, NO_OUTCOME)]
    lines = Lines(*map(np.concatenate, zip(*(each.lines(0, len(each)) for each in excerpts), strict=True)))
    return _taken(lines, lines.positions.argsort(kind="stable"))


def _taken(lines: Lines, which: Any) -> Lines:
    return Lines._make(column[which] for column in lines)


def _sheet(snapshot: Snapshot, title: str, size: int, lines_of: Callable[[int, int], Lines]) -> Sheet:
    """Each batch is worked out when it is asked for, so ten million rows need no more memory than a few."""

    def part(start: int, stop: int) -> Sheet:
        lines = lines_of(start, stop)
        return file_sheet(title, snapshot.study.dataset, lines.file_rows, _placing(snapshot, lines))

    sheet = replace(part(0, 0), size=size, batch=lambda start, stop: part(start, stop).batch(0, stop - start))
    return stamped(replace(sheet, about=(TIES,) if snapshot.matrix.splits_tie else ()), snapshot)


def _placing(snapshot: Snapshot, lines: Lines) -> dict[str, Column]:
    """The columns that say where each row stands."""
    study, place = snapshot.study, snapshot.place
    is_tie = np.ravel(place.through.rows - place.before.rows)[lines.lists] > 1
    partly = np.where(is_tie, "tied at the cut", "partly above")
    columns: dict[str, Column] = {}
    if study.lists:
        columns["List"] = [study.lists.names[at] for at in lines.lists.tolist()]
    columns["Rank"] = lines.ranks
    columns["Side of the cut"] = np.select([lines.inside == 1, lines.inside == 0], ["above", "below"], partly)
    columns["Share above the cut"] = lines.inside
    if study.scope.edits:
        pretended = _pretended(snapshot)
        columns["Pretended"] = [pretended.get(row, "") for row in lines.file_rows.tolist()]
    return columns


def _pretended(snapshot: Snapshot) -> dict[int, str]:
    words, changes = snapshot.words, dict[int, list[str]]()
    outcomes = {POSITIVE: words.positive_value, NEGATIVE: words.negative_value, NO_OUTCOME: "nothing"}
    for edit in snapshot.study.scope.edits:
        value = formats.exact(edit.value) if edit.score else outcomes[int(edit.value)]
        changes.setdefault(edit.row, []).append(f"{edit.score or words.outcome} is {value}")
    return {row: "; ".join(each) for row, each in changes.items()}
