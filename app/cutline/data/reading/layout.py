"""Where the table lies in the text: its separator, header and columns, judged from the first rows."""

import codecs
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice

from cutline.data.guessing.names import names_a_role
from cutline.data.limits import MOST_COLUMNS
from cutline.data.reading.formats import TextStream
from cutline.data.reading.records import Dialect, Record
from cutline.data.reading.strays import Strays, filled
from cutline.data.refusal import Answer, Question, Unreadable
from cutline.data.source import SEPARATORS
from cutline.data.values.missing import is_missing
from cutline.data.values.numbers import is_number

SAMPLE_ROWS = 2000
SAMPLE_CELLS = 100_000
LAYOUT_ROWS = 200
SEPARATOR_LINE = re.compile(rb'"?sep=([,;\t| ])"?[,;\t|]*(?:\r\n|\r|\n)', re.IGNORECASE)


@dataclass(frozen=True)
class Layout:
    dialect: Dialect
    header_row: int
    names: tuple[str, ...]
    """Distinct, and none blank."""
    cells_per_line: int
    """Can be more than there are names, as when each line ends in a separator."""
    above: tuple[tuple[int, bytes], ...]
    """The number and text of each line above the header."""
    body_start: int
    body_line: int
    strays: Strays
    sample: tuple[list[str], ...]
    """The first rows of data, each with a cell for every name."""
    sample_is_whole: bool


