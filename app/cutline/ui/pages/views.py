"""The base of a page that has several views, each with an answer of its own."""

from collections.abc import Iterable

from PySide6.QtWidgets import QTabBar

from cutline.analysis.topics import Topic
from cutline.ui.pages.section import SectionPage
from cutline.ui.store import Store
from cutline.ui.widgets.layout import Item


class ViewsPage(SectionPage):
    def __init__(self, store: Store, topic: Topic, views: Iterable[str], *controls: Item) -> None:
        self.tabs = QTabBar(expanding=False, drawBase=False, usesScrollButtons=False)
        self.tabs.setAccessibleName("Views")
        for name in views:
            self.tabs.addTab(name)
        super().__init__(store, topic, self.tabs, *controls)
        self.tabs.currentChanged.connect(self.refresh)

    @property
    def view(self) -> str:
        return self.tabs.tabText(self.tabs.currentIndex())
