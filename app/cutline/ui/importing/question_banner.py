"""What stands in the way of opening the file, with a button for each answer."""

from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QGridLayout, QPushButton, QVBoxLayout, QWidget

from cutline.data import Question, Refusal
from cutline.data.refusal import MOST_ANSWERS
from cutline.data.wording import shortened
from cutline.ui.importing.controls import button, paragraph

LETTERS_IN_ROW = 110


class QuestionBanner(QWidget):
    answered = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Question")
        self.buttons: list[QPushButton] = []
        self._cause = paragraph("question")
        self._answers = QGridLayout()
        self._answers.setColumnStretch(MOST_ANSWERS, 1)
        layout = QVBoxLayout(self)
        layout.addWidget(self._cause)
        layout.addLayout(self._answers)

    def display(self, doubt: Refusal | None) -> None:
        self.setVisible(doubt is not None)
        self._cause.setText(str(doubt or ""))
        self.setAccessibleDescription(self._cause.text())
        for old in self.buttons:
            old.hide()
            old.deleteLater()
        answers = doubt.answers[:MOST_ANSWERS] if isinstance(doubt, Question) else ()
        self.buttons = [button(shortened(each.label), partial(self.answered.emit, each)) for each in answers]
        in_row = max(1, LETTERS_IN_ROW // max((len(each.text()) + 4 for each in self.buttons), default=1))
        for at, each in enumerate(self.buttons):
            each.setAutoDefault(True)
            each.setAccessibleDescription(self._cause.text())
            self._answers.addWidget(each, *divmod(at, in_row))
            each.show()

    def paintEvent(self, event: QPaintEvent) -> None:
        accent = self.palette().highlight().color()
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(accent, 1, Qt.PenStyle.SolidLine))
            accent.setAlphaF(0.15)
            painter.setBrush(accent)
            painter.drawRoundedRect(self.rect().toRectF().adjusted(0.5, 0.5, -0.5, -0.5), 4, 4)
