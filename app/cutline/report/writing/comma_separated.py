"""A sheet as CSV that a spreadsheet opens without running any of it."""

import codecs
import csv
import io
import math
from collections.abc import Iterator
from itertools import chain
from typing import BinaryIO

from cutline.analysis.formats import Number
from cutline.data.values.numbers import is_number
from cutline.report.writing.sheet import Sheet, Value

FORMULA_STARTS = "=", "+", "-", "@"


def write_csv(file: BinaryIO, sheet: Sheet) -> None:
    file.write(codecs.BOM_UTF8)  # without it, Excel garbles accents
    file.writelines(text.encode(errors="replace") for text in _texts(sheet, csv.excel))


def as_cells(sheet: Sheet) -> str:
    """For the clipboard."""
    return "".join(_texts(sheet, csv.excel_tab))


def _texts(sheet: Sheet, dialect: type[csv.Dialect]) -> Iterator[str]:
    for rows in chain([[sheet.columns]], sheet.batches()):
        text = io.StringIO()
        csv.writer(text, dialect).writerows(map(_spelled, row) for row in rows)
        yield text.getvalue()


def _spelled(value: Value) -> str:
    if isinstance(value, Number):
        value = value.value
    if isinstance(value, str):
        could_run = value.lstrip().startswith(FORMULA_STARTS) and len(value) > 1 and not is_number(value)
        return f"'{value}" if could_run else value
    return "" if value is None or math.isnan(value) else str(value).removesuffix(".0")
