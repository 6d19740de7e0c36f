"""The filters in force, as chips. They take no room while there is none."""

from dataclasses import replace
from functools import partial

from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QToolButton, QWidget

from cutline.analysis.columns import Filter
from cutline.analysis.formats import count, plural
from cutline.analysis.snapshot import Snapshot
from cutline.analysis.words import shortened
from cutline.ui import theme
from cutline.ui.panels.filters.dialog import FilterDialog
from cutline.ui.store import Store
from cutline.ui.view import View
from cutline.ui.widgets.dialogs import show_dialog
from cutline.ui.widgets.layout import row
from cutline.ui.widgets.text import label, literal, tip

LETTERS_IN_ALL, FEWEST_LETTERS = 150, 12


class Chip(QWidget):
    def __init__(self, condition: Filter, letters: int) -> None:
        super().__init__()
        self.name, self.remove = QToolButton(autoRaise=True), QToolButton(autoRaise=True)
        brief = replace(condition, column=shortened(condition.column, letters // 2))
        self.name.setText(literal(shortened(str(brief), letters)))
        self.name.setToolTip(tip(f"{shortened(str(condition), 600)}\nClick to change this filter."))
        self.name.setMinimumWidth(30)
        self.name.setSizePolicy(QSizePolicy.Policy.Maximum, QSizePolicy.Policy.Fixed)
        self.remove.setText("×")
        self.remove.setToolTip(tip("Remove this filter."))
        self.remove.setAccessibleName(f"Remove the filter {shortened(str(condition), 100)}")
        row(self.name, self.remove, parent=self, gap=0).setContentsMargins(4, 0, 2, 0)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QColor(theme.colours().accent))
            painter.setBrush(QColor(theme.colours().card))
            painter.drawRoundedRect(self.rect().toRectF().adjusted(0.5, 0.5, -0.5, -0.5), 8, 8)


class FilterChips(View):
    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self.chips: dict[Filter, Chip] = {}
        self.caption, self._chips, self._bar = label(bold=True), row(), QWidget()
        row(self.caption, self._chips, None, parent=self._bar).setContentsMargins(0, 3, 0, 0)
        row(self._bar, parent=self)
        self._bar.hide()

    def draw(self, snapshot: Snapshot) -> None:
        study = snapshot.study
        filters, rows = study.scope.filters, len(study.labels) + len(study.left_out)
        self.caption.setText(f"Only {count(rows)} of {plural(study.dataset.rows, 'row')}, where")
        if tuple(dict.fromkeys(filters)) == tuple(self.chips):
            return
        for chip in self.chips.values():
            chip.hide()
            chip.deleteLater()
        self.chips = {each: Chip(each, max(LETTERS_IN_ALL // len(filters), FEWEST_LETTERS)) for each in filters}
        for condition, chip in self.chips.items():
            chip.name.clicked.connect(partial(self._change, condition))
            chip.remove.clicked.connect(partial(self._remove, condition))
            self._chips.addWidget(chip)
        self._bar.setVisible(bool(filters))

    def edit(self, column: str | None = None) -> None:
        show_dialog(FilterDialog(self.store, column, self))

    def _change(self, condition: Filter, *_: object) -> None:
        self.edit(condition.column)

    def _remove(self, condition: Filter, *_: object) -> None:
        others = tuple(other for other in self.store.settings.scope.filters if other != condition)
        self.store.rescope("removing a filter", filters=others)
