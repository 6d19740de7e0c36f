"""How Cutline says no."""


class Refusal(Exception):
    """Input that Cutline cannot use. `str()` names the cause in words that suit the window and the terminal alike."""

    def __init__(self, cause: str, *, option_hint: str = "") -> None:
        super().__init__(cause)
        self.option_hint = option_hint
        """The way out on the command line, such as "Name it with --positive VALUE."."""


class Question(Refusal):
    """Ambiguous input: the window asks, and the command line refuses."""
