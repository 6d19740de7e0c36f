"""The window: the only package that uses PySide6 and pyqtgraph."""
