"""Draws any `Chart`, with hover, zoom and a cut that can be dragged."""

import PySide6  # noqa: F401  (pyqtgraph binds to whichever Qt is imported first)
