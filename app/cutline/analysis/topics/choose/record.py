"""The honest record: which cuts were optimised on which rows, and which were tried on the test rows."""

import math
from dataclasses import dataclass, field, replace

import numpy as np

from cutline.analysis import cutting
from cutline.analysis.columns import Filter
from cutline.analysis.settings import THIS_FILE_ONLY, Lasting, Settings
from cutline.analysis.slow import slow
from cutline.analysis.snapshot import Snapshot
from cutline.analysis.topics.choose.goals import Aim
from cutline.analysis.topics.choose.options import Choosing, Rule, Split, Trial
from cutline.analysis.topics.choose.search import Best, best, is_per_list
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
    settings, sides = snapshot.settings, parts(snapshot)
    if (found := best(choosing_rows(snapshot), Aim.of(settings.of(Choosing)))) is None:
        return None
    cut, entries = found.cut, _entries_for(snapshot, found, sides.split if sides else None)
    if entries and not sides and not snapshot.scored.lists and not isinstance(settings.cut, Threshold):
        size = found.matrix.size  # keep the form in which the user holds the cut
        cut = Top(size) if isinstance(settings.cut, Top) else TopShare(size / cutting.extent(snapshot))
    return _recording(replace(settings, cut=cut), entries)


def holding_back(snapshot: Snapshot, split: Split | None) -> Settings:
    """An optimised cut becomes its score: as a depth, it would pass for a new cut among the development rows."""
    settings, entries = snapshot.settings, _entries_of_present_cut(snapshot) if split else []
    settings = replace(settings, cut=entries[0].rule.cut) if entries else settings
    return _recording(settings, entries).having(replace(settings.of(Choosing), split=split))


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
    tried = sides.development.settings.of(Record).tried
    here = sum(trial.split == sides.split for trial in tried)
    return here, len(tried) - here


def optimised_on(snapshot: Snapshot) -> set[Split | None]:
    """The splits, None for none, under which the present cut was optimised on some of these rows. Slow."""
    filters, dataset = snapshot.settings.scope.filters, snapshot.study.dataset
    return {
        entry.split
        for entry in _entries_of_present_cut(snapshot)
        if not entry.filters or entry.filters == filters or _any_row(dataset, entry.filters + filters)
    }


def flags_alike(snapshot: Snapshot, rule: Rule) -> bool:
    """Whether the present cut is `rule`, in whatever form it is held."""
    if rule != _rule(snapshot, rule.cut):
        return False
    if is_per_list(snapshot) or not isinstance(rule.cut, Threshold):
        return rule.cut == snapshot.settings.cut
    ranking = snapshot.scored.ranking
    return math.isclose(ranking.through(rule.cut.value * ranking.sign).rows, snapshot.matrix.rows, rel_tol=1e-9)


def _entries_of_present_cut(snapshot: Snapshot) -> list[Optimised]:
    """The best cut for a stated goal counts even if it was typed, or dragged to, rather than gone to."""
    entries, options = [*snapshot.settings.of(Record).optimised], snapshot.settings.of(Choosing)
    if options.states_a_goal and options.goal != "reviews" and not options.split and not is_per_list(snapshot):
        entries += _entries_for(snapshot, best(snapshot, Aim.of(options)), None)
    return [entry for entry in entries if flags_alike(snapshot, entry.rule)]


def _entries_for(snapshot: Snapshot, found: Best | None, split: Split | None) -> list[Optimised]:
    """None for a number of reviews or an empty cut, which owe nothing to the luck of these rows."""
    if found is None or not found.matrix.size or snapshot.settings.of(Choosing).goal == "reviews":
        return []
    return [Optimised(_rule(snapshot, found.cut), snapshot.settings.scope.filters, split)]


def _recording(settings: Settings, entries: list[Optimised]) -> Settings:
    record = settings.of(Record)
    return settings.having(replace(record, optimised=(*dict.fromkeys([*record.optimised, *entries]),)))


@slow("Comparing the filters")
def _any_row(dataset: Dataset, filters: tuple[Filter, ...]) -> bool:
    return bool(np.logical_and.reduce([condition.keeps(dataset) for condition in filters]).any())


def _rule(snapshot: Snapshot, cut: Cut) -> Rule:
    score, scope = snapshot.settings.score, snapshot.study.scope
    return Rule(score, score in scope.lower_is_better, cut, None if isinstance(cut, Threshold) else scope.per)


def _trial(sides: Parts, cut: Cut) -> Trial:
    return Trial(_rule(sides.development, cut), sides.split)
