"""A plot under its title and its zoom button."""

from PySide6.QtWidgets import QToolButton, QWidget

from cutline.analysis.charts import Chart
from cutline.ui import theme
from cutline.ui.plots.interactive import InteractivePlot
from cutline.ui.store import Store
from cutline.ui.widgets.card import GAP, Card
from cutline.ui.widgets.layout import column, row
from cutline.ui.widgets.text import Text, tip


class ChartCard(Card):
    def __init__(self, store: Store, *controls: QWidget) -> None:
        super().__init__()
        self.plot, self.title = InteractivePlot(store), Text(bold=True)
        self.zoom_button = QToolButton()
        self.zoom_button.setFont(theme.font(0.9))
        self.zoom_button.setToolTip(tip("The mouse wheel zooms too, as do + and − on the keyboard."))
        self.zoom_button.clicked.connect(self.plot.toggle_top)
        self.plot.zoomed.connect(self._name_button)
        heading = row((self.title, 1), *controls, self.zoom_button)
        heading.addStrut(self.zoom_button.sizeHint().height() + 2)
        column(heading, (self.plot, 1), parent=self, gap=0).setContentsMargins(GAP + 2, 3, 3, 3)

    def show_chart(self, chart: Chart) -> None:
        self.title.setText(chart.title)
        self.title.setToolTip(tip(chart.meaning))
        self.plot.show_chart(chart)
        self._name_button()

    def _name_button(self) -> None:
        self.zoom_button.setText("Zoom out" if self.plot.zoom else "Zoom to the top")
        self.zoom_button.setVisible(bool(self.plot.zoom or self.plot.chart.top))
