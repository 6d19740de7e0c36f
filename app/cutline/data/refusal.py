"""How Cutline says no."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any


class Refusal(Exception):
    """Input that Cutline cannot use. `str()` names the cause in words that suit the window and the terminal alike."""

    def __init__(self, cause: str, *, option_hint: str = "") -> None:
        super().__init__(cause)
        self.option_hint = option_hint
        """The way out on the command line, such as "Name it with --positive VALUE."."""


OUT_OF_MEMORY = "This computer has too little free memory for that. Close other programs and try again."


class Unreadable(Refusal):
    """A file that no setting could open: missing, empty, damaged, too large or not a table."""


MOST_ANSWERS = 12
"""How many the window shows as buttons."""


@dataclass(frozen=True)
class Answer:
    """One way to settle a `Question`: the fields to replace in the `Source` and in the `Roles`."""

    label: str
    source: Mapping[str, Any] = field(default_factory=dict)
    roles: Mapping[str, Any] = field(default_factory=dict)


class Question(Refusal):
    """Ambiguous input: the window asks, and the command line refuses."""

    def __init__(self, cause: str, *, option_hint: str = "", about: str = "", answers: Sequence[Answer] = ()) -> None:
        super().__init__(cause, option_hint=option_hint)
        self.about = about
        """The field of `Source` or `Roles` that is in doubt."""
        self.answers = tuple(answers)
