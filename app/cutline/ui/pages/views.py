"""The base of a page that has several views, each with an answer of its own."""

from collections.abc import Iterable

from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QTabBar

from cutline.analysis.topics import Topic
from cutline.ui import theme
from cutline.ui.pages.section import SectionPage
from cutline.ui.store import Store
from cutline.ui.widgets.layout import Item


class Tabs(QTabBar):
    """Underlines the present tab, which the style alone hardly sets apart in the dark."""

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        tab = self.tabRect(self.currentIndex())
        with QPainter(self) as painter:
            painter.fillRect(tab.adjusted(1, tab.height() - 3, -1, 0), QColor(theme.colours().accent))


class ViewsPage(SectionPage):
    def __init__(self, store: Store, topic: Topic, views: Iterable[str], *controls: Item) -> None:
        self.tabs = Tabs(expanding=False, drawBase=False, usesScrollButtons=False)
        self.tabs.setAccessibleName("Views")
        for name in views:
            self.tabs.addTab(name)
        super().__init__(store, topic, self.tabs, *controls)
        self.tabs.currentChanged.connect(self.refresh)

    @property
    def view(self) -> str:
        return self.tabs.tabText(self.tabs.currentIndex())
