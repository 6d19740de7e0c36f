"""The choices on the Outcomes page."""

from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Self

from cutline.analysis.settings import THIS_FILE_ONLY
from cutline.data import Refusal

FEWEST_CASES, MOST_CASES = 10, 50_000
NARROWEST_MARGIN, WIDEST_MARGIN = 0.001, 0.5


@dataclass(frozen=True)
class Options:
    budget: int = 200
    """How many cases an audit may check."""
    margin: float | None = None
    """If given, the audit is as large as this margin needs, whatever the budget."""
    stratified: bool = True
    seed: int = 1
    audit: Path | None = field(default=None, metadata=THIS_FILE_ONLY)
    """An audit that came back with outcomes."""
    audit_version: int = field(default=0, metadata=THIS_FILE_ONLY)
    """When that file was last changed, so that choosing it again after more work reads it anew."""
    compare_columns: bool = False
    """Whether to compare every column even where that takes long."""

    def __post_init__(self) -> None:
        if not FEWEST_CASES <= self.budget <= MOST_CASES:
            raise ValueError(f"An audit takes from {FEWEST_CASES} to {MOST_CASES:,} cases.")
        if self.margin is not None and not NARROWEST_MARGIN <= self.margin <= WIDEST_MARGIN:
            raise ValueError(f"A margin must be from {NARROWEST_MARGIN:.1%} to {WIDEST_MARGIN:.0%}.")
        if self.seed < 0:
            raise ValueError("A seed must be 0 or more.")

    def but(self, **changes: Any) -> Self:
        """With changes that the user typed."""
        try:
            return replace(self, **changes)
        except ValueError as error:
            raise Refusal(str(error)) from None
