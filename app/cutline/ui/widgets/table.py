"""Shows a `Table`."""

from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtWidgets import QFrame, QTableView

from cutline.analysis.content import Table
from cutline.analysis.formats import Number
from cutline.ui.widgets.text import tip

Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole
TOP = QModelIndex()
LEFT, RIGHT = (
    side | Qt.AlignmentFlag.AlignVCenter for side in (Qt.AlignmentFlag.AlignLeft, Qt.AlignmentFlag.AlignRight)
)


class TableModel(QAbstractTableModel):
    table = Table("", (), ())
    _rows: dict[int, Any]

    def show_table(self, table: Table) -> None:
        reshaped = (table.columns, len(table.rows)) != (self.table.columns, len(self.table.rows))
        if reshaped:
            self.beginResetModel()
        self.table, self._rows = table, {}
        if reshaped:
            self.endResetModel()

    def cell(self, row: int, column: int) -> str:
        if row not in self._rows:
            self._rows[row] = self.table.rows[row]
        return self._rows[row][column]  # type: ignore[no-any-return]

    def rowCount(self, parent: Index = TOP) -> int:
        return len(self.table.rows)

    def columnCount(self, parent: Index = TOP) -> int:
        return len(self.table.columns)

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        if role in (Role.DisplayRole, Role.ToolTipRole):
            text = str(self.cell(index.row(), index.column()))
            return text if role == Role.DisplayRole else tip(text)
        return self._alignment(index.column()) if role == Role.TextAlignmentRole else None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        if orientation == Qt.Orientation.Vertical:
            return None
        if role == Role.ToolTipRole and self.table.meanings:
            return tip(self.table.meanings[section])
        if role == Role.TextAlignmentRole:
            return self._alignment(section)
        return self.table.columns[section] if role == Role.DisplayRole else None

    def _alignment(self, column: int) -> Qt.AlignmentFlag:
        return RIGHT if len(self.table.rows) and isinstance(self.cell(0, column), Number) else LEFT


class TableView(QTableView):
    def __init__(self) -> None:
        super().__init__()
        self.contents = TableModel(self)
        self.setModel(self.contents)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.setTabKeyNavigation(False)
        self.setSelectionMode(self.SelectionMode.SingleSelection)
        self.setSelectionBehavior(self.SelectionBehavior.SelectRows)
        self.setHorizontalScrollMode(self.ScrollMode.ScrollPerPixel)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 6)
        self.horizontalHeader().setResizeContentsPrecision(30)
        self.horizontalHeader().setHighlightSections(False)

    def show_table(self, table: Table) -> None:
        self.setAccessibleName(table.title)
        before = self.contents.table
        self.contents.show_table(table)
        if table.columns != before.columns or not len(before.rows):
            self.resizeColumnsToContents()
        self.viewport().update()
