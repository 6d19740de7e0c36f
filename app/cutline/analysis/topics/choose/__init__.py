"""Choose cut: the best cut for a goal, tested on rows that played no part in choosing it."""

from typing import Any

from cutline.analysis.content import Section
from cutline.analysis.snapshot import Snapshot
from cutline.analysis.topics import Topic
from cutline.analysis.topics.choose import finding_a_cut, recalibration, summary, testing
from cutline.analysis.topics.choose.options import Choosing
from cutline.analysis.topics.choose.record import Record


def section(snapshot: Snapshot) -> Section:
    """Every step that was taken, led by the test where there is one."""
    options, record = snapshot.settings.of(Choosing), snapshot.settings.of(Record)
    steps = [testing.section(snapshot)] if options.split else []
    if record.optimised or not options.split or options.states_a_goal:
        steps.append(finding_a_cut.section(snapshot))
    if options.split and options.recalibration:
        steps.append(recalibration.section(snapshot))
    notes = [" ".join(steps[0].notes), *(" ".join((step.answer, *step.notes)) for step in steps[1:])]
    if record.tried and not options.split:
        notes.append(f"{testing.tried(len(record.tried))} on test rows of this file, which are no longer held back.")
    return Section(
        steps[0].answer,
        tuple(filter(None, notes)),
        tuple(figure for step in steps for figure in step.figures),
        tuple(chart for step in steps for chart in step.charts),
        tuple(table for step in steps for table in step.tables),
    )


def is_in_use(snapshot: Snapshot) -> bool:
    return any(isinstance(options, Choosing | Record) for options in snapshot.settings.options)


def add_to_summary(snapshot: Snapshot, result: dict[str, Any]) -> None:
    summary.add_net_benefit(snapshot, result)
    if is_in_use(snapshot):
        result["choose"] = summary.choice_figures(snapshot)


TOPIC = Topic(
    "choose", "Choose cut", "Where should the cut go?", Choosing, section, is_in_use, add_to_summary, testing.findings
)
