"""The base of each step's row of controls."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from PySide6.QtWidgets import QPushButton, QWidget

from cutline.analysis.settings import Settings
from cutline.analysis.snapshot import Snapshot
from cutline.analysis.topics.choose.options import Choosing
from cutline.ui.store import Store
from cutline.ui.widgets.layout import row
from cutline.ui.widgets.text import label, literal, tip


class StepControls(QWidget):
    """Some inputs, and one button that takes the step further."""

    def __init__(self, store: Store) -> None:
        super().__init__()
        self.store, self.button = store, QPushButton(autoDefault=True)
        self._action: Callable[[], object] | None = None
        self.button.clicked.connect(lambda: self._action and self._action())
        self.hide()

    @property
    def options(self) -> Choosing:
        return self.store.settings.of(Choosing)

    def draw(self, snapshot: Snapshot) -> None:
        """Slow functions come last, so that the inputs are right while they run."""
        raise NotImplementedError

    def offer(self, text: str, action: Callable[[], object] | None, meaning: str) -> None:
        self._action = action
        self.button.setText(literal(text))
        self.button.setEnabled(action is not None)
        self.button.setToolTip(tip(meaning))

    def withdraw_offer(self) -> None:
        self._action = None
        self.button.setEnabled(False)

    def set_options(self, undo_label: str, **changes: Any) -> None:
        self.store.set_options(undo_label, replace(self.options, **changes))

    def apply(self, undo_label: str, settings: Settings | None) -> None:
        if settings:
            self.store.change(undo_label, cut=settings.cut, options=settings.options)


def captioned(caption: str, control: QWidget) -> QWidget:
    """A control after its caption, to be shown and hidden as one."""
    both = QWidget()
    row(label(caption), control, parent=both, gap=4)
    return both
