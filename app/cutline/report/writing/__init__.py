"""Writing files: whole or not at all, never over the user's data, and with text that stays text."""

from pathlib import Path

from cutline.data import Refusal, Source
from cutline.report.writing.atomic import replacing, write_bytes
from cutline.report.writing.comma_separated import write_csv
from cutline.report.writing.excel import write_workbook
from cutline.report.writing.sheet import Column, Sheet, Value, as_values, file_sheet, sheet_of_rows, table_sheet

__all__ = [
    "Column",
    "Sheet",
    "Value",
    "as_values",
    "file_sheet",
    "replacing",
    "sheet_of_rows",
    "table_sheet",
    "write_bytes",
    "write_sheet",
]


def write_sheet(path: Path, sheet: Sheet, source: Source) -> None:
    """As CSV or as an Excel workbook, by the ending of `path`. Slow."""
    write = {".csv": write_csv, ".xlsx": write_workbook}.get(path.suffix.lower())
    if write is None:
        raise Refusal(f"Rows cannot be written to {path.name}. Choose a name that ends in .xlsx or .csv.")
    with replacing(path, source) as file:
        write(file, sheet)
