"""How the cases with an outcome differ from those without, column by column."""

import math
from contextlib import suppress
from functools import partial
from typing import NamedTuple

import numpy as np

from cutline.analysis.columns import Grouping, days_of, numbers_of
from cutline.analysis.content import Table
from cutline.analysis.formats import Number, percent, score
from cutline.analysis.grouping.choices import spare_columns
from cutline.analysis.slow import if_ready, slow
from cutline.analysis.snapshot import Snapshot
from cutline.analysis.study import Study
from cutline.analysis.topics.outcomes.options import Options
from cutline.analysis.topics.outcomes.whole import with_and_without
from cutline.analysis.words import shortened
from cutline.data import Kind, Refusal
from cutline.metrics import NO_OUTCOME
from cutline.metrics.differences import Gap, category_gap, chance_gap, number_gap

QUICK_WORK = 5e7  # rows times columns squared, since reading one column passes over all; about a second
STEP = "Comparing the columns"


class Difference(NamedTuple):
    column: str
    where: str
    """The values in which the two sets of cases differ most."""
    gap: Gap


def skipped_columns(snapshot: Snapshot) -> list[str]:
    """Those that are compared only on request, since the file is large."""
    dataset = snapshot.study.dataset
    is_quick = dataset.rows * len(dataset.columns) ** 2 <= QUICK_WORK
    return [] if is_quick or snapshot.settings.of(Options).compare_columns else _other_columns(snapshot.study)


def differences_of(whole: Snapshot) -> list[Difference]:
    """Largest first. In the window, those that are ready."""
    study, score = whole.study, whole.settings.score
    if not all(with_and_without(whole)):
        return []
    columns = [*study.scores, *([] if skipped_columns(whole) else _other_columns(study))]
    found = (if_ready(partial(_difference, study, score, column)) for column in columns)
    return sorted(filter(None, found), key=lambda difference: -difference.gap.size)


def differences_table(whole: Snapshot) -> Table:
    found = differences_of(whole)
    chance = chance_gap(*with_and_without(whole)) if found else 0
    rows = [
        (
            f"{shortened(column)} {where}",
            percent(gap.first),
            percent(gap.second),
            Number(f"{gap.size * 100:.0f} points" if gap.size > chance else "may be chance", gap.size),
        )
        for column, where, gap in found
    ]
    meanings = (
        "For each column, the values in which the two kinds of case differ most.",
        "The share of the cases with an outcome that have those values.",
        "The share of the cases with no outcome that have them.",
        "The difference between the two shares, unless a random choice of cases could well give one as large.",
    )
    columns = "Values", "Of those with one", "Of those without", "Gap"
    return Table("How cases with an outcome differ, most first", columns, rows, meanings)


def _other_columns(study: Study) -> list[str]:
    dataset = study.dataset
    return [
        name for name in spare_columns(dataset) if dataset.kinds[name] is not Kind.TEXT and name != dataset.source.key
    ]


@slow(STEP, keep=20_000)
def _difference(study: Study, score_column: str, column: str) -> Difference:
    scored = ~np.isnan(study.scores[score_column])
    rows = slice(None) if scored.all() else scored
    known, weights = (study.labels != NO_OUTCOME)[rows], None if study.weights is None else study.weights[rows]
    kind = study.dataset.kinds[column]
    with suppress(Refusal):  # a column that is not all numbers, or all dates, is compared value by value
        if column in study.scores or kind is Kind.NUMBER:
            values = (
                study.scores[column] if column in study.scores else study.in_scope(numbers_of(study.dataset, column))
            )
            gap = number_gap(values[rows], known, weights)
            return Difference(column, "blank" if math.isnan(gap.value) else f"≤ {score(gap.value)}", gap)
        if kind is Kind.DATE:
            days = study.in_scope(days_of(study.dataset, column))[rows]
            gap = number_gap(np.where(np.isnat(days), np.nan, days.view(np.int64)), known, weights)
            where = "blank" if math.isnan(gap.value) else f"up to {np.datetime64(int(gap.value), 'D')}"
            return Difference(column, where, gap)
    groups = study.groups(Grouping(column))
    gap = category_gap(groups.codes[rows], known, weights)
    return Difference(column, f"= {shortened(groups.names[int(gap.value)])}", gap)
