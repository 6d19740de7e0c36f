"""The result at the cut, in the user's own words."""

from contextlib import suppress

import numpy as np

from cutline.analysis import cutting
from cutline.analysis.formats import agreeing, count, percent, roughly, span
from cutline.analysis.slow import if_ready
from cutline.analysis.snapshot import Snapshot
from cutline.analysis.topics.groups.spread import spread_note
from cutline.analysis.topics.outcomes.estimates import audit_answer, estimates_of
from cutline.analysis.uncertainty import likely
from cutline.analysis.what_if import volume_note
from cutline.data import Refusal
from cutline.metrics import Threshold, Top
from cutline.metrics.arrays import ratios
from cutline.metrics.intervals import Interval


def headline(snapshot: Snapshot, interval: Interval | None = None) -> str:
    """7 of your top 50 passed (14%, likely 7.0% to 26%). Picking 50 at random finds 0.5."""
    matrix, cut = snapshot.matrix, snapshot.settings.cut
    if not matrix.size:
        return f"No case is above your cut ({cutting.name(snapshot)})."
    if isinstance(cut, Threshold):
        picked = f"the {count(matrix.size)} with a {cutting.name(snapshot)}"
    elif isinstance(cut, Top) and not snapshot.study.scope.per:
        picked = f"your {cutting.name(snapshot)}"
    else:
        picked = f"the {count(matrix.size)} in your {cutting.name(snapshot)}"
    if matrix.precision is None:
        return f"None of {picked} has an outcome."
    known = count(matrix.tp + matrix.fp)
    detail = f" of the {known} with an outcome" if matrix.no_outcome else f", {likely(interval)}" if interval else ""
    return (
        f"{'What-if: ' if snapshot.without_what_if else ''}"
        f"{'About ' if matrix.luck_decides_hits else ''}{count(matrix.tp)} of {picked} {snapshot.words.did(matrix.tp)} "
        f"({percent(matrix.precision)}{detail}). "
        f"Picking {known} at random finds {roughly(_found_at_random(snapshot))}."
    )


def _found_at_random(snapshot: Snapshot) -> float:
    """Among as many cases with an outcome, list by list."""
    flagged, whole, weight = snapshot.place.flagged, snapshot.place.whole, snapshot.weight
    return float(np.nansum(flagged.known(weight) * ratios(whole.positives, whole.known(weight))))


def _by_the_audit(snapshot: Snapshot) -> str:
    with suppress(Refusal):  # the Outcomes page says what is wrong with the audit
        if estimates := if_ready(lambda: estimates_of(snapshot)):
            return audit_answer(snapshot, estimates)
    return ""


def notes(snapshot: Snapshot) -> tuple[str, ...]:
    """What the headline leaves uncertain."""
    matrix, said = snapshot.matrix, [volume_note(snapshot)]
    if count(matrix.worst.tp) != count(matrix.best.tp):
        said.append(
            f"The cut falls among equal scores: depending on which are taken, {count(matrix.worst.tp)} to "
            f"{count(matrix.best.tp)} {snapshot.words.did()} ({span(matrix.precision_tie_range)})."
        )
    elif matrix.splits_tie and (ends := matrix.precision_tie_range) and percent(ends[0]) != percent(ends[1]):
        said.append(f"The cut falls among equal scores: depending on which are taken, the share is {span(ends)}.")
    if matrix.no_outcome and (audited := _by_the_audit(snapshot)):
        said.append(audited)
    elif matrix.no_outcome:
        said.append(
            f"{count(matrix.no_outcome)} above the cut {agreeing(matrix.no_outcome, 'has', 'have')} no outcome, "
            f"so the share could end up at {span(matrix.precision_bounds)}."
        )
    return tuple(filter(None, [*said, spread_note(snapshot)]))
