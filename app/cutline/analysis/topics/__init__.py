"""The questions that Cutline answers beyond the Overview: one package each, holding a `TOPIC`."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from typing import Any

from cutline.analysis.content import Finding, Section
from cutline.analysis.snapshot import Snapshot

PAGE_ORDER = "why", "compare", "calibration", "groups", "over_time", "outcomes", "classes", "choose"


@dataclass(frozen=True)
class Topic:
    key: str
    """The name of its package here, of its page in `ui.pages`, and of its options in `cli.topics`."""
    title: str
    question: str
    options: type
    """The frozen dataclass that holds its choices in `Settings.options`."""
    section: Callable[[Snapshot], Section]
    is_in_use: Callable[[Snapshot], bool]
    """Whether it has what it needs to say something, such as a column to group by."""
    add_to_summary: Callable[[Snapshot, dict[str, Any]], None]
    """Writes its figures into the JSON summary."""
    findings: Callable[[Snapshot], list[Finding]] = lambda _: []
    suits: Callable[[Snapshot], bool] = lambda _: True
    """Whether this is the kind of file that it is for. If not, it is faint in the list of pages."""


@cache
def topics() -> tuple[Topic, ...]:
    """Imported by name, since each imports `Topic` from here."""
    return tuple(import_module(f"{__name__}.{key}").TOPIC for key in PAGE_ORDER)
