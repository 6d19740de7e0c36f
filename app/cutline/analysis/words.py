"""The user's own words for the two outcomes, fitted into sentences."""

from collections.abc import Sequence
from dataclasses import dataclass

from cutline.analysis import formats

YES = {"1", "1.0", "yes", "y", "true", "t"}
# Column names that can end a sentence as they are: "7 of your top 50 passed".
DEEDS = {
    *("passed", "failed", "succeeded", "churned", "converted", "defaulted", "clicked", "responded", "replied"),
    *("survived", "died", "won", "bought", "purchased", "paid", "returned", "subscribed", "renewed", "left"),
}
# And those that need a verb before them: "7 of your top 50 were hired".
STATES = {
    "hired",
    "approved",
    "accepted",
    "rejected",
    "confirmed",
    "admitted",
    "selected",
    "fraud",
    "fraudulent",
    "spam",
}
LONGEST_NAME = 28


def shortened(text: str, longest: int = LONGEST_NAME) -> str:
    """A name of the user's, on one line and short enough for a sentence."""
    text = " ".join(text.split())
    return text if len(text) <= longest else text[: longest - 1] + "…"


def listed(names: Sequence[str], most: int = 12) -> str:
    more = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(map(shortened, names[:most])) + more


@dataclass(frozen=True)
class Words:
    outcome: str
    positive_value: str
    negative_value: str

    @property
    def positive(self) -> str:
        """The name of the class: passed = yes."""
        return f"{shortened(self.outcome)} = {shortened(self.positive_value)}"

    @property
    def negative(self) -> str:
        return f"{shortened(self.outcome)} = {shortened(self.negative_value)}"

    @property
    def positives(self) -> str:
        """A plural noun for the class: cases that passed."""
        return f"cases that {self.did()}"

    @property
    def negatives(self) -> str:
        return f"cases that {self.did_not()}"

    def did(self, cases: float = 2) -> str:
        """What so many positive cases did: passed, were hired, had status = closed."""
        name = self._name
        return name if name in DEEDS else f"{_were(cases)} {name}" if name in STATES else f"had {self.positive}"

    def did_not(self, cases: float = 2) -> str:
        return f"{_were(cases)} not {self._name}" if self._name in STATES else f"had {self.negative}"

    @property
    def _name(self) -> str:
        """The word that names the event: the column of a yes-or-no outcome, else the positive value."""
        name = self.outcome if self.positive_value.casefold() in YES else self.positive_value
        return name.casefold().strip().removeprefix("is_").removeprefix("has_")


def _were(cases: float) -> str:
    return "was" if formats.count(cases) == "1" else "were"
