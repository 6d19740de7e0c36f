"""A sheet of an Excel or OpenDocument workbook as CSV text."""

import re
import zipfile
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from weakref import WeakValueDictionary

from cutline.data import limits
from cutline.data.progress import Progress
from cutline.data.reading.parser_process import ParserProcess
from cutline.data.reading.records import Dialect, filled
from cutline.data.reading.workbook_faults import ZIP_ERRORS, why_unreadable
from cutline.data.refusal import Answer, Question, Unreadable
from cutline.data.values.numbers import is_number
from cutline.data.wording import listed, quoted

MEMORY_PER_UNPACKED_BYTE = 3
MEMORY_PER_CELL, MOST_CELLS = 40, 100_000_000
LAST_CELL = re.compile(rb'dimension ref="[A-Z0-9]+:([A-Z]{1,3})([0-9]{1,7})"')
ROWS_GLANCED_AT = 200


@dataclass(frozen=True)
class Sheet:
    name: str
    choices: tuple[str, ...]
    chunks: tuple[tuple[bytes, float], ...]


_in_use: WeakValueDictionary[object, Sheet] = WeakValueDictionary()


def open_sheet(path: Path, stamp: object, wanted: str | None, progress: Progress) -> Sheet:
    """Parses the workbook only if nothing holds that sheet yet. `stamp` tells one version of the file from the next."""
    key = (path, stamp, wanted)
    sheet = _in_use[key] = _in_use.get(key) or _read_sheet(path, wanted, progress)
    return sheet


def _read_sheet(path: Path, wanted: str | None, progress: Progress) -> Sheet:
    try:
        if zipfile.is_zipfile(path):
            with zipfile.ZipFile(path) as archive:
                limits.check_memory(path.name, _memory_needed(archive))
        with ParserProcess(path, progress) as parser:
            sheets = parser.open()
            name = _choose(parser, sheets, wanted, path.name)
            return Sheet(name, tuple(sheets), tuple(_leaving_room(parser.text(name), path.name)))
    except (ValueError, *ZIP_ERRORS) as error:
        raise Unreadable(why_unreadable(path, str(error))) from error


def _leaving_room(chunks: Iterable[tuple[bytes, float]], file_name: str) -> Iterator[tuple[bytes, float]]:
    """The text stays in memory while it is read, so as much again must be left for the reading."""
    size = 0
    for text, share in chunks:
        size += len(text)
        if size > limits.ALWAYS_FITS:  # by now, a few long rows cannot mislead the estimate
            at_least = max(size, size / share / limits.ESTIMATE_MARGIN)
            limits.check_memory(file_name, 2 * at_least - size)
        yield text, share


def _memory_needed(archive: zipfile.ZipFile) -> int:
    """To refuse at once what is plainly too large. The parser makes room for each blank up to a sheet's last cell."""
    spans = []
    for name in archive.namelist():
        if name.startswith("xl/worksheets/") and name.endswith(".xml"):
            with archive.open(name) as sheet:
                if last := LAST_CELL.search(sheet.read(4096)):
                    columns = sum((letter - ord("@")) * 26**place for place, letter in enumerate(last[1][::-1]))
                    spans.append(columns * int(last[2]))
    cells = sum(span for span in spans if span <= MOST_CELLS)  # the parser itself refuses more
    return max(MEMORY_PER_CELL * cells, MEMORY_PER_UNPACKED_BYTE * sum(part.file_size for part in archive.infolist()))


def _choose(parser: ParserProcess, sheets: dict[str, bool], wanted: str | None, file_name: str) -> str:
    names = tuple(sheets)
    if wanted is None:
        tables = _likely_tables(parser, [name for name, is_visible in sheets.items() if is_visible])
        if not tables:
            raise Unreadable(f"{file_name} is empty.")
        if len(tables) == 1:
            return tables[0]
        doubt = f"{file_name} has several sheets: {listed(names)}."
    else:
        for name in names:
            if name.strip().casefold() == wanted.strip().casefold():
                return name
        doubt = f"{file_name} has no sheet {quoted(wanted)}. It has {listed(names)}."
    raise Question(
        f"{doubt} Which one should be read?",
        option_hint="Name it with --sheet NAME.",
        about="sheet",
        answers=[Answer(name, source={"sheet": name}) for name in names],
    )


def _likely_tables(parser: ParserProcess, names: list[str]) -> list[str]:
    if len(names) == 1:
        return names
    starts = {name: text for name in names for text, _ in islice(parser.text(name), 1)}
    return [name for name, text in starts.items() if _holds_figures(text)] or list(starts)


def _holds_figures(text: bytes) -> bool:
    """Tells a table from a sheet of notes."""
    rows = Dialect(",", converted=True).cells(text.splitlines()[:ROWS_GLANCED_AT])
    return sum(filled(row) > 1 and any(map(is_number, row)) for row in rows) > 1
