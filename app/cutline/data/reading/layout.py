"""Where the table lies in the text: its separator, header and columns, judged from the first rows."""

import codecs
import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice

from cutline.data.limits import check_width
from cutline.data.reading.formats import Stream
from cutline.data.reading.header import LAYOUT_ROWS, find_header
from cutline.data.reading.records import Dialect, commonest, filled, filled_width
from cutline.data.reading.separator import likeliest_separator
from cutline.data.reading.strays import Strays
from cutline.data.refusal import Unreadable

SAMPLE_ROWS = 2000
SAMPLE_CELLS = 100_000
SEPARATOR_LINE = re.compile(rb'"?sep=([,;\t| ])"?[,;\t|]*(?:\r\n|\r|\n)', re.IGNORECASE)
MARKUP = re.compile(
    rb"\s*(?:<!--|<(?:!doctype|\?xml|html|head|body|meta|style|div|table|workbook)[\s>]|MIME-Version:)", re.IGNORECASE
)
"""The start of what many systems export as an "Excel file"."""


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


def find_layout(stream: Stream, head: bytes, head_is_whole: bool) -> Layout:
    source = stream.source
    start = len(codecs.BOM_UTF8) if head.startswith(codecs.BOM_UTF8) else 0
    text = head[start:]
    if MARKUP.match(text):
        raise Unreadable(
            f"{source.name} holds a web page (HTML) or XML, not a workbook or rows of text. "
            "Open it in your spreadsheet program, and save it as .xlsx or CSV."
        )
    declared = SEPARATOR_LINE.match(text)
    if stream.converted:
        dialect = Dialect(",", converted=True)
    else:
        separator = source.separator or (declared[1].decode() if declared else likeliest_separator(text))
        dialect = Dialect(separator, source.multiline_cells is not False)
    records = list(islice(dialect.records(text), SAMPLE_ROWS + min(max(0, source.header_row or 0), len(text))))
    is_whole = head_is_whole and sum(len(record.text) for record in records) == len(text)
    if not is_whole and len(records) > 2:
        records.pop()  # it may be cut short
    records = [record for record in records[bool(declared) :] if filled(record.cells)]
    if not records:
        raise Unreadable(f"{source.name} is empty.")
    check_width(source.name, max(len(record.cells) for record in records[:LAYOUT_ROWS]))

    header, first = find_header(records, source.header_row)
    body = records[first:]
    rows = [record.cells for record in body[: max(20, SAMPLE_CELLS // len(records[-1].cells))]]
    is_whole = is_whole and len(rows) == len(body)
    cells_per_line = commonest([len(row) for row in rows] or [len(records[-1].cells)])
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


def _titles(header: list[str] | None, rows: list[list[str]], dialect: Dialect, cells_per_line: int) -> list[str]:
    titles = list(header or [""] * max(map(len, rows)))
    if header and dialect.separator in " \t" and cells_per_line == len(header) + 1:
        row_names = {row[0] for row in rows if len(row) == cells_per_line and row[-1].strip()}
        if len(row_names) == len(rows):  # R leaves the column of row names out of the header
            titles.insert(0, "")
    used = max(filled_width(row) for row in [titles, *rows])
    return titles if dialect.converted else titles[:used]
