"""How the score does inside each group, fold or list."""

from cutline.analysis.grouping.choices import groupings
from cutline.analysis.topics import Topic
from cutline.analysis.topics.groups.options import GroupOptions
from cutline.analysis.topics.groups.section import section
from cutline.analysis.topics.groups.summary import add_to_summary
from cutline.analysis.topics.groups.within import findings

TOPIC = Topic(
    "groups",
    "Groups",
    "Does the score work inside each group?",
    GroupOptions,
    section,
    lambda snapshot: snapshot.settings.of(GroupOptions).by is not None,
    add_to_summary,
    findings,
    suits=lambda snapshot: bool(groupings(snapshot.study.dataset, None)),
)
