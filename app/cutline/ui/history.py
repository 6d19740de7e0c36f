"""Undo and redo."""

from typing import NamedTuple

from cutline.analysis.settings import Lasting, Scope, Settings


class Step(NamedTuple):
    label: str
    settings: Settings


class History:
    """A list of settings. All the changes within one gesture make one step."""

    def __init__(self, first: Settings) -> None:
        self._done, self._undone = [Step("", first)], list[Step]()
        self._before_gesture: tuple[int, list[Step]] | None = None

    @property
    def settings(self) -> Settings:
        return self._done[-1].settings

    @property
    def undo_label(self) -> str:
        return self._done[-1].label

    @property
    def redo_label(self) -> str:
        return self._undone[-1].label if self._undone else ""

    @property
    def in_gesture(self) -> bool:
        return self._before_gesture is not None

    def begin_gesture(self) -> None:
        self._before_gesture = len(self._done), self._undone

    def end_gesture(self) -> None:
        self._before_gesture = None

    def record(self, label: str, settings: Settings) -> None:
        if self._before_gesture:
            steps, self._undone = self._before_gesture
            del self._done[steps:]
        for options in settings.options - self.settings.options:
            if isinstance(options, Lasting):
                for history in self._done, self._undone:
                    history[:] = [Step(step.label, step.settings.having(options)) for step in history]
        if settings != self.settings:
            self._done.append(Step(label, settings))
            self._undone = []

    def undo(self) -> None:
        self.end_gesture()
        if self.undo_label:
            self._undone.append(self._done.pop())

    def redo(self) -> None:
        self.end_gesture()
        if self._undone:
            self._done.append(self._undone.pop())

    def return_to(self, scope: Scope) -> None:
        """Go to the nearest step that has `scope`, after a change of scope was cancelled or refused."""
        step = self.undo if any(step.settings.scope == scope for step in self._done) else self.redo
        while self.settings.scope != scope:
            step()
