"""Qt with no display, for commands that draw."""

import os
import sys

from PySide6.QtCore import QLoggingCategory
from PySide6.QtGui import QFont
from PySide6.QtWidgets import QApplication

from cutline.ui.application import create_application


def create_headless_application() -> QApplication:
    os.environ["QT_QPA_PLATFORM"] = "offscreen"
    QLoggingCategory.setFilterRules("default.warning=false")  # it remarks on every window that it cannot size
    if sys.platform == "win32":  # where the offscreen platform finds no fonts by itself
        os.environ["QT_QPA_FONTDIR"] = os.path.expandvars(r"%SystemRoot%\Fonts")
        QFont.insertSubstitutions("Sans Serif", ["Segoe UI", "Arial"])
    return create_application()
