"""Lines among the data that are not data: blank lines, repeated headers, totals and footnotes."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow.compute as pc
from numpy.typing import NDArray

from cutline.data.values.arrays import Texts, bytes_of, from_numpy, matching, scalar, to_numpy
from cutline.data.values.missing import is_missing
from cutline.data.values.numbers import is_number

ABOVE_HEADER = "above the column names"
BLANK = "blank"
REPEATED_HEADER = "the column names again"
TOTALS = "totals"
NOTE = "a note, not a row"
UNEVEN = "cells do not fit the columns"

_TOTAL_WORDS = ("total", "totaal", "grand total", "subtotal", "sum", "gesamt", "average", "avg", "mean", "median")
_TOTAL_LABEL = rf"(?i)^\s*(?:{'|'.join(_TOTAL_WORDS)})(?:s|e|me|summe| général| general)?\s*(?:\(.*\))?:?\s*$"
_is_total_label = re.compile(_TOTAL_LABEL).match
_NO_LETTERS = re.compile(r"[-=+_*`~ ]{3,}")


def filled(cells: Sequence[str]) -> int:
    return sum(1 for cell in cells if cell.strip())


def _folded(cells: Sequence[str]) -> list[str]:
    return [text for cell in cells if (text := cell.strip('\ufeff" \t').casefold())]


def _shape(cell: str) -> str:
    """What ids or names of one column have in common: "A-17" and "BX-3" are both "a-9"."""
    return re.sub(r"\d+", "9", re.sub(r"[^\W\d]+(?:[ '.-]+[^\W\d]+)*", "a", cell.strip()))


@dataclass(frozen=True)
class Strays:
    """Tells stray lines from rows, by how they differ from the first rows of the table."""

    width: int
    header: list[str]
    full_columns: tuple[int, ...]
    """The columns that nearly every row fills."""
    sentinel: int
    """The first of those. Above the end of the table, every stray line shows in this column."""
    sentinel_title: str
    first_cell_shapes: frozenset[str]
    ordinary_labels: frozenset[str]
    """Words such as "Average" that are plain values in this table."""

    @classmethod
    def learn(cls, titles: list[str], rows: list[list[str]], width: int) -> "Strays":
        header = _folded(titles)
        rows = [row for row in rows if filled(row) > 1] or rows
        fills = Counter(at for row in rows for at, cell in enumerate(row[:width]) if cell.strip())
        full = tuple(at for at in range(width) if fills[at] >= 0.75 * len(rows))
        complete = [row for row in rows if not _has_gap(row, full)]
        labels = Counter(cell for row in complete for cell in row if cell[:1].isalpha() and _is_total_label(cell))
        sentinel = full[0] if full else 0
        return cls(
            width,
            header,
            full,
            sentinel,
            titles[sentinel].strip(),
            frozenset(_shape(row[0]) for row in complete),
            frozenset(label for label, count in labels.items() if count > 1),
        )

    def reasons(self, rows: Sequence[list[str]], *, at_end: bool) -> list[str | None]:
        """Why each row is no data, or None. `at_end` says that the table ends with these rows."""
        reasons = [self._reason(row) for row in rows]
        for at in reversed(range(len(rows) if at_end else 0)):
            reasons[at] = reasons[at] or self._footer_reason(rows[at])
            if not reasons[at]:
                break
        return reasons

    def may_be_among(self, sentinels: Texts) -> bool:
        """A quick look at the sentinel column. If False, none of its rows is a stray line."""
        bounds, content = bytes_of(sentinels)
        if (bounds[1:] == bounds[:-1]).any():
            return True
        rows = np.flatnonzero(self._suspect_initials.take(content.take(bounds[:-1])))
        if not len(rows):
            return False
        suspects = pc.utf8_trim(sentinels.take(from_numpy(rows)), '\ufeff" \t\u00a0')
        is_title = to_numpy(pc.equal(pc.utf8_lower(suspects), scalar(self.sentinel_title.lower())))
        return bool(is_title.any() or matching(suspects, f"{_TOTAL_LABEL}|^$|^[-=]{{3}}").any())

    @cached_property
    def _suspect_initials(self) -> NDArray[np.bool_]:
        initials = "".join(word[:1] for word in (*_TOTAL_WORDS, self.sentinel_title))
        suspect = np.zeros(256, np.bool_)
        suspect[list(f"{initials.lower()}{initials.upper()} \t=-\ufeff\u00a0".encode())] = True
        return suspect

    def _reason(self, row: list[str]) -> str | None:
        sentinel = row[self.sentinel].strip() if self.sentinel < len(row) else ""
        if sentinel[:1].isdigit() and len(row) > 1 and sentinel != self.sentinel_title:
            return None
        if not filled(row):
            return BLANK
        if _folded(row) == self.header:
            return REPEATED_HEADER
        if (not sentinel or _is_total_label(sentinel)) and _has_gap(row, self.full_columns) and self._is_totals(row):
            return TOTALS
        is_rule = _NO_LETTERS.fullmatch(sentinel) and _NO_LETTERS.fullmatch("".join(row))
        return NOTE if is_rule or (len(row) == 1 < self.width and self._is_remark(row[0])) else None

    def _footer_reason(self, row: list[str]) -> str | None:
        if self._is_totals(row):
            return TOTALS
        loose = filled(row) == 1 or len(row) < self.width or row[0].rstrip().endswith(":")
        return NOTE if loose and _has_gap(row, self.full_columns) and self._is_remark(row[0]) else None

    def _is_totals(self, row: list[str]) -> bool:
        words = [cell for cell in row if not is_missing(cell) and not is_number(cell)]
        return len(words) == 1 and bool(_is_total_label(words[0])) and words[0] not in self.ordinary_labels

    def _is_remark(self, cell: str) -> bool:
        unusual = _shape(cell) not in self.first_cell_shapes or len(cell.split()) > 2
        return unusual and not is_missing(cell) and not is_number(cell)


def _has_gap(row: list[str], columns: Sequence[int]) -> bool:
    return any(at >= len(row) or not row[at].strip() for at in columns)
