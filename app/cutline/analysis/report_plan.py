"""What the user adds to a report."""

from dataclasses import dataclass

from cutline.analysis.settings import Lasting


@dataclass(frozen=True)
class ReportPlan(Lasting):
    title: str = ""
    notes: str = ""
    pages: tuple[str, ...] | None = None
    """The keys of the topics that follow page one. None until the user has chosen."""
    with_rows: bool = False
    """Whether the report may name individual rows."""
    detailed: bool = False
    """Whether each page has all its figures, charts and tables, and not just the main ones."""
