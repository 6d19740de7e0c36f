"""The sheet on which an audit is filled in."""

from dataclasses import replace

import numpy as np

from cutline.analysis import cutting
from cutline.analysis.formats import count
from cutline.analysis.snapshot import Snapshot
from cutline.analysis.topics.outcomes.drawing import CODE_COLUMN, WEIGHT_COLUMN, draw, outcome_heading
from cutline.analysis.topics.outcomes.options import Options
from cutline.analysis.topics.outcomes.plan import plan_of
from cutline.report.writing import Sheet, file_sheet


def audit_sheet(snapshot: Snapshot) -> Sheet:
    """Slow."""
    dataset, options, plan = snapshot.study.dataset, snapshot.settings.of(Options), plan_of(snapshot)
    (codes, weights), heading = draw(plan, options.seed), outcome_heading(dataset)
    rows, blanks = np.array([code.row for code in codes]), np.full(len(codes), np.nan)
    added = {CODE_COLUMN: np.array(list(map(str, codes))), WEIGHT_COLUMN: weights, heading: blanks}
    among = " and ".join(map(str, snapshot.study.scope.filters))
    design = f"stratified for the cut “{cutting.name(plan.whole)}”" if options.stratified else "simple"
    about = (
        f"{count(plan.size)} cases drawn at random from the {count(plan.design.bounds[-1])} with no outcome in "
        f"{dataset.source.name}{f' where {among}' if among else ''}.",
        f"Score: {snapshot.settings.score}. Sample: {design}. Seed: {options.seed}.",
        f"Find out what really happened in each case, and write it in the column “{heading}”.",
        "Work from the top down. The rows are shuffled, so an audit that stops early is still a random sample.",
        f"Leave {CODE_COLUMN} as it is. {WEIGHT_COLUMN} says how many cases the row stands for.",
        "Then open the same file in Cutline, go to Outcomes and choose “Read audit”.",
    )
    return replace(file_sheet("Audit", dataset, rows, added, without=(dataset.roles.outcome or "",)), about=about)
