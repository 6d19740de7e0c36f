"""What stands between the cells."""

import re

from cutline.data.reading.header import LAYOUT_COLUMNS, LAYOUT_ROWS
from cutline.data.reading.records import Dialect, commonest, filled, filled_width
from cutline.data.source import SEPARATORS
from cutline.data.values.numbers import is_number

BYTES_TRIED = 1 << 16
LINES_ALWAYS_TRIED = 10
TRUST = {",": 0.9, " ": 0.7}
"""Commas and spaces also occur inside cells, so they yield to a rarer sign that does as well."""
_looks_unsplit = re.compile(r"[;|\t]|,$").search


def likeliest_separator(text: bytes) -> str:
    count = max(LINES_ALWAYS_TRIED, min(LAYOUT_ROWS, len(text[:BYTES_TRIED].splitlines())))
    head = b"".join(text.splitlines(keepends=True)[:count])
    return max(SEPARATORS.values(), key=lambda separator: TRUST.get(separator, 1) * _merit(head, separator))


def _merit(head: bytes, separator: str) -> float:
    """High where the lines split into equally many cells under a header, with their numbers whole."""
    records = Dialect(separator, multiline=False).records(head)
    rows = [record.cells for record in records if filled(record.cells) > 1]
    if not rows:
        return 0
    width = commonest(map(len, rows))
    has_number = [any(map(is_number, row[:LAYOUT_COLUMNS])) for row in rows]
    merit = sum(
        (1 + (len(row) == width) / 2 + number) * (0.5 if any(map(_looks_unsplit, row[:LAYOUT_COLUMNS])) else 1)
        for row, number in zip(rows, has_number, strict=True)
    )
    headers = (row for row, number in zip(rows, has_number, strict=True) if not number)
    widest = max(map(filled_width, rows))
    has_header = any(has_number) and any(len(row) == width or filled_width(row) == widest for row in headers)
    return merit * (1.5 if has_header else 1)
