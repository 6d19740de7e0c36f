"""Choose cut: find a cut, test it on fresh rows, and recalibrate the scores."""

from PySide6.QtCore import QModelIndex
from PySide6.QtWidgets import QBoxLayout

from cutline.analysis.content import Section
from cutline.analysis.snapshot import Snapshot
from cutline.analysis.topics.choose import TOPIC, finding_a_cut, recalibration, testing
from cutline.ui.pages.choose.goal_controls import GoalControls
from cutline.ui.pages.choose.recalibration_controls import RecalibrationControls
from cutline.ui.pages.choose.split_controls import SplitControls
from cutline.ui.pages.section import Place, TableCard
from cutline.ui.pages.views import ViewsPage
from cutline.ui.plots.chart_card import ChartCard
from cutline.ui.store import Store

FIND, TEST, RECALIBRATE = "1. Find a cut", "2. Test it on fresh rows", "Recalibrate the scores"
SECTIONS = {FIND: finding_a_cut.section, TEST: testing.section, RECALIBRATE: recalibration.section}


class Page(ViewsPage):
    def __init__(self, store: Store) -> None:
        self.goal, self.split = GoalControls(store), SplitControls(store)
        self.recalibration = RecalibrationControls(store, lambda: self.tabs.setCurrentIndex([*SECTIONS].index(TEST)))
        self._controls = {FIND: self.goal, TEST: self.split, RECALIBRATE: self.recalibration}
        super().__init__(store, TOPIC, SECTIONS, *((controls, 1) for controls in self._controls.values()))
        if isinstance(layout := self.layout(), QBoxLayout):
            layout.insertWidget(2, self.tabs)  # each step needs the whole row for its controls

    def section(self, snapshot: Snapshot) -> Section:
        return SECTIONS[self.view](snapshot)

    def draw_controls(self, snapshot: Snapshot) -> None:
        for view in sorted(SECTIONS, key=self.view.__eq__):  # hide first: two rows side by side would widen the window
            self._controls[view].setVisible(view == self.view)
        self._controls[self.view].draw(snapshot)

    def draw_instead(self, reason: str) -> None:
        super().draw_instead(reason)
        if self.view != RECALIBRATE:
            self._controls[self.view].withdraw_offer()

    def places(self, section: Section) -> list[Place]:
        if self.view == FIND:
            return [(0, 0, 1, 8), (1, 5, 1, 3), (1, 0, 1, 5)]
        charts = [(0, at, 2, 1) for at in range(len(section.charts))]
        if self.view == TEST:
            return [*charts, (0, len(charts), 2, 1)]
        return [*charts, *((at, len(charts), 1, 1) for at in range(len(section.tables)))]

    def card_added(self, card: ChartCard | TableCard) -> None:
        if isinstance(card, TableCard):
            card.view.clicked.connect(self._row_clicked)

    def _row_clicked(self, index: QModelIndex) -> None:
        if self.view == FIND:
            self.goal.choose_row(index.row())
