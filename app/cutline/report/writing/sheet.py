"""Rows on their way to a file."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cutline.analysis.content import Table
from cutline.analysis.formats import Number
from cutline.analysis.slow import report_progress
from cutline.data import Dataset, Kind
from cutline.metrics.arrays import Ints

Value = str | float | None
"""A plain `str` is text. A `formats.Number` is written as its full value. None and NaN leave the cell empty."""
Rows = Sequence[Sequence[Value]]

CELLS_AT_ONCE = 20_000
GLANCE = 1000


@dataclass(frozen=True, eq=False)
class Sheet:
    title: str
    columns: tuple[str, ...]
    size: int
    rows: Callable[[int, int], Rows]
    """The rows from a start up to a stop."""
    amounts: tuple[int, ...] = ()
    """The columns in which a file's own text spells numbers, which Excel is to get as numbers."""
    decimal_mark: str | None = None
    about: tuple[str, ...] = ()
    """Sentences for a sheet of their own. CSV has no place for them."""

    def batches(self) -> Iterator[Rows]:
        step = max(CELLS_AT_ONCE // len(self.columns), 1)
        for start in range(0, self.size, step):
            report_progress("Writing the rows", start / self.size)
            yield self.rows(start, min(start + step, self.size))


def table_sheet(table: Table) -> Sheet:
    """An interval in brackets after a number gets a column of its own. Slow."""
    glance = [table.rows[at] for at in range(min(len(table.rows), GLANCE))]
    split = {at for row in glance for at, cell in enumerate(row) if _apart(cell)[1]}

    def widened(row: Sequence[str], two: Callable[[str], tuple[str, str]]) -> list[str]:
        return [part for at, cell in enumerate(row) for part in (two(cell) if at in split else [cell])]

    def rows(start: int, stop: int) -> Rows:
        return [widened(glance[at] if at < GLANCE else table.rows[at], _apart) for at in range(start, stop)]

    return Sheet(
        table.title, tuple(widened(table.columns, lambda name: (name, f"{name}, likely"))), len(table.rows), rows
    )


def _apart(cell: str) -> tuple[str, str]:
    if isinstance(cell, Number) and cell.endswith(")"):
        number, _, interval = cell.partition(" (")
        return Number(number, cell.value), interval.removesuffix(")")
    return cell, ""


def file_sheet(
    title: str,
    dataset: Dataset,
    file_rows: Ints,
    added: Mapping[str, Sequence[Value] | NDArray[Any]],
    without: tuple[str, ...] = (),
) -> Sheet:
    """Some rows of the file as it spells them, less the columns `without`, after `added` columns of our own."""
    kept = [at for at, name in enumerate(dataset.columns) if name not in without]
    names = [dataset.columns[at] for at in kept]

    def rows(start: int, stop: int) -> Rows:
        parts = (column[start:stop] for column in added.values())
        ours = [part.tolist() if isinstance(part, np.ndarray) else part for part in parts]
        theirs = dataset.cells(file_rows[start:stop])
        return [[*first, *(cells[at] for at in kept)] for *first, cells in zip(*ours, theirs, strict=True)]

    keys = dataset.roles.id, dataset.source.key
    amounts = (
        at for at, name in enumerate(names, len(added)) if dataset.kinds[name] is Kind.NUMBER and name not in keys
    )
    columns = *(_unlike(name, names) for name in added), *names
    return Sheet(title, columns, len(file_rows), rows, tuple(amounts), dataset.source.decimal_mark)


def _unlike(name: str, taken: Sequence[str]) -> str:
    return _unlike(f"{name} (Cutline)", taken) if name.casefold() in map(str.casefold, taken) else name
