"""Finds a row of the ranked list by its id."""

from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QToolTip

from cutline.analysis.listing import Showing, positions_of
from cutline.analysis.slow import watched
from cutline.data.progress import Progress
from cutline.metrics.arrays import Ints
from cutline.ui.panels.ranked_list.table import RankedTable
from cutline.ui.store import Store
from cutline.ui.widgets.inputs import Entry
from cutline.ui.widgets.text import tip


class Search(Entry):
    """Enter goes to the first match, and again to the next."""

    def __init__(self, store: Store, table: RankedTable) -> None:
        super().__init__(placeholderText="Find an id")
        self._store, self._table, self._searched = store, table, ""
        self.setAccessibleName("Find an id")
        self.setFixedWidth(self.fontMetrics().horizontalAdvance("0" * 16))
        self.returnPressed.connect(self._search)

    def _search(self) -> None:
        text, snapshot = self.text().strip(), self._store.snapshot
        self.setModified(False)
        if not snapshot.study.dataset.roles.id:
            return self._say("No column is marked as the id. Choose one under “Columns…”.")

        def find(progress: Progress) -> tuple[int, Ints]:
            with watched(progress):
                rows = snapshot.study.dataset.find(text, progress)
                return len(rows), positions_of(snapshot, rows)

        def go_to(found: tuple[int, Ints]) -> None:
            now = self._store.snapshot
            if now.scored is snapshot.scored:
                self._go_to(text, *found)

        if text:
            self._store.work.start(self, find, go_to)
        return None

    def _go_to(self, text: str, matches_in_file: int, positions: Ints) -> None:
        if not len(positions):
            unlisted = f"“{text}” is in the file but not in this list: it has no score, or is left out."
            self._say(unlisted if matches_in_file else f"No id contains “{text}”.")
            return
        self._store.set_options("filtering the list", Showing())
        after = self._table.current if text == self._searched else -1
        at, self._searched = int(positions.searchsorted(after, side="right")) % len(positions), text
        self._table.choose(int(positions[at]))
        self._say(f"Match {at + 1:,} of {len(positions):,}. Press Enter for the next." if len(positions) > 1 else "")

    def _say(self, text: str) -> None:
        QToolTip.showText(self.mapToGlobal(QPoint(0, self.height() // 2)), tip(text), self)
