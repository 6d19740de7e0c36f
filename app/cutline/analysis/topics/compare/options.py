"""The Compare page's choices."""

from dataclasses import dataclass

from cutline.analysis.snapshot import Snapshot


@dataclass(frozen=True)
class Comparing:
    rival: str | None = None
    """The score that the present one is held against."""


def rival_of(snapshot: Snapshot) -> str:
    """The chosen one; else the strongest of the others, by a measure that no drag changes."""
    others = {name: scored for name, scored in snapshot.study.scored.items() if name != snapshot.settings.score}
    chosen = snapshot.settings.of(Comparing).rival
    if chosen is not None and chosen in others:
        return chosen
    return max(others, key=lambda name: others[name].areas.average_precision() or 0)
