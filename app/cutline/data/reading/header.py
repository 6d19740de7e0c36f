"""Which line holds the column names."""

from cutline.data.guessing.names import names_a_role
from cutline.data.reading.records import Record, commonest, filled, folded
from cutline.data.refusal import Answer, Question
from cutline.data.values.missing import is_missing
from cutline.data.values.numbers import is_number

LAYOUT_ROWS = 200
LAYOUT_COLUMNS = 60
MOST_FIGURES_ABOVE = 10
"""Lines such as "Rows, 30" can stand above a header, but not many."""


def find_header(records: list[Record], header_row: int | None) -> tuple[Record | None, int]:
    """The header, if any, and the index of the record after it. No record may be blank."""
    rows = [record.cells[:LAYOUT_COLUMNS] for record in records[:LAYOUT_ROWS]]
    first_full = next((at for at, row in enumerate(rows) if filled(row) > 1 or any(map(is_number, row))), 0)
    if header_row:
        index = _index_of_line(records, header_row)
    elif header_row is None and (likeliest := _likeliest(rows, first_full)) is not None:
        index = likeliest
    else:
        if header_row is None:
            _check_not_numbered(records[first_full])
        return None, first_full
    return records[index], index + 1


def _likeliest(rows: list[list[str]], first_full: int) -> int | None:
    """The fullest line near the top that has words where the rows below have numbers."""
    lower = [row for row in rows[len(rows) // 3 :] if filled(row) > 1] or rows
    width = commonest(map(len, lower))
    present = [[row[at] for row in lower if at < len(row) and not is_missing(row[at])] for at in range(width)]
    numeric = [at for at, cells in enumerate(present) if 2 * sum(map(is_number, cells)) >= max(1, len(cells))]

    def recurs(row: list[str]) -> bool:
        others = (other for other in rows if other != row)
        return any(cell == peer and cell.strip() for other in others for cell, peer in zip(row, other, strict=False))

    merits: dict[int, tuple[int, int]] = {}
    figures_above = 0
    for index, row in enumerate(rows if numeric else rows[: first_full + MOST_FIGURES_ABOVE]):
        cells = [row[at] for at in numeric if at < len(row) and not is_missing(row[at])]
        words, roles = sum(not is_number(cell) for cell in cells), sum(map(names_a_role, row))
        wordy = 2 * words >= len(numeric)
        may_be = (filled(row) > 1 or width == 1) and (wordy or roles) and folded(row) not in map(folded, rows[:index])
        if may_be and ((words and roles) or not recurs(row)):
            distinct = len({cell.strip() for cell in row} - {""})
            # Where numbers give no clue, the first of equally good lines is the header; otherwise the last.
            merits[index] = (distinct + roles + words, index if numeric else -index)
        figures_above += bool(cells) and not words
        if figures_above > min(MOST_FIGURES_ABOVE, len(rows) / 2):
            break
    return max(merits, key=merits.__getitem__, default=None if numeric or len(rows) == 1 else first_full)


def _index_of_line(records: list[Record], line: int) -> int:
    for index, record in enumerate(records):
        if record.line + 1 == line:
            return index
    raise Question(
        f"Line {line:,} holds no column names. Choose the line that does.",
        option_hint="Give its number with --header-row N, or 0 if there is none.",
        about="header_row",
    )


def _check_not_numbered(first: Record) -> None:
    """Columns that were never named are written as 0, 1, 2 by pandas."""
    cells, line = [cell for cell in first.cells if cell], first.line + 1
    if len(cells) > 1 and cells == [str(number) for number in range(len(cells))]:
        raise Question(
            f"Line {line} reads {', '.join(cells[:5])}. Is that a row of data, or are the columns numbered?",
            option_hint=f"Use --header-row 0 for data, or --header-row {line} for column names.",
            about="header_row",
            answers=[Answer("A row of data", {"header_row": 0}), Answer("Column names", {"header_row": line})],
        )
