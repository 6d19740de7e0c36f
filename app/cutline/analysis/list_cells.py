"""The text of the ranked list."""

from typing import NamedTuple

from cutline.analysis import formats
from cutline.analysis.listing import Lines
from cutline.analysis.snapshot import Snapshot
from cutline.metrics import NEGATIVE, NO_OUTCOME, POSITIVE

SIGNS = {POSITIVE: "●", NEGATIVE: "○", NO_OUTCOME: "?"}


class ListColumns(NamedTuple):
    names: tuple[str, ...] = ()
    """Rank first; then what the ranking rests on; then the rest of the file."""
    sources: tuple[int, ...] = ()
    """For each after the rank, its place among the file's columns."""
    outcome: int = 0
    """The place of the outcome among `names`."""


def list_columns(snapshot: Snapshot) -> ListColumns:
    dataset, per = snapshot.study.dataset, snapshot.study.scope.per
    roles = dataset.roles
    first = roles.id, roles.outcome, snapshot.settings.score, per and per.column, roles.weight, roles.count
    places = {name: at for at, name in enumerate(dataset.columns)}
    names = [name for name in dict.fromkeys([*first, *dataset.columns]) if name in places and name]
    sources = tuple(places[name] for name in names)
    return ListColumns(("Rank", *names), sources, names.index(snapshot.words.outcome) + 1)


def list_rows(snapshot: Snapshot, lines: Lines, columns: ListColumns, cells: list[list[str]]) -> list[list[str]]:
    """The file's `cells` for `lines`, with the outcome's sign, and with what the what-if makes of each row."""
    dataset, words = snapshot.study.dataset, snapshot.words
    edits = {(edit.row, edit.score): edit.value for edit in snapshot.study.scope.edits}
    outcome, rows = columns.outcome, []
    for rank, file_row, label, texts in zip(
        *(a.tolist() for a in (lines.ranks, lines.file_rows, lines.labels)), cells, strict=True
    ):
        row = [f"{rank:,}", *(texts[source] for source in columns.sources)]
        for score in dataset.scores if edits else ():
            if (file_row, score) in edits:
                row[columns.names.index(score, 1)] = f"✎ {formats.score(edits[file_row, score], digits=8)}"
        text = f"✎ {words.value_of(label)}" if (file_row, None) in edits else row[outcome].strip()
        copies = f" {formats.times(snapshot.weight)}" if label == NEGATIVE and snapshot.weight != 1 else ""
        row[outcome] = f"{SIGNS[label]} {text}{copies}"
        rows.append(row)
    return rows
