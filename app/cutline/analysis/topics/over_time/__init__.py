"""How the results move from period to period, and why."""

from cutline.analysis.topics import Topic
from cutline.analysis.topics.over_time.findings import findings
from cutline.analysis.topics.over_time.options import TimeOptions, column_of
from cutline.analysis.topics.over_time.section import section
from cutline.analysis.topics.over_time.summary import add_to_summary

TOPIC = Topic(
    "over_time",
    "Over time",
    "Has anything changed over time?",
    TimeOptions,
    section,
    lambda snapshot: snapshot.settings.of(TimeOptions).is_chosen,
    add_to_summary,
    findings,
    suits=lambda snapshot: column_of(snapshot.study, snapshot.settings.of(TimeOptions)) is not None,
)
