"""The list of pages."""

from PySide6.QtCore import QEvent, QSize, Qt
from PySide6.QtWidgets import QFrame, QListWidget, QListWidgetItem

from cutline.analysis.charts import Ink
from cutline.analysis.topics import topics
from cutline.ui import theme
from cutline.ui.store import Store
from cutline.ui.widgets.text import tip

OVERVIEW = "overview"


def page_titles() -> dict[str, tuple[str, str]]:
    """Each page's title and the question that it answers, by key."""
    first = {OVERVIEW: ("Overview", "How good is the top of my list?")}
    return first | {topic.key: (topic.title, topic.question) for topic in topics()}


class Navigation(QListWidget):
    """A page that has nothing to say about this file is faint. It can still be opened, and says what it needs."""

    def __init__(self, store: Store) -> None:
        super().__init__()
        self._store = store
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setAccessibleName("Pages")
        self.viewport().setAutoFillBackground(False)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        metrics = self.fontMetrics()
        for title, question in page_titles().values():
            item = QListWidgetItem(f" {title}", self)
            item.setToolTip(tip(question))
            item.setSizeHint(QSize(metrics.horizontalAdvance(title) + 22, metrics.height() * 2))
        self.setFixedWidth(self.sizeHintForColumn(0))
        store.changed.connect(self._fade_the_idle)
        self._fade_the_idle()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange and self.count():
            self._fade_the_idle()
        super().changeEvent(event)

    def _fade_the_idle(self) -> None:
        if self._store.history.in_gesture:
            return
        for at, topic in enumerate(topics(), start=1):
            item, suits = self.item(at), topic.suits(self._store.snapshot)
            item.setData(Qt.ItemDataRole.ForegroundRole, None if suits else theme.colours().ink(Ink.CHANCE))
            item.setToolTip(tip(topic.question if suits else f"{topic.question} This file does not call for it."))
