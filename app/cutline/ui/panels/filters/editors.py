"""One editor for each kind of filter. `load` is slow; `condition` is None for all rows, and may be refused."""

from typing import Any

from PySide6.QtCore import QAbstractListModel, QDate, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QDateEdit, QFormLayout, QLineEdit, QListView, QPushButton, QWidget

from cutline.analysis import formats
from cutline.analysis.columns import DateFilter, Filter, RangeFilter, ValueFilter
from cutline.analysis.grouping.choices import day_span, number_span, value_counts
from cutline.analysis.words import shortened
from cutline.data import Dataset
from cutline.data.refusal import Refusal
from cutline.ui.widgets.layout import column, row
from cutline.ui.widgets.table import TOP, Index, Role

ISO = Qt.DateFormat.ISODate


class Values(QAbstractListModel):
    """A column's values with a tick each, narrowed by a search."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.counts: dict[str, int] = {}
        self.ticked: set[str] = set()
        self.shown: list[str] = []

    def search(self, text: str) -> None:
        self.beginResetModel()
        wanted = text.strip().casefold()
        self.shown = [name for name in self.counts if wanted in name.casefold()]
        self.endResetModel()

    def tick_shown(self, ticked: bool) -> None:
        (self.ticked.update if ticked else self.ticked.difference_update)(self.shown)
        self.dataChanged.emit(self.index(0), self.index(len(self.shown) - 1))

    def rowCount(self, parent: Index = TOP) -> int:
        return len(self.shown)

    def flags(self, index: Index) -> Qt.ItemFlag:
        return Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        name = self.shown[index.row()]
        if role == Role.CheckStateRole:
            return Qt.CheckState.Checked if name in self.ticked else Qt.CheckState.Unchecked
        return (
            f"{shortened(name, 60)}   ({formats.plural(self.counts[name], 'row')})"
            if role == Role.DisplayRole
            else None
        )

    def toggle(self, index: Index) -> None:
        if index.isValid():
            self.ticked ^= {self.shown[index.row()]}
            self.dataChanged.emit(index, index)


class ValueList(QListView):
    """A click anywhere on a value, or the space bar, turns its tick on or off."""

    def __init__(self, values: Values) -> None:
        super().__init__(uniformItemSizes=True, spacing=2)
        self.setAccessibleName("Values to keep")
        self._values = values
        self.setModel(values)
        self.setLayoutMode(self.LayoutMode.Batched)
        self.clicked.connect(values.toggle)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Space:
            self._values.toggle(self.currentIndex())
        else:
            super().keyPressEvent(event)


class ValueEditor(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.values = Values(self)
        self.search = QLineEdit(placeholderText="Search")
        self.search.setAccessibleName("Search the values")
        self.search.textChanged.connect(self.values.search)
        self.all, self.none = QPushButton("Tick all", autoDefault=False), QPushButton("Tick none", autoDefault=False)
        self.all.clicked.connect(lambda: self.values.tick_shown(True))
        self.none.clicked.connect(lambda: self.values.tick_shown(False))
        self.list = ValueList(self.values)
        column(row((self.search, 1), self.all, self.none), self.list, parent=self)

    def load(self, dataset: Dataset, name: str, present: Filter | None) -> None:
        counts, ticked = value_counts(dataset, name), set()
        if isinstance(present, ValueFilter):
            named = {value.casefold() for value in present.values}
            ticked = {value for value in counts if (value.casefold() in named) != present.exclude}
        self.values.counts, self.values.ticked = counts, ticked
        self.values.search("")
        self.search.clear()

    def condition(self, name: str) -> Filter | None:
        """Named by what is ticked or by what is not, whichever is shorter."""
        ticked = self.values.ticked
        if not ticked:
            raise Refusal("Tick the values that you want to keep.")
        exclude = 2 * len(ticked) > len(self.values.counts)
        named = tuple(value for value in self.values.counts if (value in ticked) != exclude)
        return ValueFilter(name, named, exclude) if named else None


class RangeEditor(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.low, self.high = QLineEdit(), QLineEdit()
        _ends(self, self.low, self.high)

    def load(self, dataset: Dataset, name: str, present: Filter | None) -> None:
        given = (present.low, present.high) if isinstance(present, RangeFilter) else (None, None)
        ends = zip((self.low, self.high), ("lowest", "highest"), number_span(dataset, name), given, strict=True)
        for box, end, furthest, value in ends:
            box.setPlaceholderText(f"no limit; the {end} is {formats.score(furthest, digits=8)}")
            box.setText("" if value is None else formats.exact(value))

    def condition(self, name: str) -> Filter | None:
        low, high = _number(self.low.text()), _number(self.high.text())
        if low is not None and high is not None and low > high:
            raise Refusal("The first number must not be above the second.")
        return None if low is high is None else RangeFilter(name, low, high)


class DateEditor(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.first, self.last = QDateEdit(), QDateEdit()
        for box in self.first, self.last:
            box.setCalendarPopup(True)
            box.setDisplayFormat("yyyy-MM-dd")
            box.setMinimumDate(QDate(100, 1, 1))
        _ends(self, self.first, self.last)
        self._span = "", ""

    def load(self, dataset: Dataset, name: str, present: Filter | None) -> None:
        self._span = day_span(dataset, name)
        given = (present.first, present.last) if isinstance(present, DateFilter) else (None, None)
        for box, furthest, day in zip((self.first, self.last), self._span, given, strict=True):
            box.setDate(QDate.fromString(day or furthest, ISO))

    def condition(self, name: str) -> Filter | None:
        days = self.first.date().toString(ISO), self.last.date().toString(ISO)
        if days[0] > days[1]:
            raise Refusal("The first day must not be after the last.")
        return None if days == self._span else DateFilter(name, *days)


def _ends(editor: QWidget, low: QWidget, high: QWidget) -> None:
    form = QFormLayout(editor)
    form.setContentsMargins(0, 0, 0, 0)
    for caption, box in ("From", low), ("Up to and including", high):
        box.setAccessibleName(caption)
        form.addRow(f"&{caption}", box)


def _number(text: str) -> float | None:
    try:
        return formats.parse_scaled(text) if text.strip() else None
    except ValueError:
        raise Refusal(f"“{shortened(text)}” is not a number.") from None
