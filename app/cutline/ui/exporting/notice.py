"""A word at the foot of the window that something was done."""

from pathlib import Path

from PySide6.QtCore import QTimer, QUrl
from PySide6.QtGui import QAccessible, QAccessibleAnnouncementEvent, QDesktopServices
from PySide6.QtWidgets import QPushButton, QWidget

from cutline.analysis.words import shortened
from cutline.ui.widgets.card import Card
from cutline.ui.widgets.layout import row
from cutline.ui.widgets.text import label

SHOWN_MS = 8000


class Notice(Card):
    """Goes by itself, or when the next one comes."""

    def __init__(self, window: QWidget, text: str, *buttons: QPushButton) -> None:
        for older in window.findChildren(Notice):
            older.dismiss()
        super().__init__(window, outlined=True)
        self.text = text
        row(label(text), *buttons, parent=self, gap=10).setContentsMargins(14, 9, 14, 9)
        self.adjustSize()
        self.move(window.width() - self.width() - 16, window.height() - self.height() - 16)
        self.show()
        QAccessible.updateAccessibility(QAccessibleAnnouncementEvent(self, text))
        QTimer.singleShot(SHOWN_MS, self, self.dismiss)

    @classmethod
    def of_file(cls, window: QWidget, path: Path) -> "Notice":
        buttons = _opening("Open it", path), _opening("Show the folder", path.parent)
        return cls(window, f"Saved {shortened(path.name, 60)}", *buttons)

    def dismiss(self) -> None:
        self.hide()
        self.deleteLater()


def _opening(text: str, path: Path) -> QPushButton:
    button = QPushButton(text)
    button.clicked.connect(lambda: QDesktopServices.openUrl(QUrl.fromLocalFile(path.absolute())))
    return button
