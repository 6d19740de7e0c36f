"""What an audit says of the whole list, beside what the cases with an outcome say."""

import math
from pathlib import Path
from typing import NamedTuple

import numpy as np

from cutline.analysis import cutting
from cutline.analysis.content import Table
from cutline.analysis.formats import PENDING, count, measure, percent, plural, span
from cutline.analysis.listing import listing_of
from cutline.analysis.slow import if_ready, report_progress, slow
from cutline.analysis.snapshot import Snapshot
from cutline.analysis.study import Study
from cutline.analysis.topics.outcomes.options import Options
from cutline.analysis.topics.outcomes.plan import check_auditable
from cutline.analysis.topics.outcomes.returned import returned_audit
from cutline.analysis.topics.outcomes.whole import whole_list
from cutline.analysis.uncertainty import likely
from cutline.data import Refusal
from cutline.metrics import NO_OUTCOME, Cut
from cutline.metrics.audit import AtCut, Audit, Checked, Estimate, moves_with_outcomes

STEP = "Estimating the whole list"


class Audited(NamedTuple):
    audit: Audit
    filled: int
    drawn: int


class Estimates(NamedTuple):
    audited: Audited
    at_cut: AtCut | None
    """None in the window while it is being worked out."""
    base_rate: Estimate


def audited(snapshot: Snapshot) -> Audited | None:
    """Slow. None unless an audit has come back."""
    options = snapshot.settings.of(Options)
    if options.audit is None:
        return None
    check_auditable(snapshot)
    return _audited(whole_list(snapshot).study, snapshot.settings.score, options.audit, options.audit_version)


def estimates_of(snapshot: Snapshot) -> Estimates | None:
    result, cut, weight = audited(snapshot), snapshot.settings.cut, snapshot.weight
    if result is None:
        return None
    audit = result.audit
    at_cut = (
        if_ready(lambda: _at_moving_cut(audit, cut, weight))
        if moves_with_outcomes(cut, weight)
        else audit.at_cut(cut, weight)
    )
    return Estimates(result, at_cut, audit.base_rate(weight))


def audit_answer(snapshot: Snapshot, estimates: Estimates) -> str:
    at_cut, name = estimates.at_cut, cutting.name(whole_list(snapshot))
    if at_cut is None:
        return f"Working out what the audit says of this cut ({name}){PENDING}"
    (value, interval), did = at_cut.precision, snapshot.words.did()
    if interval is None:
        return f"No case is above your cut ({name})."
    if value is None:
        return f"Too few audited cases are above the cut ({name}): anything from {span(interval)} {did}."
    is_exact, known = math.isclose(*interval), snapshot.matrix.precision
    share = percent(value) if is_exact else f"{percent(value)}, {likely(interval)}"
    found = f"{'' if is_exact else 'about '}{count(value * at_cut.size)} of the {count(at_cut.size)} above the cut"
    beside = "" if known is None else f" Known outcomes alone say {percent(known)}."
    return f"By the audit, {found} {did} ({share}).{beside}"


def audit_notes(snapshot: Snapshot, estimates: Estimates) -> list[str]:
    (audit, filled, drawn), at_cut = estimates.audited, estimates.at_cut
    above = f", {count(at_cut.above.checked)} of them above the cut" if at_cut else ""
    notes = [f"The estimates join the known outcomes with {plural(len(audit.checked.labels), 'audited case')}{above}."]
    if filled < drawn:
        notes.append(
            f"Only {count(filled)} of the {count(drawn)} drawn were filled in, so the estimates hold only if the "
            "rest were skipped for reasons unrelated to their outcome."
        )
    return notes


def estimates_table(snapshot: Snapshot, estimates: Estimates) -> Table:
    matrix, at_cut = snapshot.matrix, estimates.at_cut
    figures = (
        ("Precision (share right)", percent, matrix.precision, at_cut and at_cut.precision),
        ("Recall (share found)", percent, matrix.recall, at_cut and at_cut.recall),
        ("Base rate", percent, snapshot.base_rate, estimates.base_rate),
        ("ROC AUC", measure, snapshot.scored.areas.roc_auc, estimates.audited.audit.roc_auc),
    )
    rows = [
        (name, write(known), *((write(whole.value), span(whole.interval, write)) if whole else (PENDING, "")))
        for name, write, known, whole in figures
    ]
    meanings = (
        "Precision and recall are at the cut.",
        "From only the cases that had an outcome, as on the other pages.",
        "What the audit says of all cases. A dash means that too few audited cases bear on it.",
        "Where the figure would fall, 19 times in 20, if every missing outcome were looked up.",
    )
    return Table("What the audit shows", ("Figure", "Known outcomes", "Whole list", "Likely range"), rows, meanings)


@slow(STEP, keep=2)
def _audited(study: Study, score: str, path: Path, version: int) -> Audited:
    returned = returned_audit(study.dataset, path, version, study.scope.filters)
    order, scored = listing_of(study, score).order, study.scored[score]
    report_progress(STEP, 0.3)
    strata = np.where(study.labels == NO_OUTCOME, study.in_scope(returned.strata), -1)[order]
    position_of = np.full(study.dataset.rows, -1, dtype=order.dtype)
    position_of[study.file_rows(order)] = np.arange(len(order), dtype=order.dtype)
    positions = position_of[returned.rows]
    counting = (positions >= 0) & (strata[positions] >= 0)
    if not counting.any():
        raise Refusal(f"None of the cases checked in {path.name} is among these rows.")
    report_progress(STEP, 0.6)
    checked = Checked(positions[counting], returned.labels[counting])
    counts = None if study.weights is None else study.weights[order]
    audit = Audit(scored.ranking, study.scores[score][order], strata, checked, counts, scored.lists)
    return Audited(audit, len(returned.rows), returned.drawn)


@slow(STEP)
def _at_moving_cut(audit: Audit, cut: Cut, negative_weight: float) -> AtCut:
    return audit.at_cut(cut, negative_weight)
