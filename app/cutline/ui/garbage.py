"""Garbage collection. Left to itself, it can run on a worker and destroy a Qt object there."""

import gc
from threading import Event

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication

INTERVAL_MS = 300

much_to_collect = Event()
"""Set when a file or a ranking is let go: few objects, by the collector's count, but most of the memory."""


def collect_on_this_thread(application: QApplication) -> None:
    gc.disable()
    timer = QTimer(application, interval=INTERVAL_MS)
    timer.timeout.connect(_collect)
    timer.start()


def _collect() -> None:
    if QApplication.mouseButtons().value:  # never in a drag
        return
    counts = zip(gc.get_count(), gc.get_threshold(), strict=True)
    due = [generation for generation, (count, limit) in enumerate(counts) if count > limit]
    if much_to_collect.is_set():
        much_to_collect.clear()
        gc.collect()
    elif due:
        gc.collect(max(due))
