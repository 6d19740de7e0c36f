"""The base of a page whose table has a row for each group."""

from cutline.analysis.columns import Filter, narrowed
from cutline.analysis.content import Section
from cutline.ui.pages.section import Place, TableCard
from cutline.ui.pages.views import ViewsPage
from cutline.ui.plots.chart_card import ChartCard


class GroupedPage(ViewsPage):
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
