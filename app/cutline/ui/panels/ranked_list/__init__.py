"""The ranked list: its rows, the strip beside them, and search."""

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
        heading = row((self.title, 1), self.show_all, self.search)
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
        name = figures[excerpt.cell].name.capitalize() if excerpt.cell else ""
        self.title.setText(f"{name}: {plural(len(excerpt), 'row')}" if name else "Ranked list")

    def draw_instead(self, reason: str) -> None:
        self._waiting.setText(reason)
        self._stack.setCurrentWidget(self._waiting)
