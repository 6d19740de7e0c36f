"""Stray quotation marks, which would swallow the rows after them."""

from cutline.data.reading.layout import Layout
from cutline.data.reading.records import Record, line_ends
from cutline.data.refusal import Answer, Question


def check_swallows_no_rows(record: Record, line: int, layout: Layout) -> None:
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


def check_quotes_close(text: bytes, first_line: int, layout: Layout) -> None:
    if (opened := layout.dialect.open_quote(text, len(text))) < len(text):
        line = first_line + len(line_ends(text[: opened + 1]))
        raise _stray_quote(f"A quotation mark on line {line:,} is never closed.")


def _stray_quote(cause: str, *other_answers: Answer) -> Question:
    return Question(
        cause,
        option_hint="Read every line as a row with --no-multiline-cells"
        + (", or let quotes join lines with --multiline-cells." if other_answers else "."),
        about="multiline_cells",
        answers=[Answer("Every line is a row", {"multiline_cells": False}), *other_answers],
    )
