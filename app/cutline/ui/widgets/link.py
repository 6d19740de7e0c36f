"""A button that looks like a link."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QFontMetrics, QPainter, QPaintEvent
from PySide6.QtWidgets import QPushButton

from cutline.ui import theme


class Link(QPushButton):
    """No taller than a line of text, and as wide as the widest text that it will hold."""

    def __init__(self, widest: list[str], *, bold: bool = False) -> None:
        super().__init__()
        self.setFlat(True)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setFont(theme.font(bold=bold))
        metrics = QFontMetrics(self.font())
        self.setFixedSize(max(map(metrics.horizontalAdvance, widest)) + 6, metrics.lineSpacing() + 2)

    def paintEvent(self, event: QPaintEvent) -> None:
        font = self.font()
        font.setUnderline(self.hasFocus() or self.underMouse())
        with QPainter(self) as painter:
            painter.setFont(font)
            painter.setPen(self.palette().link().color())
            painter.drawText(self.rect(), Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextHideMnemonic, self.text())
