"""The line under the controls: what the what-if moved, or else a hint of what to try."""

from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPalette

from cutline.analysis.snapshot import Snapshot
from cutline.analysis.what_if import what_if
from cutline.ui import theme
from cutline.ui.store import Store
from cutline.ui.view import View
from cutline.ui.widgets.layout import row
from cutline.ui.widgets.text import Text

HINT = (
    "Drag the orange cut in the list or on any chart, and everything follows. Point at a number to see what it means."
)


class WhatIfLine(View):
    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self.text = Text()
        row(self.text, parent=self).setContentsMargins(6, 1, 6, 1)

    def draw(self, snapshot: Snapshot) -> None:
        line = what_if(snapshot)
        self.text.setText(line or HINT)
        self.text.setForegroundRole(QPalette.ColorRole.WindowText if line else QPalette.ColorRole.PlaceholderText)
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.text.text() != HINT:
            with QPainter(self) as painter:
                painter.fillRect(QRectF(self.rect()), QColor(theme.colours().notice))
