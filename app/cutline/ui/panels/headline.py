"""The result in a sentence, over the main figures."""

from PySide6.QtWidgets import QPushButton

from cutline.analysis.offers import offer
from cutline.analysis.overview.figures import figures
from cutline.analysis.overview.headline import headline, notes
from cutline.analysis.snapshot import Snapshot
from cutline.ui.store import Store
from cutline.ui.view import View
from cutline.ui.widgets.figures import Figures
from cutline.ui.widgets.layout import column, row
from cutline.ui.widgets.text import Text, tip


class Headline(View):
    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self.sentence, self.figures, self.notes = Text(scale=1.55, bold=True), Figures(), Text(lines=2)
        self.offer_button = QPushButton()
        self.offer_button.clicked.connect(self._accept_offer)
        column(
            row((self.sentence, 1), self.offer_button), row((self.figures, 5), (self.notes, 3)), parent=self, gap=2
        ).setContentsMargins(2, 0, 0, 0)

    def draw(self, snapshot: Snapshot) -> None:
        self.sentence.setText(headline(snapshot))
        self.figures.show_figures(figures(snapshot))
        self.notes.setText(" ".join(notes(snapshot)))
        offered = offer(snapshot)
        self.offer_button.setVisible(offered is not None)
        if offered:
            self.offer_button.setText(offered.text)
            self.offer_button.setToolTip(tip(offered.reason))

    def _accept_offer(self) -> None:
        if offered := offer(self.store.snapshot):
            self.store.change("changing how the score is read", scope=offered.scope)
