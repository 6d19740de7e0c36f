"""Small controls that the import forms share. All of them show the user's text as plain text."""

from collections.abc import Callable, Iterable
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QGridLayout, QLabel, QPushButton, QWidget

from cutline.ui.widgets import inputs
from cutline.ui.widgets.text import label, literal


class Choice(inputs.Choice):
    """One that shares the form's width, and may have nothing chosen yet."""

    def __init__(self, name: str, chosen: Callable[[Any], object]) -> None:
        super().__init__(name, chosen)
        self.setPlaceholderText("Choose…")
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(14)
        self.setStyleSheet("combobox-popup: 0")  # a list that scrolls, rather than one as tall as the screen


class Form(QWidget):
    """Labelled controls, two to a row."""

    def __init__(self) -> None:
        super().__init__()
        self.grid = QGridLayout(self)
        self.grid.setContentsMargins(0, 0, 0, 0)
        self.grid.setVerticalSpacing(4)
        for column in (1, 3):
            self.grid.setColumnStretch(column, 1)
            self.grid.setColumnMinimumWidth(column - 1, self.fontMetrics().horizontalAdvance("What really happened  "))
        self._labels: dict[QWidget, QLabel] = {}

    def place(self, control: QWidget, row: int, side: int, text: str = "") -> None:
        caption = self._labels[control] = label(text or control.accessibleName())
        caption.setBuddy(control)
        caption.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.grid.addWidget(caption, row, 2 * side)
        self.grid.addWidget(control, row, 2 * side + 1)

    def reveal(self, control: QWidget, shown: bool) -> None:
        control.setVisible(shown)
        self._labels[control].setVisible(shown)


def as_options(texts: Iterable[str]) -> list[tuple[str, Any]]:
    return [(text, text) for text in texts]


def paragraph(name: str, text: str = "") -> QLabel:
    made = label(text)
    made.setWordWrap(True)
    made.setObjectName(name)
    return made


def button(text: str, clicked: Callable[[], object] | None = None) -> QPushButton:
    """One that Enter does not press, since Enter opens the file."""
    made = QPushButton(literal(text))
    made.setAccessibleName(text)
    made.setAutoDefault(False)
    if clicked:
        made.clicked.connect(lambda: clicked())
    return made
