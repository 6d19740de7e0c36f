"""A message with buttons, which does not hold up the caller."""

from collections.abc import Callable
from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMessageBox, QWidget

Role = QMessageBox.ButtonRole


class Reply(NamedTuple):
    text: str
    role: Role
    act: Callable[[], object] = lambda: None


def ask(window: QWidget, text: str, *replies: Reply) -> None:
    """Enter gives the first reply, and Esc or closing the box the last. With no replies, it only tells."""
    icon = QMessageBox.Icon.Question if replies else QMessageBox.Icon.Information
    box = QMessageBox(icon, "Cutline", "", parent=window)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setText(text)
    if replies:
        buttons = [box.addButton(reply.text, reply.role) for reply in replies]
        box.setDefaultButton(buttons[0])
        box.setEscapeButton(buttons[-1])
        acts: dict[object, Callable[[], object]] = {b: reply.act for b, reply in zip(buttons, replies, strict=True)}
        box.finished.connect(lambda: acts.get(box.clickedButton(), replies[-1].act)())
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    box.open()
