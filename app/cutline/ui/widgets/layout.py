"""Rows and columns of widgets."""

from PySide6.QtWidgets import QBoxLayout, QHBoxLayout, QLayout, QVBoxLayout, QWidget

from cutline.ui.widgets.card import GAP

Item = QWidget | QLayout | tuple[QWidget | QLayout, int] | None
"""A widget or layout; one with its share of the spare room; or None for empty spare room."""


def row(*items: Item, parent: QWidget | None = None, gap: int = GAP) -> QBoxLayout:
    return _filled(QHBoxLayout(parent) if parent else QHBoxLayout(), items, gap)


def column(*items: Item, parent: QWidget | None = None, gap: int = GAP) -> QBoxLayout:
    return _filled(QVBoxLayout(parent) if parent else QVBoxLayout(), items, gap)


def _filled(layout: QBoxLayout, items: tuple[Item, ...], gap: int) -> QBoxLayout:
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setSpacing(gap)
    for item in items:
        content, stretch = item if isinstance(item, tuple) else (item, 0)
        if content is None:
            layout.addStretch(1)
        elif isinstance(content, QLayout):
            layout.addLayout(content, stretch)
        else:
            layout.addWidget(content, stretch)
    return layout
