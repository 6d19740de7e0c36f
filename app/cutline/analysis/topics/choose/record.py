"""The honest record: which cuts were optimised on which rows, and which were tried on the test rows."""

import math
from dataclasses import dataclass, field, replace

import numpy as np

from cutline.analysis import cutting
from cutline.analysis.columns import Filter
from cutline.analysis.settings import Lasting, Settings
from cutline.analysis.slow import slow
from cutline.analysis.snapshot import Snapshot
from cutline.analysis.topics.choose.goals import Aim
from cutline.analysis.topics.choose.options import THIS_FILE_ONLY, Choosing, RandomSplit, Rule, Split, Trial
from cutline.analysis.topics.choose.search import best, is_per_list
from cutline.analysis.topics.choose.splits import Parts, choosing_rows, parts
from cutline.data import Dataset
from cutline.metrics import Cut, Threshold, Top, TopShare


@dataclass(frozen=True)
class Optimised:
    """A rule that was found by looking at outcomes, and the rows that were looked at."""

    rule: Rule
    filters: tuple[Filter, ...] = ()
    split: Split | None = None


@dataclass(frozen=True)
class Record(Lasting):
    optimised: tuple[Optimised, ...] = field(default=(), metadata=THIS_FILE_ONLY)
    tried: tuple[Trial, ...] = field(default=(), metadata=THIS_FILE_ONLY)
    """Those whose test figures have been shown, each once."""


def at_best_cut(snapshot: Snapshot) -> Settings | None:
    """The settings with the cut moved to the goal's best; None if no cut meets the need. Slow."""
    settings, rows, sides = snapshot.settings, choosing_rows(snapshot), parts(snapshot)
    aim, record = Aim.of(settings.of(Choosing)), settings.of(Record)
    if (found := best(rows, aim)) is None:
        return None
    if aim.goal == "reviews" or not found.matrix.size:  # neither is tuned to these rows' luck
        return replace(settings, cut=found.cut)
    entry = Optimised(_rule(snapshot, found.cut), settings.scope.filters, sides.split if sides else None)
    cut = found.cut
    if not sides and not snapshot.scored.lists and not isinstance(settings.cut, Threshold):
        size = found.matrix.size  # keep the form in which the user holds the cut
        cut = Top(size) if isinstance(settings.cut, Top) else TopShare(size / cutting.extent(snapshot))
    return replace(settings, cut=cut).having(replace(record, optimised=(*dict.fromkeys([*record.optimised, entry]),)))


def holding_back(snapshot: Snapshot, split: Split | None) -> Settings:
    """An optimised cut becomes its score: as a depth, it would pass for a new cut among the development rows."""
    settings = snapshot.settings
    known = (entry.rule.cut for entry in settings.of(Record).optimised if flags_alike(snapshot, entry.rule))
    cut = next(known, settings.cut) if split else settings.cut
    return replace(settings, cut=cut).having(replace(settings.of(Choosing), split=split))


def next_trial(sides: Parts) -> Trial:
    """The present cut as it would be locked: as a score, since a depth means nothing in a list of another length."""
    rows = sides.development
    cut = rows.settings.cut
    if not is_per_list(rows) and not isinstance(cut, Threshold):
        cut = cutting.held_as(rows, Threshold)
    return _trial(sides, cut)


def locking(snapshot: Snapshot) -> Settings:
    """Slow."""
    settings, sides = snapshot.settings, parts(snapshot)
    assert sides
    trial = next_trial(sides)
    return replace(settings, cut=trial.rule.cut).having(replace(settings.of(Choosing), locked=trial))


def locked(sides: Parts) -> Trial | None:
    """The lock, unless the split, the score or the lists have changed under it."""
    trial = sides.development.settings.of(Choosing).locked
    return trial if trial and trial == _trial(sides, trial.rule.cut) else None


def revealing(settings: Settings) -> Settings:
    trial, record = settings.of(Choosing).locked, settings.of(Record)
    return settings.having(replace(record, tried=(*dict.fromkeys([*record.tried, trial]),))) if trial else settings


def revealed(sides: Parts) -> Trial | None:
    """The lock, if its test figures may be shown."""
    trial = locked(sides)
    return trial if trial in sides.development.settings.of(Record).tried else None


def times_tried(sides: Parts) -> tuple[int, int]:
    """How many different cuts have been tried on these test rows, and how many on other splits of the file."""
    tried, now = sides.development.settings.of(Record).tried, _trial(sides, Top(0))
    here = sum((trial.split, trial.lists) == (now.split, now.lists) for trial in tried)
    return here, len(tried) - here


def optimised_on(snapshot: Snapshot) -> set[Split | None]:
    """The splits, None for none, under which the present cut was optimised on some of these rows. Slow."""
    filters, dataset = snapshot.settings.scope.filters, snapshot.study.dataset
    return {
        entry.split
        for entry in snapshot.settings.of(Record).optimised
        if flags_alike(snapshot, entry.rule)
        and (not entry.filters or entry.filters == filters or _any_row(dataset, entry.filters + filters))
    }


def flags_alike(snapshot: Snapshot, rule: Rule) -> bool:
    """Whether the present cut is `rule`, in whatever form it is held."""
    if rule != _rule(snapshot, rule.cut):
        return False
    if is_per_list(snapshot) or not isinstance(rule.cut, Threshold):
        return rule.cut == snapshot.settings.cut
    ranking = snapshot.scored.ranking
    return math.isclose(ranking.through(rule.cut.value * ranking.sign).rows, snapshot.matrix.rows, rel_tol=1e-9)


@slow("Comparing the filters")
def _any_row(dataset: Dataset, filters: tuple[Filter, ...]) -> bool:
    return bool(np.logical_and.reduce([condition.keeps(dataset) for condition in filters]).any())


def _rule(snapshot: Snapshot, cut: Cut) -> Rule:
    score, scope = snapshot.settings.score, snapshot.study.scope
    return Rule(score, score in scope.lower_is_better, cut, None if isinstance(cut, Threshold) else scope.per)


def _trial(sides: Parts, cut: Cut) -> Trial:
    lists = sides.development.study.scope.per if isinstance(sides.split, RandomSplit) else None
    return Trial(_rule(sides.development, cut), sides.split, lists)
