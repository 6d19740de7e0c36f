"""Small controls that the import forms share. All of them show the user's text as plain text."""

from collections.abc import Callable, Iterable
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QGridLayout, QLabel, QPushButton, QWidget

from cutline.data.wording import shortened
from cutline.ui.widgets.text import literal


class Choice(QComboBox):
    """A drop-down list of values. `chosen` hears only of what the user picks."""

    def __init__(self, name: str, chosen: Callable[[Any], object]) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setPlaceholderText("Choose…")
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(14)
        self.setStyleSheet("combobox-popup: 0")  # a list that scrolls, rather than one as tall as the screen
        self.setMaxVisibleItems(15)
        self._options: list[tuple[str, Any]] = []
        self.activated.connect(lambda index: chosen(self._options[index][1]))

    def offer(self, options: Iterable[tuple[str, Any]], current: object) -> None:
        options = list(options)
        if options != self._options:
            self._options = options
            self.clear()
            self.addItems([shortened(label) for label, _ in options])
        self.setCurrentIndex(next((at for at, (_, value) in enumerate(options) if value == current), -1))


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

    def place(self, control: QWidget, row: int, side: int, label: str = "") -> None:
        caption = self._labels[control] = QLabel(label or control.accessibleName())
        caption.setBuddy(control)
        caption.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.grid.addWidget(caption, row, 2 * side)
        self.grid.addWidget(control, row, 2 * side + 1)

    def reveal(self, control: QWidget, shown: bool) -> None:
        control.setVisible(shown)
        self._labels[control].setVisible(shown)


def as_options(texts: Iterable[str]) -> list[tuple[str, Any]]:
    return [(text, text) for text in texts]


def plain_label(name: str, text: str = "") -> QLabel:
    label = QLabel()
    label.setTextFormat(Qt.TextFormat.PlainText)
    label.setWordWrap(True)
    label.setObjectName(name)
    label.setText(text)
    return label


def button(text: str, clicked: Callable[[], object] | None = None) -> QPushButton:
    """One that Enter does not press, since Enter opens the file."""
    made = QPushButton(literal(text))
    made.setAccessibleName(text)
    made.setAutoDefault(False)
    if clicked:
        made.clicked.connect(lambda: clicked())
    return made
