"""Development rows and test rows, each as a study of its own."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from cutline.analysis.columns import BLANK, Grouping, days_of, groups_of
from cutline.analysis.formats import plural
from cutline.analysis.grouping.choices import FEW_VALUES, date_columns, spare_columns
from cutline.analysis.slow import slow
from cutline.analysis.snapshot import Snapshot
from cutline.analysis.study import Study
from cutline.analysis.topics.choose.options import (
    USUAL_TEST_SHARE,
    Choosing,
    ColumnSplit,
    DateSplit,
    RandomSplit,
    Split,
)
from cutline.analysis.words import shortened
from cutline.data import Dataset
from cutline.data.guessing.names import mentions
from cutline.data.refusal import Refusal
from cutline.data.wording import listed
from cutline.metrics.arrays import Flags
from cutline.metrics.splitting import held_out, held_out_counts

SPLITTING = "Splitting the rows"
SPLIT_WORDS = frozenset({"split", "partition", "holdout"})
SPLIT_NAMES = "set", "subset", "dataset", "test", "is_test", "test_set"
TEST_VALUES = ("test", "testing", "holdout", "hold-out", "hold out", "validation", "valid", "val", "yes", "true", "1")
"""Values that mark test rows, likeliest first."""


class Parts(NamedTuple):
    """The same settings on each side of a split."""

    development: Snapshot
    test: Snapshot
    split: Split
    """With nothing left to guess."""


def parts(snapshot: Snapshot) -> Parts | None:
    """None if no rows are held back. Slow."""
    if (split := snapshot.settings.of(Choosing).split) is None:
        return None
    split = completed(snapshot.study, split)
    development, test = (Snapshot(study, snapshot.settings) for study in _studies(snapshot.study, split))
    for side, part in ("development", development), ("test", test):
        if not part.scored.ranking.rows:
            raise _empty(side, split)
    return Parts(development, test, split)


def choosing_rows(snapshot: Snapshot) -> Snapshot:
    """The rows to choose a cut on. Slow."""
    return sides.development if (sides := parts(snapshot)) else snapshot


def rows_of(part: Snapshot, side: str) -> str:
    """6,000 test rows."""
    ranking = part.scored.ranking
    return plural(ranking.size(), f"{side} case") if ranking.counted else plural(ranking.rows, f"{side} row")


def split_note(snapshot: Snapshot, sides: Parts) -> str:
    note = f"{rows_of(sides.development, 'development')} to choose on, {rows_of(sides.test, 'test')} ({sides.split})"
    blank = len(snapshot.study.labels) - len(sides.development.study.labels) - len(sides.test.study.labels)
    return f"{note}, {plural(blank, 'row')} with a blank in neither." if blank > 0 else f"{note}."


def possible_splits(dataset: Dataset) -> list[Split]:
    """The likeliest first: a column that is named as a split, then dates, then chance, then other columns."""
    dates = date_columns(dataset)
    few = [
        name for name in spare_columns(dataset) if name not in dates and len(dataset.first_values(name)) <= FEW_VALUES
    ]
    named = [name for name in few if mentions(name, SPLIT_WORDS) or name.casefold() in SPLIT_NAMES]
    others = [name for name in few if name not in named]
    return [*map(ColumnSplit, named), *map(DateSplit, dates), RandomSplit(), *map(ColumnSplit, others)]


def completed(study: Study, split: Split) -> Split:
    """With what the user left open filled in. Slow."""
    if isinstance(split, RandomSplit):
        return replace(split, lists=study.scope.per)
    if isinstance(split, ColumnSplit):
        return _with_value(study.dataset, split)
    return replace(split, first=split.first or _usual_first_day(study.dataset, split.column))


@slow(SPLITTING)
def _with_value(dataset: Dataset, split: ColumnSplit) -> ColumnSplit:
    names = {name.casefold(): name for name in groups_of(dataset, Grouping(split.column)).names if name != BLANK}
    if len(names) < 2:
        raise Refusal(f"“{shortened(split.column)}” needs two or more values to tell development rows from test rows.")
    wanted = (*TEST_VALUES, [*names][-1]) if split.value is None else (split.value.strip().casefold(),)
    if (value := next((names[value] for value in wanted if value in names), None)) is None:
        raise Refusal(f"No row has {split}. The values there are: {listed([*names.values()])}.")
    return replace(split, value=value)


@slow(SPLITTING)
def _usual_first_day(dataset: Dataset, column: str) -> str:
    groups = groups_of(dataset, Grouping(column, "day"))
    if groups.days is None or len(groups.days) < 2:
        raise Refusal(f"“{shortened(column)}” needs two or more days to tell development rows from test rows.")
    through = np.cumsum(np.bincount(groups.codes)[: len(groups.days)])
    last_development_day = np.abs(through[:-1] - (1 - USUAL_TEST_SHARE) * through[-1]).argmin()
    return str(groups.days[last_development_day + 1, 0])


@slow(SPLITTING, keep=1)
def _studies(study: Study, split: Split) -> tuple[Study, Study]:
    dataset, scope = study.dataset, study.scope

    def side(name: str, dataset: Dataset, among: Flags | None = None) -> Study:
        try:
            return Study(dataset, scope, among=among)
        except Refusal:
            raise _empty(name, split) from None

    if isinstance(split, RandomSplit) and study.counted and dataset.weights is not None and not split.lists:
        counts = held_out_counts(dataset.weights, split.share, split.seed)
        rest = dataset.weights - counts
        return side("development", replace(dataset, weights=rest)), side("test", replace(dataset, weights=counts))
    development, test = _sides(dataset, split)
    return side("development", dataset, development), side("test", dataset, test)


def _sides(dataset: Dataset, split: Split) -> tuple[Flags, Flags]:
    """Rows of the whole file, so that no filter moves a row to the other side."""
    if isinstance(split, DateSplit):
        days, first = days_of(dataset, split.column), np.datetime64(split.first)
        return days < first, days >= first
    if isinstance(split, ColumnSplit):
        groups = groups_of(dataset, Grouping(split.column))
        test, blank = (np.array([name == value for name in groups.names]) for value in (split.value, BLANK))
        return (~test & ~blank)[groups.codes], test[groups.codes]
    if split.lists:
        lists = groups_of(dataset, split.lists)
        test = held_out(len(lists.names), split.share, split.seed)[lists.codes]
    else:
        test = held_out(dataset.rows, split.share, split.seed)
    return ~test, test


def _empty(side: str, split: Split) -> Refusal:
    return Refusal(f"This split ({split}) leaves no {side} row that has a score. Split the rows another way.")
