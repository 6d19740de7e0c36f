"""The linked views."""

from PySide6.QtWidgets import QGridLayout, QSplitter, QWidget

from cutline.analysis.overview.curves import precision_recall_chart, roc_chart
from cutline.ui.panels.charts import ChartPanel, ReliabilityPanel
from cutline.ui.panels.headline import Headline
from cutline.ui.panels.matrix import Matrix
from cutline.ui.panels.ranked_list import RankedList
from cutline.ui.store import Store
from cutline.ui.widgets.card import GAP, Card
from cutline.ui.widgets.layout import column


class Page(QWidget):
    def __init__(self, store: Store) -> None:
        super().__init__()
        self.headline, self.ranked_list = Headline(store), RankedList(store)
        self.roc, self.precision_recall = ChartPanel(store, roc_chart), ChartPanel(store, precision_recall_chart)
        self.reliability, self.matrix = ReliabilityPanel(store), Matrix(store)
        quarters = QWidget()
        grid = QGridLayout(quarters)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setSpacing(GAP)
        for at, panel in enumerate([self.roc, self.precision_recall, self.reliability, Card.around(self.matrix)]):
            grid.addWidget(panel, *divmod(at, 2))
            grid.setRowStretch(at // 2, 1)
            grid.setColumnStretch(at % 2, 1)
        halves = QSplitter(childrenCollapsible=False, handleWidth=GAP)
        halves.addWidget(Card.around(self.ranked_list))
        halves.addWidget(quarters)
        halves.setSizes([3500, 6500])
        column(self.headline, (halves, 1), parent=self)
