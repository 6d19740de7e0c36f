"""A sheet of an Excel or OpenDocument workbook as CSV text."""

import csv
import io
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, wait
from dataclasses import dataclass
from functools import partial
from itertools import islice
from pathlib import Path
from threading import Thread
from weakref import WeakValueDictionary

from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    CellError,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from cutline.data.limits import check_memory
from cutline.data.progress import Progress
from cutline.data.reading.records import LINE_BREAK_IN_CELL
from cutline.data.refusal import Answer, Question, Unreadable
from cutline.data.values.numbers import is_number
from cutline.data.wording import listed, quoted

MEMORY_PER_UNPACKED_BYTE = 3
MEMORY_PER_CELL, MOST_CELLS = 40, 100_000_000
LAST_CELL = re.compile(rb'dimension ref="[A-Z0-9]+:([A-Z]{1,3})([0-9]{1,7})"')
CELLS_AT_ONCE = 20_000


@dataclass(frozen=True)
class Sheet:
    name: str
    choices: tuple[str, ...]
    cells: CalamineSheet

    def chunks(self) -> Iterator[tuple[bytes, float]]:
        """One line for each row, so that line numbers are the spreadsheet's row numbers."""
        if not self.cells.height:
            return
        rows: Iterator[Sequence[object]] = self.cells.iter_rows(preserve_errors=True)
        done = 0
        while batch := list(islice(rows, max(1, CELLS_AT_ONCE // self.cells.width))):
            text = io.StringIO()
            csv.writer(text, quoting=csv.QUOTE_ALL, lineterminator="\n").writerows(map(_as_text, row) for row in batch)
            done += len(batch)
            yield text.getvalue().encode(errors="replace"), done / (self.cells.total_height + 1)


_in_use: WeakValueDictionary[object, Sheet] = WeakValueDictionary()


def open_sheet(path: Path, stamp: object, wanted: str | None, progress: Progress) -> Sheet:
    """Parses the workbook only if nothing holds that sheet yet. `stamp` tells one version of the file from the next."""
    key = (path, stamp, wanted)
    sheet = _in_use[key] = _in_use.get(key) or _waiting_for(partial(_read_sheet, path, wanted), path.name, progress)
    return sheet


def _waiting_for(read: Callable[[], Sheet], name: str, progress: Progress) -> Sheet:
    """The parser cannot be interrupted. So it gets a thread of its own, which cancelling leaves to run out."""
    result: Future[Sheet] = Future()

    def run() -> None:
        try:
            result.set_result(read())
        except BaseException as error:
            result.set_exception(error)

    Thread(target=run, name="cutline-workbook", daemon=True).start()
    while not wait([result], timeout=0.05).done:
        progress(f"Opening {name}", 0)
    return result.result()


def _read_sheet(path: Path, wanted: str | None) -> Sheet:
    try:
        if zipfile.is_zipfile(path):
            with zipfile.ZipFile(path) as archive:
                check_memory(path.name, _memory_needed(archive))
        with path.open("rb") as file, CalamineWorkbook.from_filelike(file) as book:
            names = tuple(sheet.name for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet)
            sheet = _choose(book, names, wanted, path.name)
            return Sheet(sheet.name, names, sheet)
    except PasswordError as error:
        raise Unreadable(f"{path.name} is protected by a password. Save a copy without one.") from error
    except (CalamineError, zipfile.BadZipFile, RuntimeError, UnicodeError, zlib.error, EOFError) as error:
        if "Cell limit exceeded" in str(error):
            raise Unreadable(
                f"A sheet of {path.name} spans more than 100 million cells. Delete any cells that lie far outside the "
                "table, or save the sheet as CSV."
            ) from error
        raise Unreadable(
            f"{path.name} cannot be read as a workbook: it is damaged, protected by a password, or something else. "
            "If it is a zip archive, unpack it first."
        ) from error


def _memory_needed(archive: zipfile.ZipFile) -> int:
    """The parser ends the process if memory runs out, and it makes room for every blank cell up to a sheet's last."""
    spans = []
    for name in archive.namelist():
        if name.startswith("xl/worksheets/") and name.endswith(".xml"):
            with archive.open(name) as sheet:
                if last := LAST_CELL.search(sheet.read(4096)):
                    columns = sum((letter - ord("@")) * 26**place for place, letter in enumerate(last[1][::-1]))
                    spans.append(columns * int(last[2]))
    cells = sum(span for span in spans if span <= MOST_CELLS)  # the parser itself refuses more
    return max(MEMORY_PER_CELL * cells, MEMORY_PER_UNPACKED_BYTE * sum(part.file_size for part in archive.infolist()))


def _choose(book: CalamineWorkbook, names: tuple[str, ...], wanted: str | None, file_name: str) -> CalamineSheet:
    if wanted is None:
        hidden = {sheet.name for sheet in book.sheets_metadata if sheet.visible != SheetVisibleEnum.Visible}
        filled = [sheet for name in names if name not in hidden and (sheet := _sheet(book, name)).height]
        tables = [sheet for sheet in filled if _holds_figures(sheet)] or filled
        if not tables:
            raise Unreadable(f"{file_name} is empty.")
        if len(tables) == 1:
            return tables[0]
        doubt = f"{file_name} has several sheets: {listed(names)}."
    else:
        for name in names:
            if name.strip().casefold() == wanted.strip().casefold():
                return _sheet(book, name)
        doubt = f"{file_name} has no sheet {quoted(wanted)}. It has {listed(names)}."
    raise Question(
        f"{doubt} Which one should be read?",
        option_hint="Name it with --sheet NAME.",
        about="sheet",
        answers=[Answer(name, source={"sheet": name}) for name in names],
    )


def _sheet(book: CalamineWorkbook, name: str) -> CalamineSheet:
    return book.get_sheet_by_name(name, load_merged_cells=False)


def _holds_figures(sheet: CalamineSheet) -> bool:
    """Tells a table from a sheet of notes."""
    rows = [[_as_text(cell) for cell in row if cell != ""] for row in islice(sheet.iter_rows(), 200)]
    return sum(len(row) > 1 and any(map(is_number, row)) for row in rows) > 1


def _as_text(cell: object) -> str:
    match cell:
        case str():
            return cell.replace("\r\n", "\n").replace("\r", "\n").replace("\n", LINE_BREAK_IN_CELL)
        case bool():
            return str(cell).upper()
        case float() if cell.is_integer() and abs(cell) < 1e21:
            return str(int(cell))
        case CellError():
            return cell.value
        case _:
            return str(cell)
