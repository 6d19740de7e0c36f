"""How messages show the user's own text."""

from collections.abc import Sequence

LONGEST_SHOWN = 60


def shortened(text: str, longest: int = LONGEST_SHOWN) -> str:
    """On one line, and at most `longest` characters."""
    text = " ".join(text.split(maxsplit=longest))
    return text if len(text) <= longest else text[: longest - 1] + "…"


def quoted(text: str) -> str:
    return f"“{shortened(text)}”"


def listed(texts: Sequence[str], last_joint: str = "and", most: int = 8) -> str:
    """Such as “a”, “b” and “c”, or “a”, “b” and 5 more."""
    shown = [quoted(text) for text in texts[:most]]
    if len(texts) > most:
        shown.append(f"{len(texts) - most:,} more")
    return f" {last_joint} ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
