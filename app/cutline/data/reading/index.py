"""Where each row lies in the text, and which lines were no rows."""

from bisect import bisect_right
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cutline.data.account import Tally
from cutline.data.reading.blocks import Block, Rows
from cutline.data.reading.strays import BLANK


class RowIndex:
    """Filled block by block during the first pass over a table."""

    def __init__(self) -> None:
        self.rows = 0
        self.skipped: dict[str, Tally] = {}
        self._first_rows: list[int] = []
        self._lines: list[Sequence[int]] = []

    def skip(self, reason: str, line: int, text: bytes) -> None:
        self.skipped.setdefault(reason, Tally()).add(line, text)

    def add(self, rows: Rows) -> None:
        self.add_lines(rows.lines)
        for stray in rows.skipped:
            self.skip(*stray)
        if rows.empty_lines:
            self.skipped.setdefault(BLANK, Tally()).add_empty(rows.empty_lines)

    def add_lines(self, lines: Sequence[int]) -> None:
        """Those on which the next rows start."""
        self._first_rows.append(self.rows)
        self._lines.append(lines)
        self.rows += len(lines)

    def line_of(self, row: int) -> int:
        block = bisect_right(self._first_rows, row) - 1
        return self._lines[block][row - self._first_rows[block]]


def spans(block: Block, rows: Rows) -> tuple[NDArray[Any], NDArray[Any]]:
    """Each row's start in the whole text and its length, in the smallest types that hold them."""
    lengths = rows.ends - rows.starts
    starts = rows.starts.astype(np.min_scalar_type(block.start + len(block.text)))
    return starts + block.start, lengths.astype(np.min_scalar_type(lengths.max(initial=0)))
