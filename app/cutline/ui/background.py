"""Runs the slow tasks that the visible views are waiting for, one at a time."""

from PySide6.QtCore import QObject, QTimer, Signal

from cutline.analysis.slow import Task
from cutline.ui.work import Work

PAUSE_MS = 200  # the stillness, within a drag, after which work may start


class Background(QObject):
    finished = Signal()

    def __init__(self, work: Work, parent: QObject) -> None:
        super().__init__(parent)
        self._work = work
        self._needs: dict[object, list[Task]] = {}
        self._extras: dict[object, list[Task]] = {}
        self._running: Task | None = None
        self.stopped = False
        """Whether the user cancelled. Nothing runs until `resume`."""
        self._timer = QTimer(self, singleShot=True, interval=0)
        self._timer.timeout.connect(self._start_next)

    @property
    def idle(self) -> bool:
        return self._running is None and not self._timer.isActive()

    def want(self, view: object, needs: list[Task], extras: list[Task]) -> None:
        """Replace what a view is waiting for. What it cannot be drawn without comes before anyone's extras."""
        self._needs[view], self._extras[view] = needs, extras
        if self._running and self._running not in self._wanted():
            self._work.drop(self)
            self._running = None
        if self._wanted():
            self._timer.start()

    def hold(self, held: bool) -> None:
        self._timer.setInterval(PAUSE_MS if held else 0)

    def resume(self) -> None:
        self.stopped = False
        self._timer.start()

    def close(self) -> None:
        self._work.drop(self)
        self._running, self.stopped = None, True

    def _wanted(self) -> list[Task]:
        needs = [task for tasks in self._needs.values() for task in tasks]
        return needs or [task for tasks in self._extras.values() for task in tasks]

    def _start_next(self) -> None:
        if not self.stopped and not self._running and (wanted := self._wanted()):
            self._running = wanted[0]
            self._work.start(self, wanted[0].run, self._end, self._end)

    def _end(self, failure: Exception | None) -> None:
        self._running, self.stopped = None, failure is not None
        self.finished.emit()
        if failure:
            self._work.explain(failure)
