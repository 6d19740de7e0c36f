"""Shows a `Table`."""

from collections.abc import Sequence
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt, QTimer
from PySide6.QtGui import QPainter, QResizeEvent
from PySide6.QtWidgets import QFrame, QStyle, QStyledItemDelegate, QStyleOptionViewItem, QTableView

from cutline.analysis.content import Table
from cutline.analysis.formats import Number
from cutline.analysis.words import shortened
from cutline.ui.widgets.text import tip

Index = QModelIndex | QPersistentModelIndex
Role, Align = Qt.ItemDataRole, Qt.AlignmentFlag
TOP = QModelIndex()
BLANK = Table("", (), ())
PAD = 5
ROWS_MEASURED = 20
WIDEST_TEXT = 60  # characters


class TableModel(QAbstractTableModel):
    table = BLANK
    _rows: dict[int, Sequence[str]]

    def show_table(self, table: Table) -> None:
        reshaped = (table.columns, len(table.rows)) != (self.table.columns, len(self.table.rows))
        if reshaped:
            self.beginResetModel()
        self.table, self._rows = table, {}
        self.alignments = [self._alignment(column) for column in range(len(table.columns))]
        if reshaped:
            self.endResetModel()

    def row(self, row: int) -> Sequence[str]:
        if row not in self._rows:
            self._rows[row] = self.table.rows[row]
        return self._rows[row]

    def cell(self, row: int, column: int) -> str:
        return self.row(row)[column]

    def _alignment(self, column: int) -> Qt.AlignmentFlag:
        """Numbers go right. So does text after a number, such as its interval, which would otherwise run into it."""
        cells = self.row(0)[max(column - 1, 0) : column + 1] if len(self.table.rows) else ()
        numeric = any(isinstance(cell, Number) for cell in cells)
        return (Align.AlignRight if numeric else Align.AlignLeft) | Align.AlignVCenter

    def rowCount(self, parent: Index = TOP) -> int:
        return len(self.table.rows)

    def columnCount(self, parent: Index = TOP) -> int:
        return len(self.table.columns)

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        if role not in (Role.DisplayRole, Role.AccessibleTextRole, Role.ToolTipRole):
            return None
        text = str(self.cell(index.row(), index.column()))
        return tip(text) if role == Role.ToolTipRole else text

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        if orientation == Qt.Orientation.Vertical:
            return None
        if role == Role.ToolTipRole:
            return tip(self.table.meanings[section] if self.table.meanings else self.table.columns[section])
        if role == Role.TextAlignmentRole:
            return self.alignments[section]
        return self.table.columns[section] if role == Role.DisplayRole else None


class CellPainter(QStyledItemDelegate):
    """One call into Python for a cell, where Qt's own painter makes seven."""

    def __init__(self, view: "TableView") -> None:
        super().__init__(view)
        self._contents, self._too_narrow = view.contents, view.refit

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        text, box, palette = self._contents.cell(index.row(), index.column()), option.rect, option.palette
        if selected := option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(box, palette.highlight())
        painter.setPen((palette.highlightedText() if selected else palette.text()).color())
        box = box.adjusted(PAD, 0, -PAD, 0)
        shown = option.fontMetrics.elidedText(text[:400].replace("\n", " "), Qt.TextElideMode.ElideRight, box.width())
        if isinstance(text, Number) and shown != text:
            self._too_narrow.start()
        painter.drawText(box, self._contents.alignments[index.column()], shown)


class TableView(QTableView):
    """Its columns share the spare width, and grow when a number no longer fits."""

    def __init__(self) -> None:
        super().__init__()
        self.contents, self._needed = TableModel(self), list[int]()
        self.refit = QTimer(self, singleShot=True)
        self.refit.timeout.connect(self._measure)
        self.setModel(self.contents)
        self.setItemDelegate(CellPainter(self))
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setShowGrid(False)
        self.setTabKeyNavigation(False)
        self.setSelectionMode(self.SelectionMode.SingleSelection)
        self.setSelectionBehavior(self.SelectionBehavior.SelectRows)
        self.setHorizontalScrollMode(self.ScrollMode.ScrollPerPixel)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 6)
        self.horizontalHeader().setHighlightSections(False)

    def show_table(self, table: Table) -> None:
        before = self.contents.table
        self.setAccessibleName(table.title)
        self.contents.show_table(table)
        if table.columns != before.columns or table.title != before.title:
            self._needed = [0] * len(table.columns)
        if not any(self._needed) or len(before.rows) < min(len(table.rows), ROWS_MEASURED):
            self._measure()
        elif len(before.rows) != len(table.rows):
            self._spread()
        self.viewport().update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._spread()

    def _measure(self) -> None:
        table, first = self.contents.table, max(self.rowAt(0), 0)
        rows = range(
            first, min(first + max(ROWS_MEASURED, self.height() // self.fontMetrics().height()), len(table.rows))
        )
        for column, name in enumerate(table.columns):
            texts = name, *sorted((self.contents.cell(row, column) for row in rows), key=len)[-3:]
            widest = max(self.fontMetrics().horizontalAdvance(shortened(text, WIDEST_TEXT)) for text in texts)
            self._needed[column] = max(self._needed[column], widest + 2 * PAD + 4)
        self._spread()

    def _spread(self) -> None:
        spare = max(self.viewport().width() - sum(self._needed), 0)
        for column, needed in enumerate(self._needed):
            self.setColumnWidth(column, needed + spare * needed // (sum(self._needed) or 1))
