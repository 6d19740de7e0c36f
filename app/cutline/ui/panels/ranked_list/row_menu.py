"""What can be done with the current row: cut below it, copy it, or try a change on it."""

from collections.abc import Callable

from PySide6.QtGui import QGuiApplication, QKeySequence, Qt
from PySide6.QtWidgets import QMenu

from cutline.analysis import edits
from cutline.analysis.settings import Edit
from cutline.analysis.snapshot import Snapshot
from cutline.ui.panels.ranked_list.rows import RankedRows
from cutline.ui.store import Store


class RowMenu(QMenu):
    def __init__(self, store: Store, rows: RankedRows) -> None:
        super().__init__(rows)
        self._store, self._rows = store, rows
        self._marked: tuple[object, int] | None = None
        self.addAction("Cut below this row", self.cut_below)
        self._add("Copy this row", QKeySequence.StandardKey.Copy, self._copy)
        self.addSeparator()
        self.addAction("Try it (your file is not changed):").setEnabled(False)
        self._add("Flip this row's outcome", "F", self._flip)
        self._add("Swap scores with the row above", "S", lambda: self._change_pair(edits.swapped, self._row(-1)))
        self._add("Tie with the row above", "T", lambda: self._change_pair(edits.tied, self._row(-1)))
        self._add("Mark this row, to pair with another", "M", self._mark)
        self._with_marked = [
            self.addAction(
                "Swap scores with the marked row", lambda: self._change_pair(edits.swapped, self._marked_row())
            ),
            self.addAction("Tie with the marked row", lambda: self._change_pair(edits.tied, self._marked_row())),
        ]
        self.aboutToShow.connect(self._enable)

    def cut_below(self) -> None:
        excerpt, current = self._rows.excerpt, self._rows.current
        if excerpt and 0 <= current < len(excerpt):
            line = excerpt.lines(current, current + 1)
            self._store.move_cut(excerpt.cut_at(line.positions[0] + 1, line.lists[0]))

    def _add(self, text: str, shortcut: str | QKeySequence.StandardKey, act: Callable[[], None]) -> None:
        action = self.addAction(text, act)
        action.setShortcut(QKeySequence(shortcut))
        action.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        action.setShortcutVisibleInContextMenu(True)
        self._rows.addAction(action)

    def _enable(self) -> None:
        for action in self._with_marked:
            action.setEnabled(self._marked_row() not in (None, self._row()))

    def _row(self, offset: int = 0) -> int | None:
        """The file's row that stands `offset` below the current one."""
        excerpt, index = self._rows.excerpt, self._rows.current + offset
        valid = excerpt and self._rows.current >= 0 and 0 <= index < len(excerpt)
        return int(excerpt.lines(index, index + 1).file_rows[0]) if excerpt and valid else None

    def _marked_row(self) -> int | None:
        return (
            self._marked[1] if self._marked and self._marked[0] == self._store.snapshot.study.dataset.source else None
        )

    def _mark(self) -> None:
        if (row := self._row()) is not None:
            self._marked = self._store.snapshot.study.dataset.source, row

    def _copy(self) -> None:
        if self._row() is not None:
            QGuiApplication.clipboard().setText(self._rows.describe(self._rows.current))

    def _flip(self) -> None:
        if (row := self._row()) is not None:
            self._store.rescope("flipping an outcome", edits=edits.flipped(self._store.snapshot, row))

    def _change_pair(self, change: Callable[[Snapshot, int, int], tuple[Edit, ...]], other: int | None) -> None:
        if (row := self._row()) is not None and other is not None:
            self._store.rescope("changing a score", edits=change(self._store.snapshot, row, other))
