"""Outcomes that were never recorded: what they leave open, and how a random audit settles it."""

from typing import Any

import numpy as np

from cutline.analysis.snapshot import Snapshot
from cutline.analysis.topics import Topic
from cutline.analysis.topics.outcomes.charts import slices
from cutline.analysis.topics.outcomes.differences import differences_of, skipped_columns
from cutline.analysis.topics.outcomes.estimates import estimates_of
from cutline.analysis.topics.outcomes.options import Options
from cutline.analysis.topics.outcomes.plan import plan_of
from cutline.analysis.topics.outcomes.section import findings, section
from cutline.analysis.topics.outcomes.whole import is_weighted, lacks_outcomes, whole_list, with_and_without


def is_in_use(snapshot: Snapshot) -> bool:
    has_rows = snapshot.scored.ranking.unknown.rows or len(snapshot.study.left_out)
    return bool(has_rows or snapshot.settings.of(Options).audit)


def add_to_summary(snapshot: Snapshot, summary: dict[str, Any]) -> None:
    audit = _audit(snapshot)
    if not lacks_outcomes(snapshot):
        return
    whole, (known, unknown) = whole_list(snapshot), with_and_without(snapshot)
    reached = slices(whole.scored)
    summary["outcomes"] = {
        "score": snapshot.settings.score,
        "with_outcome": known,
        "no_outcome": unknown,
        "left_out": whole is not snapshot,
        "share_with_outcome": (np.diff(reached.known()) / np.diff(reached.size())).tolist(),
        "precision_bounds": None if is_weighted(snapshot) else whole.matrix.precision_bounds,
        "differences": [
            {"column": column, "where": where, "with_outcome": gap.first, "no_outcome": gap.second, "gap": gap.size}
            for column, where, gap in differences_of(whole)
        ],
        "columns_not_compared": skipped_columns(snapshot),
        "plan": None if is_weighted(snapshot) else _plan(snapshot),
        "audit": audit,
    }


def _plan(snapshot: Snapshot) -> dict[str, Any]:
    plan = plan_of(snapshot)
    strata = zip(plan.design.sizes.tolist(), plan.design.drawn.tolist(), strict=True)
    return {
        "size": plan.size,
        "precision_margin": plan.precision_margin,
        "base_rate_margin": plan.base_rate_margin,
        "strata": [{"cases": cases, "drawn": drawn} for cases, drawn in strata],
    }


def _audit(snapshot: Snapshot) -> dict[str, Any] | None:
    estimates = estimates_of(snapshot)
    if not estimates or not estimates.at_cut:
        return None
    (audit, filled, drawn), at_cut = estimates.audited, estimates.at_cut
    result: dict[str, Any] = {"drawn": drawn, "filled": filled, "checked_above_cut": at_cut.above.checked}
    figures = at_cut.precision, at_cut.recall, estimates.base_rate, audit.roc_auc
    for key, (value, interval) in zip(("precision", "recall", "base_rate", "roc_auc"), figures, strict=True):
        result |= {key: value, f"{key}_interval": interval}
    return result


TOPIC = Topic(
    "outcomes",
    "Outcomes",
    "What about the cases with no outcome?",
    Options,
    section,
    is_in_use,
    add_to_summary,
    findings,
    suits=is_in_use,
)