def find_layout(stream: TextStream, head: bytes, head_is_whole: bool) -> Layout:
    source = stream.source
    start = len(codecs.BOM_UTF8) if head.startswith(codecs.BOM_UTF8) else 0
    text = head[start:]
    declared = SEPARATOR_LINE.match(text)
    if stream.converted:
        dialect = Dialect(",", converted=True)
    else:
        separator = source.separator or (declared[1].decode() if declared else _likeliest_separator(text))
        dialect = Dialect(separator, source.multiline_cells is not False)
    records = list(islice(dialect.records(text), SAMPLE_ROWS + (source.header_row or 0)))
    is_whole = head_is_whole and sum(len(record.text) for record in records) == len(text)
    if not is_whole and len(records) > 2:
        records.pop()  # it may be cut short
    records = [record for record in records[bool(declared) :] if filled(record.cells)]
    if not records:
        raise Unreadable(f"{source.name} is empty.")
    if max(len(record.cells) for record in records[:LAYOUT_ROWS]) > MOST_COLUMNS:
        raise Unreadable(f"{source.name} has more than {MOST_COLUMNS:,} columns, the most that Cutline opens.")

    header, first = _header(records, 1 if stream.has_names else source.header_row)
    body = records[first:]
    rows = [record.cells for record in body[: max(20, SAMPLE_CELLS // len(records[-1].cells))]]
    is_whole = is_whole and len(rows) == len(body)
    cells_per_line = _commonest([len(row) for row in rows] or [len(records[-1].cells)])
    titles = _titles(header.cells if header else None, rows, dialect, cells_per_line)
    strays = Strays.learn(titles, rows, len(titles))
    sample = [row for row, reason in zip(rows, strays.reasons(rows, at_end=is_whole), strict=True) if not reason]
    return Layout(
        dialect=dialect,
        header_row=header.line + 1 if header else 0,
        names=distinct_names(titles),
        cells_per_line=max(cells_per_line, len(titles)),
        above=tuple((record.line + 1, record.text) for record in records[:first] if record is not header),
        body_start=start + (header.start + len(header.text) if header else body[0].start),
        body_line=(header.line + len(header.text.splitlines()) if header else body[0].line) + 1,
        strays=strays,
        sample=tuple((row + [""] * len(titles))[: len(titles)] for row in sample),
        sample_is_whole=is_whole,
    )


def distinct_names(titles: Sequence[str]) -> tuple[str, ...]:
    """A blank title becomes "Column 3", and a second "score" becomes "score (2)"."""
    names: dict[str, None] = {}
    for position, title in enumerate(titles, 1):
        name = stem = " ".join(title.split()) or f"Column {position}"
        copy = 1
        while name in names:
            copy += 1
            name = f"{stem} ({copy})"
        names[name] = None
    return tuple(names)


def _likeliest_separator(text: bytes) -> str:
    """The one that splits the most lines into equally many cells, and leaves the most numbers whole."""
    head = b"".join(text.splitlines(keepends=True)[:LAYOUT_ROWS][: max(5, 50_000_000 // (len(text) + 1) * 4)])

    def merit(separator: str) -> tuple[float, bool]:
        rows = [record.cells for record in Dialect(separator, multiline=False).records(head) if filled(record.cells)]
        split = [row for row in rows if filled(row) > 1]
        if not split:
            return 0, False
        width = _commonest([len(row) for row in split])
        evenness = sum(1 if len(row) == width else 0.5 for row in split)
        clean = sum(any(is_number(cell) for cell in row) for row in split)
        # Commas and spaces also occur inside cells, so they yield to a rarer sign that does as well.
        return (evenness + clean) * {",": 0.9, " ": 0.7}.get(separator, 1), True

    return max(SEPARATORS.values(), key=merit)


def _header(records: list[Record], header_row: int | None) -> tuple[Record | None, int]:
    """The header, if any, and the index of the record after it."""
    if header_row == 0:
        return None, _first_full([record.cells for record in records[:LAYOUT_ROWS]])
    if header_row is None:
        return _find_header(records[:LAYOUT_ROWS])
    for index, record in enumerate(records):
        if record.line + 1 == header_row:
            return record, index + 1
    raise Question(
        f"Line {header_row:,} holds no column names. Choose the line that does.",
        option_hint="Give its number with --header-row N, or 0 if there is none.",
        about="header_row",
    )


def _find_header(records: list[Record]) -> tuple[Record | None, int]:
    """The header is the fullest line above the data that has words where the data has numbers."""
    rows = [record.cells for record in records]
    lower_half = rows[len(rows) // 2 :]
    width = _commonest([len(row) for row in lower_half])
    present = [[row[at] for row in lower_half if at < len(row) and not is_missing(row[at])] for at in range(width)]
    numeric = [at for at, cells in enumerate(present) if 2 * sum(map(is_number, cells)) >= max(1, len(cells))]
    first_full = _first_full(rows)
    usual = _commonest([filled(row) for row in lower_half])

    def words_over_numbers(row: list[str]) -> int:
        return sum(at < len(row) and not is_missing(row[at]) and not is_number(row[at]) for at in numeric)

    def recurs(index: int) -> bool:
        others = (row for row in rows[index + 1 :] if row != rows[index])
        pairs = (pair for row in others for pair in zip(rows[index], row, strict=False))
        return any(cell == below and cell.strip() for cell, below in pairs)

    def is_data(row: list[str]) -> bool:
        return filled(row) >= usual and not words_over_numbers(row) and not any(map(names_a_role, row))

    data_start = next((at for at in range(len(rows)) if all(map(is_data, rows[at : at + 2]))), len(rows))
    merits = {}
    for index, row in enumerate(rows[: data_start if numeric else first_full + 1]):
        roles = sum(map(names_a_role, row))
        wordy = 2 * words_over_numbers(row) >= len(numeric) and not recurs(index)
        if (filled(row) > 1 or usual == 1) and (wordy or (roles and (words_over_numbers(row) or not recurs(index)))):
            merits[index] = (len({cell.strip() for cell in row} - {""}) + roles + words_over_numbers(row), index)
    if merits or (not numeric and len(rows) > 1):
        best = max(merits, key=merits.__getitem__, default=first_full)
        return records[best], best + 1
    numbered = [cell for cell in rows[first_full] if cell]
    if len(numbered) > 1 and numbered == [str(number) for number in range(len(numbered))]:
        line = records[first_full].line + 1
        raise Question(
            f"Line {line} reads {', '.join(numbered[:5])}. Is that a row of data, or are the columns numbered?",
            option_hint=f"Use --header-row 0 for data, or --header-row {line} for column names.",
            about="header_row",
            answers=[Answer("A row of data", {"header_row": 0}), Answer("Column names", {"header_row": line})],
        )
    return None, first_full


def _first_full(rows: list[list[str]]) -> int:
    """The first row that is no mere title."""
    return next((index for index, row in enumerate(rows) if filled(row) > 1 or any(map(is_number, row))), 0)


def _titles(header: list[str] | None, rows: list[list[str]], dialect: Dialect, cells_per_line: int) -> list[str]:
    titles = list(header or [""] * max(map(len, rows)))
    if header and dialect.separator in " \t" and cells_per_line == len(header) + 1:
        row_names = {row[0] for row in rows if len(row) == cells_per_line and row[-1].strip()}
        if len(row_names) == len(rows):  # R leaves the column of row names out of the header
            titles.insert(0, "")
    used = max(filled_width(row) for row in [titles, *rows])
    return titles if dialect.converted else titles[:used]


def filled_width(cells: Sequence[str]) -> int:
    return next((at + 1 for at in reversed(range(len(cells))) if cells[at].strip()), 0)


def _commonest(counts: list[int]) -> int:
    return max(Counter(counts).items(), key=lambda item: (item[1], item[0]))[0]
