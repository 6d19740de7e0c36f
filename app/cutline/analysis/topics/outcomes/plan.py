"""Planning an audit: a random sample of the cases with no outcome."""

from bisect import bisect_left
from typing import NamedTuple

import numpy as np

from cutline.analysis import cutting
from cutline.analysis.content import Table
from cutline.analysis.formats import count, percent, plural, score
from cutline.analysis.snapshot import Snapshot
from cutline.analysis.topics.outcomes.options import FEWEST_CASES, MOST_CASES, Options
from cutline.analysis.topics.outcomes.whole import is_weighted, lacks_outcomes, whole_list
from cutline.data.refusal import Refusal
from cutline.metrics.arrays import ratio
from cutline.metrics.sampling import Design, simple_design, stratified_design


class Plan(NamedTuple):
    whole: Snapshot
    """The whole list, with no what-if: an audit is of real cases."""
    design: Design

    @property
    def size(self) -> int:
        return int(self.design.drawn.sum())

    @property
    def precision_margin(self) -> float | None:
        """Half the width of the likely range that the audit will give, at worst."""
        return ratio(self.design.margin(self.whole.matrix.no_outcome), self.whole.matrix.size)

    @property
    def base_rate_margin(self) -> float:
        return self.design.margin(float(self.design.bounds[-1])) / self.whole.scored.ranking.size()

    @property
    def margin(self) -> float:
        return max(self.precision_margin or 0, self.base_rate_margin)


def can_be_audited(snapshot: Snapshot) -> bool:
    return not is_weighted(snapshot) and lacks_outcomes(snapshot)


def check_auditable(snapshot: Snapshot) -> None:
    if is_weighted(snapshot):
        raise Refusal(
            "The rows have sampling weights, which already stand for the cases with no outcome, so there is no audit.",
            option_hint="To count every row once, add --no-weight.",
        )
    if not lacks_outcomes(snapshot):
        raise Refusal("Every case with a score has an outcome, so there is nothing to audit.")


def plan_of(snapshot: Snapshot) -> Plan:
    real, options = snapshot.without_what_if or snapshot, snapshot.settings.of(Options)
    check_auditable(real)
    whole = whole_list(real)
    unknown, above = whole.scored.ranking.unknown, whole.matrix.no_outcome

    def plan(budget: int) -> Plan:
        return Plan(
            whole, stratified_design(unknown, budget, above) if options.stratified else simple_design(unknown, budget)
        )

    if (wanted := options.margin) is None:
        return plan(options.budget)
    budgets = range(FEWEST_CASES, min(int(unknown.total), MOST_CASES))
    return plan(FEWEST_CASES + bisect_left(budgets, True, key=lambda budget: plan(budget).margin <= wanted))


def plan_sentence(plan: Plan) -> str:
    audit = f"A random audit of {plural(plan.size, 'case')} would"
    if not plan.margin:
        return f"Checking the {plural(plan.size, 'case')} with no outcome would settle every figure."
    base_rate = f"the base rate to within ±{percent(plan.base_rate_margin)}"
    if not plan.whole.matrix.no_outcome:
        return f"{audit} give {base_rate}."
    if not plan.precision_margin:
        return f"{audit} settle the {cutting.name(plan.whole)}, and give {base_rate}."
    return f"{audit} give precision to within ±{percent(plan.precision_margin)} and {base_rate}."


def plan_table(plan: Plan) -> Table:
    design, ranking = plan.design, plan.whole.scored.ranking
    ends = ranking.unknown.key_at(np.column_stack([design.bounds[:-1], design.bounds[1:] - 1])) * ranking.sign
    rows = [
        (f"{score(best, 3)} to {score(worst, 3)}", count(size), count(drawn), count(size / drawn))
        for (best, worst), size, drawn in zip(ends.tolist(), design.sizes.tolist(), design.drawn.tolist(), strict=True)
    ]
    meanings = (
        "A stretch of the list, from which cases are drawn at random (a stratum).",
        "The cases in that stretch that have no outcome.",
        "How many of them the audit checks.",
        "How many cases each checked one stands for (its sampling weight).",
    )
    title = f"Audit plan: {plural(plan.size, 'case')} to check"
    return Table(title, ("Scores", "No outcome", "To check", "Each stands for"), rows, meanings)
