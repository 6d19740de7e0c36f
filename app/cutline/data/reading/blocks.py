"""The text below the header, cut into blocks of whole records and parsed into columns.

Arrow parses a block in which every line is an ordinary row. Any other block is read record by record, so an oddity
is treated alike wherever it lies, and slows only its own block.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.csv
from numpy.typing import NDArray

from cutline.data.limits import LONGEST_ROW
from cutline.data.reading.formats import Chunks
from cutline.data.reading.layout import Layout
from cutline.data.reading.records import Record, filled_width
from cutline.data.reading.strays import UNEVEN
from cutline.data.refusal import Answer, Question, Unreadable
from cutline.data.source import Source
from cutline.data.values.arrays import Texts, bytes_of, texts_of
from cutline.data.wording import quoted

TAIL = 4096
"""At least this many bytes form the last block, in which footers are looked for."""
LF, CR = ord("\n"), ord("\r")


@dataclass(frozen=True)
class Block:
    text: bytes
    start: int
    first_line: int
    line_ends: NDArray[np.intp]
    share: float
    is_last: bool


@dataclass(frozen=True)
class Rows:
    """What a block holds."""

    columns: dict[int, Texts]
    lines: Sequence[int]
    starts: NDArray[np.int32]
    """Where each row lies within the block."""
    ends: NDArray[np.int32]
    skipped: Sequence[tuple[str, int, bytes]] = ()
    """The reason, line number and text of each line that is no row."""


def split(chunks: Chunks, layout: Layout, source: Source) -> Iterator[Block]:
    pending, start, line = b"", layout.body_start, layout.body_line
    above_body = layout.body_start
    for chunk, share in chunks:
        pending += chunk[above_body:]
        above_body = max(0, above_body - len(chunk))
        if end := layout.dialect.last_record_end(pending, max(0, len(pending) - TAIL)):
            text, pending = pending[:end], pending[end:]
            block = Block(text, start, line, _line_ends(text), share, is_last=False)
            start, line = start + end, line + len(block.line_ends)
            yield block
        elif len(pending) > LONGEST_ROW:
            _check_quotes_close(pending, line, layout)
            raise Unreadable(f"Line {line:,} of {source.name} is longer than {LONGEST_ROW >> 20} MB, so it is no row.")
    _check_quotes_close(pending, line, layout)
    yield Block(pending, start, line, _line_ends(pending), 1.0, is_last=True)


def parse(block: Block, wanted: Sequence[int], layout: Layout, source: Source) -> Rows:
    return _parse_ordinary(block, wanted, layout) or _parse_records(block, wanted, layout, source)


def _line_ends(text: bytes) -> NDArray[np.intp]:
    content = np.frombuffer(text, np.uint8)
    is_end = content == LF
    if b"\r" in text:
        is_return = content == CR
        is_return[:-1] &= ~is_end[1:]
        is_end |= is_return
    return np.flatnonzero(is_end) + 1


def _parse_ordinary(block: Block, wanted: Sequence[int], layout: Layout) -> Rows | None:
    separator, text = layout.dialect.separator, block.text
    has_quotes = b'"' in text
    # Arrow takes a quote for text if a space precedes it, and each of several spaces for a separator.
    padded = (has_quotes and b" " in text and f'{separator} "'.encode() in text) or (separator == " " and b"  " in text)
    if block.is_last or padded or (has_quotes and not layout.dialect.multiline):
        return None
    spare = range(len(layout.names), layout.cells_per_line)
    included = [str(at) for at in {*wanted, layout.strays.sentinel, *spare}]
    try:
        table = pyarrow.csv.read_csv(
            pa.py_buffer(text),
            pyarrow.csv.ReadOptions(
                column_names=list(map(str, range(layout.cells_per_line))), use_threads=False, block_size=len(text) + 1
            ),
            pyarrow.csv.ParseOptions(delimiter=separator, newlines_in_values=True),
            pyarrow.csv.ConvertOptions(
                include_columns=included, column_types=dict.fromkeys(included, pa.string()), check_utf8=False
            ),
        )
    except pa.ArrowInvalid:
        return None
    if table.num_rows != len(block.line_ends):
        return None
    table = table.combine_chunks()
    columns = {int(name): table[name].chunk(0) for name in included}
    bounds = np.concatenate([[0], block.line_ends], dtype=np.int32)
    lines = pa.StringArray.from_buffers(table.num_rows, pa.py_buffer(bounds), pa.py_buffer(text))
    spills = any(len(bytes_of(columns[at])[1]) for at in spare)
    if spills or layout.strays.may_be_among(columns[layout.strays.sentinel], lines):
        return None
    return Rows(columns, range(block.first_line, block.first_line + table.num_rows), bounds[:-1], bounds[1:])


def _parse_records(block: Block, wanted: Sequence[int], layout: Layout, source: Source) -> Rows:
    records = list(layout.dialect.records(block.text))
    if source.multiline_cells is None:
        for record in records:
            _check_swallows_no_rows(record, block.first_line + record.line, layout)
    reasons = layout.strays.reasons([record.cells for record in records], at_end=block.is_last)
    rows, skipped = [], []
    for record, reason in zip(records, reasons, strict=True):
        line = block.first_line + record.line
        if not reason and len(record.cells) != len(layout.names):
            reason = _misfit_reason(record, line, layout, source)
        if reason:
            skipped.append((reason, line, record.text))
        else:
            rows.append(record)
    columns = {at: texts_of([row.cells[at] if at < len(row.cells) else "" for row in rows]) for at in wanted}
    lines = np.array([block.first_line + row.line for row in rows], np.int32)
    starts = np.array([row.start for row in rows], np.int32)
    ends = starts + np.array([len(row.text) for row in rows], np.int32)
    return Rows(columns, lines.data, starts, ends, skipped)


def _misfit_reason(record: Record, line: int, layout: Layout, source: Source) -> str | None:
    """A short row is padded, except between spaces, where nothing shows which of its cells is the missing one."""
    cells, width = filled_width(record.cells), len(layout.names)
    gappy = layout.dialect.separator == " " and len(record.cells) < width
    if source.uneven_rows == "keep" or not (cells > width or gappy):
        return None
    if source.uneven_rows == "skip":
        return UNEVEN
    raise Question(
        f"Line {line:,} has {cells} cells, but the table has {width} columns, so its values may be in the wrong "
        f"columns: {quoted(record.text.decode(errors='replace'))}.",
        option_hint="Leave such rows out with --uneven-rows skip, or read them from the left with --uneven-rows keep.",
        about="uneven_rows",
        answers=[
            Answer("Leave such rows out", {"uneven_rows": "skip"}),
            Answer("Read them from the left", {"uneven_rows": "keep"}),
        ],
    )


def _check_swallows_no_rows(record: Record, line: int, layout: Layout) -> None:
    lines = record.text.splitlines()
    if len(lines) == 1:
        return
    widths = [text.count(layout.dialect.separator.encode()) + 1 for text in lines]
    like_rows = sum(len(layout.names) <= width <= layout.cells_per_line for width in widths)
    if like_rows >= max(2, len(lines) / 2) or min(widths) >= len(layout.names) > len(record.cells):
        raise _stray_quote(
            f"A quotation mark on line {line:,} joins {len(lines):,} lines into one row, though each looks like a row.",
            Answer("They are one row", {"multiline_cells": True}),
        )


def _check_quotes_close(text: bytes, first_line: int, layout: Layout) -> None:
    if (opened := layout.dialect.open_quote(text, len(text))) < len(text):
        line = first_line + len(_line_ends(text[: opened + 1]))
        raise _stray_quote(f"A quotation mark on line {line:,} is never closed.")


def _stray_quote(cause: str, *other_answers: Answer) -> Question:
    return Question(
        cause,
        option_hint="Read every line as a row with --no-multiline-cells"
        + (", or let quotes join lines with --multiline-cells." if other_answers else "."),
        about="multiline_cells",
        answers=[Answer("Every line is a row", {"multiline_cells": False}), *other_answers],
    )
