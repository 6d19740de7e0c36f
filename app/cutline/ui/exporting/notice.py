"""A word at the foot of the window that something was done."""

from pathlib import Path

from PySide6.QtCore import Qt, QTimer, QUrl
from PySide6.QtGui import QAccessible, QAccessibleAnnouncementEvent, QDesktopServices, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QPushButton, QWidget

from cutline.analysis.words import shortened
from cutline.ui.widgets.card import Card
from cutline.ui.widgets.layout import row
from cutline.ui.widgets.text import label

SHOWN_MS = 8000


class Notice(Card):
    """Goes when the next one comes, or by itself once the user has left it."""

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
        for button in buttons:
            button.clicked.connect(self.dismiss)
        timer = QTimer(self, interval=SHOWN_MS)
        timer.timeout.connect(self._expire)
        timer.start()

    @classmethod
    def of_file(cls, window: QWidget, path: Path, *, focused: bool) -> None:
        buttons = _opening("Open it", path), _opening("Show the folder", path.parent)
        cls(window, f"Saved {shortened(path.name, 60)}", *buttons)
        if focused:
            buttons[0].setFocus(Qt.FocusReason.TabFocusReason)

    def dismiss(self) -> None:
        self.hide()
        self.deleteLater()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Cancel):
            self.dismiss()
        else:
            super().keyPressEvent(event)

    def _expire(self) -> None:
        if not (self.underMouse() or self.window().focusWidget() in self.children()):
            self.dismiss()


def _opening(text: str, path: Path) -> QPushButton:
    button = QPushButton(text, autoDefault=True)
    button.clicked.connect(lambda: QDesktopServices.openUrl(QUrl.fromLocalFile(path.absolute())))
    return button
