"""Whether the false alarms come from one group."""

from contextlib import suppress

import numpy as np

from cutline.analysis.formats import count, percent
from cutline.analysis.grouping.figures import FEW, GroupFigures
from cutline.analysis.grouping.split import split_of
from cutline.analysis.snapshot import Snapshot
from cutline.analysis.topics.groups.options import GroupOptions, grouping_unasked
from cutline.analysis.words import shortened
from cutline.data.refusal import Refusal
from cutline.metrics.arrays import ratio


def source_of_false_alarms(figures: GroupFigures) -> str:
    """Only if one group gives most of them, and over twice its share of the cases and of the positives."""
    alarms, cases, positives = np.asarray(figures.at_cut.fp.cases), figures.cases.values, figures.positives.values
    most = int(alarms.argmax())
    its_share = max(ratio(each[most], each.sum()) or 0 for each in (cases, positives))
    if alarms[most] < max(FEW, alarms.sum() * max(0.5, 2 * its_share)):
        return ""
    total, there = count(alarms.sum()), count(alarms[most])
    return (
        f"{f'All your {total} false alarms' if there == total else f'Of your {total} false alarms, {there}'} are in "
        f"“{shortened(figures.split.names[most])}”, which has {percent(cases[most] / cases.sum())} of the cases."
    )


def false_alarms_note(snapshot: Snapshot) -> str:
    """The same for another page, by the column that Groups would show. Slow."""
    with suppress(Refusal):  # the Groups page says what is wrong with the column
        if grouping := snapshot.settings.of(GroupOptions).by or grouping_unasked(snapshot.study):
            split = split_of(snapshot.study, snapshot.settings.score, grouping)
            return source_of_false_alarms(GroupFigures(snapshot, split))
    return ""
