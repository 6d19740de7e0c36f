"""How long work reports on itself and is stopped."""

from collections.abc import Callable

Progress = Callable[[str, float], None]
"""Called often with the current step and the share done, 0 to 1. It raises `Cancelled` to stop the work."""


class Cancelled(Exception):
    """The result is no longer wanted."""


def unwatched(step: str, share: float) -> None:
    """The `Progress` of work that nobody watches."""
