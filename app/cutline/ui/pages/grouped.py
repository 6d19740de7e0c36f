"""The base of a page whose table has a row for each group."""

from collections.abc import Iterable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from cutline.analysis.columns import Filter, narrowed
from cutline.analysis.content import Section
from cutline.analysis.topics import Topic
from cutline.ui.pages.section import Place, TableCard
from cutline.ui.pages.views import ViewsPage
from cutline.ui.plots.chart_card import ChartCard
from cutline.ui.store import Store
from cutline.ui.widgets.inputs import Choice
from cutline.ui.widgets.text import Text, label


class GroupedPage(ViewsPage):
    def __init__(self, store: Store, topic: Topic, views: Iterable[str], pickers: dict[str, Choice], hint: str) -> None:
        """`pickers` are by their captions."""
        controls: list[QWidget] = []
        for text, picker in pickers.items():
            caption = label(text)
            caption.setIndent(0 if controls else 16)
            caption.setBuddy(picker)
            controls += caption, picker
        how = Text(hint, muted=True)
        how.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        super().__init__(store, topic, views, *controls, (how, 1))

    def row_chosen(self, row: int) -> None:
        """Enter or a double click on a row of the table."""
        raise NotImplementedError

    def places(self, section: Section) -> list[Place]:
        return [(0, 0, 4, 1), (0, 1, 4, 1), (4, 0, 3, 2)]

    def card_added(self, card: ChartCard | TableCard) -> None:
        if isinstance(card, TableCard):
            card.view.activated.connect(lambda index: self.row_chosen(index.row()))

    def filter_to(self, condition: Filter) -> None:
        self.store.rescope("filtering the rows", filters=narrowed(self.store.settings.scope.filters, condition))
