"""What the user has chosen on this page."""

import re
from dataclasses import dataclass, field
from datetime import date
from typing import Literal

from cutline.analysis.columns import Grouping
from cutline.analysis.formats import percent
from cutline.analysis.settings import THIS_FILE_ONLY
from cutline.analysis.words import shortened
from cutline.metrics import Cut
from cutline.metrics.goals import Costs

Goal = Literal["value", "reviews", "precision", "recall", "false_positive_rate", "f1", "youden"]
Method = Literal["logistic", "isotonic"]

USUAL_TEST_SHARE = 0.3


@dataclass(frozen=True)
class Needs:
    """The limit of each goal that has one."""

    reviews: float = 100
    precision: float = 0.5
    recall: float = 0.8
    false_positive_rate: float = 0.05

    def __post_init__(self) -> None:
        if not 0 <= self.reviews <= 1e15:
            raise ValueError("the number of reviews must be 0 or more")
        if not all(0 <= share <= 1 for share in (self.precision, self.recall, self.false_positive_rate)):
            raise ValueError("a rate must be from 0% to 100%")


@dataclass(frozen=True)
class RandomSplit:
    share: float = USUAL_TEST_SHARE
    seed: int = 1
    lists: Grouping | None = None
    """The lists that are kept whole. It is filled in from the cut's own lists."""

    def __post_init__(self) -> None:
        if not 0 < self.share < 1:
            raise ValueError("the share of test rows must be above 0% and below 100%")
        if self.seed < 0:
            raise ValueError("a seed must be a whole number, 0 or more")

    def __str__(self) -> str:
        return f"a random {percent(self.share)}, seed {self.seed}{', lists kept whole' if self.lists else ''}"


@dataclass(frozen=True)
class ColumnSplit:
    column: str
    value: str | None = None
    """Marks the test rows. None leaves it to be guessed."""

    def __str__(self) -> str:
        return f"{shortened(self.column)} = {shortened(self.value or '')}"


@dataclass(frozen=True)
class DateSplit:
    column: str
    first: str | None = None
    """The first day of the test rows, as YYYY-MM-DD. None takes the usual share from the end."""

    def __post_init__(self) -> None:
        if self.first is not None:
            if not re.fullmatch(r"\d{4}-\d\d-\d\d", self.first):
                raise ValueError("a day must be written as year-month-day, such as 2026-03-31")
            date.fromisoformat(self.first)

    def __str__(self) -> str:
        return f"{shortened(self.column)} from {self.first}"


Split = RandomSplit | ColumnSplit | DateSplit


@dataclass(frozen=True)
class Rule:
    """All that decides which cases are flagged."""

    score: str
    lower_is_better: bool
    cut: Cut
    per: Grouping | None = None
    """None for a threshold, which is the same in every list."""


@dataclass(frozen=True)
class Trial:
    """A rule, and the test rows that it is to be judged on."""

    rule: Rule
    split: Split


@dataclass(frozen=True)
class Choosing:
    goal: Goal = "value"
    costs: Costs | None = None
    """None until the user has named any: the page then works with example amounts."""
    needs: Needs = field(default_factory=Needs)
    split: Split | None = None
    locked: Trial | None = field(default=None, metadata=THIS_FILE_ONLY)
    recalibration: Method | None = None

    @property
    def amounts(self) -> Costs:
        return self.costs or Costs()

    @property
    def is_priced(self) -> bool:
        """Whether values are worth showing."""
        return self.costs is not None or self.goal == "value"

    @property
    def states_a_goal(self) -> bool:
        return self.goal != "value" or self.costs is not None
