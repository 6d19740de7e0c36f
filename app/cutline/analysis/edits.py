"""Changes to try on single rows. Each function gives all the edits that are then in force."""

from cutline.analysis.settings import Edit
from cutline.analysis.snapshot import Snapshot
from cutline.metrics import NEGATIVE, POSITIVE


def flipped(snapshot: Snapshot, row: int) -> tuple[Edit, ...]:
    """A row with no outcome becomes positive."""
    return _adding(snapshot, Edit(row, None, NEGATIVE if _value(snapshot, row, None) == POSITIVE else POSITIVE))


def swapped(snapshot: Snapshot, row: int, other: int) -> tuple[Edit, ...]:
    return _adding(snapshot, _score_from(snapshot, row, other), _score_from(snapshot, other, row))


def tied(snapshot: Snapshot, row: int, other: int) -> tuple[Edit, ...]:
    return _adding(snapshot, _score_from(snapshot, row, other))


def _score_from(snapshot: Snapshot, row: int, other: int) -> Edit:
    return Edit(row, snapshot.settings.score, _value(snapshot, other, snapshot.settings.score))


def _value(snapshot: Snapshot, row: int, score: str | None) -> float:
    edited = (edit.value for edit in snapshot.study.scope.edits if (edit.row, edit.score) == (row, score))
    return next(edited, _in_file(snapshot, row, score))


def _in_file(snapshot: Snapshot, row: int, score: str | None) -> float:
    dataset = snapshot.study.dataset
    return float(dataset.labels[row] if score is None else dataset.scores[score][row])


def _adding(snapshot: Snapshot, *new: Edit) -> tuple[Edit, ...]:
    latest = {(edit.row, edit.score): edit for edit in (*snapshot.study.scope.edits, *new)}
    return tuple(edit for edit in latest.values() if edit.value != _in_file(snapshot, edit.row, edit.score))
