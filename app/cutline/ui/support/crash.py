"""What happens when an error reaches the top: a log entry and a calm dialog."""

import inspect
import sys
import threading
from types import TracebackType

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QApplication, QMessageBox
from shiboken6 import isValid

from cutline.ui.support import error_log


class ErrorDialog(QMessageBox):
    def __init__(self, entry: str, *, saved: bool, fatal: bool = False) -> None:
        super().__init__(QApplication.activeModalWidget() or QApplication.activeWindow())
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setModal(False)  # an error that recurs must not lock the user out of the window
        self.setWindowTitle("Cutline")
        self.setIcon(QMessageBox.Icon.Information)
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setStandardButtons(QMessageBox.StandardButton.Close)
        outcome = "it has to close" if fatal else "the last step did not finish"
        advice = "" if fatal else "You can carry on. If anything looks wrong, close Cutline and open it again.\n\n"
        where = f"are saved in {error_log.log_path()}" if saved else "could not be saved, but you can copy them here"
        self.setText(f"Something went wrong in Cutline, and {outcome}. Your data file is unchanged.")
        self.setInformativeText(
            f"{advice}If it happens again, pass the details to whoever gave you Cutline. "
            f"They hold none of your data, and {where}"
        )
        self.setDetailedText(entry)


_latest_dialog: ErrorDialog | None = None


def install() -> None:
    """Call once the QApplication exists."""
    sys.excepthook = _report
    threading.excepthook = _report_from_thread


def _report_from_thread(raised: threading.ExceptHookArgs) -> None:
    _report(raised.exc_type, raised.exc_value or raised.exc_type(), raised.exc_traceback)


def _report(kind: type[BaseException], error: BaseException, traceback: TracebackType | None) -> None:
    sys.__excepthook__(kind, error, traceback)
    if not isinstance(error, Exception):
        return
    entry = error_log.describe(error)
    saved = error_log.record(entry)
    no_caller_left = len(inspect.stack(0)) == 1
    if no_caller_left:
        ErrorDialog(entry, saved=saved, fatal=True).exec()
    elif application := QApplication.instance():
        # Later and on the GUI thread, since the error may have come from a worker or from the middle of painting.
        QTimer.singleShot(0, application, lambda: _show_once(entry, saved))


def _show_once(entry: str, saved: bool) -> None:
    global _latest_dialog  # also keeps alive a dialog that has no window for a parent
    if not (_latest_dialog and isValid(_latest_dialog) and _latest_dialog.isVisible()):
        _latest_dialog = ErrorDialog(entry, saved=saved)
        _latest_dialog.show()
