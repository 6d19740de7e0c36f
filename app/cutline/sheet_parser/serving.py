"""The child's side of the conversation."""

import csv
import io
import pickle
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import cache, partial
from pathlib import Path
from typing import Any

from python_calamine import CalamineSheet, CalamineWorkbook, CellError, SheetTypeEnum, SheetVisibleEnum

from cutline.sheet_parser import LINE_BREAK_IN_CELL

LETTERS_AT_ONCE = 1 << 18


def serve() -> None:
    # A windowed program may have no `sys.stdout`, and would show a broken pipe in a message box.
    with suppress(OSError), open(0, "rb") as requests, open(1, "wb") as replies:
        for reply in _replies(partial(pickle.load, requests)):
            pickle.dump(reply, replies)
            replies.flush()


def _replies(next_request: Callable[[], Any]) -> Iterator[object]:
    try:
        with Path(next_request()).open("rb") as file:  # given a path, the parser would go by its extension
            book = CalamineWorkbook.from_filelike(file)
        sheets = (sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet)
        yield {sheet.name: sheet.visible == SheetVisibleEnum.Visible for sheet in sheets}
        parsed = cache(partial(book.get_sheet_by_name, load_merged_cells=False))
        while True:
            if (name := next_request()) is not None:
                pieces = _pieces(parsed(name))
            yield next(pieces, None)
    except GeneratorExit:
        raise
    except MemoryError:
        yield MemoryError()
    except BaseException as error:  # a panic in the parser is no `Exception`
        yield ValueError(str(error))


def _pieces(sheet: CalamineSheet) -> Iterator[tuple[bytes, float]]:
    """One line for each row, so that line numbers are the spreadsheet's row numbers."""
    if not sheet.height:
        return
    text = io.StringIO()
    write = csv.writer(text, quoting=csv.QUOTE_ALL, lineterminator="\n").writerow
    size = 0
    rows: Iterator[Sequence[object]] = sheet.iter_rows(preserve_errors=True)
    for done, row in enumerate(rows, 1):
        size += write(map(_as_text, row))
        if size >= LETTERS_AT_ONCE:
            yield text.getvalue().encode(errors="replace"), done / (sheet.total_height + 1)
            size = text.truncate(text.seek(0))
    if size:
        yield text.getvalue().encode(errors="replace"), 1.0


def _as_text(cell: object) -> str:
    match cell:
        case float():
            return str(int(cell) if cell.is_integer() and abs(cell) < 1e21 else cell)
        case str():
            return cell.replace("\r\n", "\n").replace("\r", "\n").replace("\n", LINE_BREAK_IN_CELL)
        case bool():
            return str(cell).upper()
        case CellError():
            return cell.value
        case _:
            return str(cell)
