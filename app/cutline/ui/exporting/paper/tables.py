"""A table, fitted to the width of the page."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate

from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QPainter

from cutline.analysis.content import Table
from cutline.analysis.words import shortened
from cutline.report.document import is_numeric
from cutline.ui.exporting.paper.text import INK, Paragraph, Piece, Style

SIDE, ABOVE = 45, 22  # a cell's margins
LONGEST_CELL = 1200  # characters; a row must fit on a page
UNBROKEN_CELL = 30  # characters; longer cells may wrap
SHORT_TABLE = 12  # rows; it stays on one page


def table_pieces(table: Table, width: float, size: int) -> Iterator[Piece]:
    rows = [[shortened(cell, LONGEST_CELL) for cell in row] for row in table.rows]
    has_names = any(table.columns)
    if has_names:
        size, widths = _fitted(table.columns, rows, width, size)
    else:
        widths = [width * 0.24, width * 0.76]
    styles = [Style(size, right=numeric) for numeric in is_numeric(table)]
    names = None
    if has_names:
        names = _row(table.columns, [style._replace(bold=True) for style in styles], widths, shaded=True)
        yield replace(names, keeps_next=True)
    else:
        styles[0] = Style(size, colour=INK.muted)
    for at, cells in enumerate(rows):
        keeps_next = at < len(rows) - 1 and (len(rows) <= SHORT_TABLE or at in (0, len(rows) - 2))
        yield replace(_row(cells, styles, widths), keeps_next=keeps_next, repeated=names)


def _fitted(names: Sequence[str], rows: list[list[str]], width: float, size: int) -> tuple[int, list[float]]:
    """Long texts wrap first; then the type shrinks; and only then are words broken."""
    plain, bold = Style(size), Style(size, bold=True)
    least, wanted = [], []
    for name, *cells in zip(names, *rows, strict=True):
        longest = sorted(set(cells), key=len)[-5:]
        words = [word for cell in longest for word in ([cell] if len(cell) <= UNBROKEN_CELL else cell.split())]
        narrowest = max([0, *map(plain.width_of, words), *map(bold.width_of, name.split())])
        least.append(min(narrowest, width / 3) + 2 * SIDE + 4)
        wanted.append(max([bold.width_of(name), *map(plain.width_of, longest)]) + 2 * SIDE + 4)
    if sum(wanted) <= width:
        return size, [each + (width - sum(wanted)) / len(wanted) for each in wanted]
    if sum(least) > width and size > 56:
        return _fitted(names, rows, width, size - 4)
    if sum(least) > width:
        return size, [each * width / sum(least) for each in least]
    share = (width - sum(least)) / (sum(wanted) - sum(least))
    return size, [low + (high - low) * share for low, high in zip(least, wanted, strict=True)]


def _row(cells: Sequence[str], styles: Sequence[Style], widths: Sequence[float], *, shaded: bool = False) -> Piece:
    texts = [Paragraph(cell, style, width - 2 * SIDE) for cell, style, width in zip(cells, styles, widths, strict=True)]
    height = max(texts[0].step, *(text.height for text in texts)) + 2 * ABOVE

    def paint(painter: QPainter) -> None:
        if shaded:
            painter.fillRect(QRectF(0, 0, sum(widths), height), QColor(INK.window))
        painter.fillRect(QRectF(0, height - 5, sum(widths), 5), QColor(INK.rule))
        for text, left in zip(texts, accumulate(widths, initial=0.0), strict=False):
            text.paint(painter, left + SIDE, height - ABOVE - text.height if shaded else ABOVE)

    return Piece(height, paint)
