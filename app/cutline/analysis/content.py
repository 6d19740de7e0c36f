"""What a page says, as plain values, so that the window, the summary and the report say the same. All text is plain."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from cutline.analysis.charts import Chart


class Figure(NamedTuple):
    """A headline number."""

    label: str
    value: str
    meaning: str
    """What it means, with this file's numbers; or why it is undefined."""
    detail: str = ""
    """A few words beside it, such as its interval."""


@dataclass(frozen=True, eq=False)
class Table:
    title: str
    columns: tuple[str, ...]
    rows: Sequence[Sequence[str]]
    """Numbers are written by `formats`. A long table can be any sequence that writes a row when asked for it."""
    meanings: tuple[str, ...] = ()
    """What each column means."""
    individual: bool = False
    """Whether it lists single rows of the file, which a report leaves out unless asked."""


@dataclass(frozen=True, eq=False)
class Section:
    """The answer to one question, and its evidence."""

    answer: str
    notes: tuple[str, ...] = ()
    figures: tuple[Figure, ...] = ()
    charts: tuple[Chart, ...] = ()
    tables: tuple[Table, ...] = ()


class Finding(NamedTuple):
    """Something in this file that the reader should know."""

    code: str
    text: str
    page: str
    """The key of the topic that shows it."""
