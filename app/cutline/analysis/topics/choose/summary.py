"""This topic's part of the JSON summary."""

import json
import math
from dataclasses import asdict
from typing import Any

from cutline.analysis.figures_json import CUT_KEYS, figures_with_intervals
from cutline.analysis.snapshot import Snapshot
from cutline.analysis.topics.choose import recalibration, record
from cutline.analysis.topics.choose.goals import GOALS, NEEDS, Aim, value_of, youden_of
from cutline.analysis.topics.choose.options import Choosing
from cutline.analysis.topics.choose.search import best, is_per_list
from cutline.analysis.topics.choose.splits import Parts, choosing_rows, parts
from cutline.metrics import Cut, Threshold, Top, TopShare
from cutline.metrics.benefit import net_benefit

CUT_NAMES = {Top: "top", TopShare: "top_share", Threshold: "threshold"}


def add_net_benefit(snapshot: Snapshot, summary: dict[str, Any]) -> None:
    chances = {name: _chance_at_cut(snapshot.but(score=name)) for name in snapshot.study.scored}
    for holder in summary, *summary.get("groups", {}).values():
        for entry in holder["scores"]:
            cut = entry["cut"]
            cases = cut["tp"] + cut["fp"] + cut["fn"] + cut["tn"]
            benefit = float(net_benefit(cut["tp"], cut["fp"], cases, chances[entry["name"]]))
            cut["net_benefit"] = None if math.isnan(benefit) else benefit


def choice_figures(snapshot: Snapshot) -> dict[str, Any]:
    options, rows, sides = snapshot.settings.of(Choosing), choosing_rows(snapshot), parts(snapshot)
    return {
        "score": snapshot.settings.score,
        "goal": options.goal,
        "costs": asdict(options.amounts) if options.is_priced else None,
        "chosen_on": "development" if sides else "all",
        "candidates": {goal: _candidate(rows, Aim.of(options, goal)) for goal in GOALS},
        "cuts_tried_on_any_test_rows": len(snapshot.settings.of(record.Record).tried),
        "split": sides and _split_figures(sides),
        "recalibration": sides and _recalibration_figures(sides),
    }


def _chance_at_cut(snapshot: Snapshot) -> float:
    """The threshold, or the lowest score flagged, as a probability; NaN if there is no one such thing."""
    reliability, cut = snapshot.scored.reliability, snapshot.settings.cut
    if not reliability.are_probabilities or is_per_list(snapshot):
        return math.nan
    return (cut.value if isinstance(cut, Threshold) else -float(snapshot.place.key)) / reliability.certain


def _candidate(rows: Snapshot, aim: Aim) -> dict[str, Any] | None:
    options = rows.settings.of(Choosing)
    if (aim.goal == "value" and not options.is_priced) or (found := best(rows, aim)) is None:
        return None
    matrix = found.matrix
    return {
        "limit": aim.limit if aim.goal in NEEDS else None,
        "cut": _cut(found.cut),
        **{key: getattr(matrix, key) for key in CUT_KEYS},
        "youden": youden_of(matrix),
        "value": value_of(matrix, options.amounts) if options.is_priced else None,
    }


def _split_figures(sides: Parts) -> dict[str, Any]:
    locked = record.locked(sides)
    cut = (locked or record.next_trial(sides)).rule.cut
    return {
        "by": asdict(sides.split),
        "development_rows": sides.development.scored.ranking.rows,
        "test_rows": sides.test.scored.ranking.rows,
        "cut": _cut(cut),
        "locked": locked is not None,
        "cuts_tried": record.times_tried(sides)[0],
        "development": figures_with_intervals(sides.development.but(cut=cut)),
        "test": figures_with_intervals(sides.test.but(cut=cut)) if record.revealed(sides) else None,
    }


def _recalibration_figures(sides: Parts) -> dict[str, Any] | None:
    rows = sides.development
    if (method := rows.settings.of(Choosing).recalibration) is None:
        return None
    line, both = recalibration.fitted(rows.scored, method, rows.weight).line, recalibration.before_and_after(sides)
    return {
        "method": method,
        "intercept": line and line.intercept,
        "slope": line and line.slope,
        "before": both and both[0].figures._asdict(),
        "after": both and both[1].figures._asdict(),
    }


def _cut(cut: Cut) -> dict[str, float | str]:
    """JSON has no infinity, so that is written as text, as in a saved analysis."""
    return {CUT_NAMES[type(cut)]: cut.value if math.isfinite(cut.value) else json.dumps(cut.value)}
