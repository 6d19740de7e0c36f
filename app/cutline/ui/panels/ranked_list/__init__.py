"""The ranked list: its rows, the strip beside them, and search."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QStackedWidget, QToolButton

from cutline.analysis.formats import plural
from cutline.analysis.listing import Excerpt, Showing
from cutline.analysis.overview.matrix import cells
from cutline.analysis.snapshot import Snapshot
from cutline.ui.panels.ranked_list.search import Search
from cutline.ui.panels.ranked_list.strip import Strip
from cutline.ui.panels.ranked_list.table import RankedTable
from cutline.ui.store import Store
from cutline.ui.view import View
from cutline.ui.widgets.layout import column, row
from cutline.ui.widgets.text import Text, label


class RankedList(View):
    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self.title, self.table = Text(bold=True), RankedTable(store)
        self.strip, self.search = Strip(store, self.table), Search(store, self.table)
        self.show_all = QToolButton()
        self.show_all.setText("Show all")
        self.show_all.clicked.connect(lambda: store.set_options("filtering the list", Showing()))
        self._waiting, self._stack = label(muted=True), QStackedWidget()
        self._stack.addWidget(self.table)
        self._stack.addWidget(self._waiting)
        self.earlier, self.later = self._turner("Previous list", -1), self._turner("Next list", 1)
        self.table.verticalScrollBar().valueChanged.connect(self._name_list)
        heading = row((self.title, 1), self.earlier, self.later, self.show_all, self.search, gap=3)
        column(heading, (row(self.strip, (self._stack, 1), gap=4), 1), parent=self, gap=4).setContentsMargins(
            2, 1, 0, 2
        )

    def draw(self, snapshot: Snapshot) -> None:
        figures, cell = cells(snapshot), snapshot.settings.of(Showing).cell
        excerpt = Excerpt(snapshot, cell if cell in figures else None)
        self._stack.setCurrentWidget(self.table)
        self.table.show_excerpt(excerpt)
        self.strip.update()
        self.show_all.setVisible(excerpt.cell is not None)
        for button in self.earlier, self.later:
            button.setVisible(snapshot.scored.lists is not None and not excerpt.cell)
        if excerpt.cell:
            self.title.setText(f"{figures[excerpt.cell].name.capitalize()}: {plural(len(excerpt), 'row')}")
        self._name_list()

    def draw_instead(self, reason: str) -> None:
        self._waiting.setText(reason)
        self._stack.setCurrentWidget(self._waiting)

    def _name_list(self) -> None:
        if (excerpt := self.table.excerpt) is not None and not excerpt.cell:
            study, top = excerpt.snapshot.study, self.table.top
            if study.lists and study.scope.per:
                kind = "Week" if study.scope.per.period == "week" else "List"
                self.title.setText(f"{kind} of {study.lists.names[self.table.list_in_view]}")
            else:
                self.title.setText(f"Ranked list, from rank {top + 1:,}" if top else "Ranked list")

    def _turner(self, name: str, step: int) -> QToolButton:
        button = QToolButton(arrowType=Qt.ArrowType.RightArrow if step > 0 else Qt.ArrowType.LeftArrow)
        button.setAccessibleName(name)
        button.setToolTip(name)
        button.setAutoRepeat(True)
        button.clicked.connect(lambda: self.table.turn_list(step))
        return button
