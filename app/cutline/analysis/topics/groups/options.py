"""What the user has chosen on the Groups page."""

from dataclasses import dataclass

from cutline.analysis.columns import Grouping
from cutline.analysis.grouping.choices import likely_grouping
from cutline.analysis.snapshot import Snapshot
from cutline.analysis.study import Study


@dataclass(frozen=True)
class GroupOptions:
    by: Grouping | None = None


def usual_grouping(study: Study) -> Grouping | None:
    """The lists that the cut is taken in, else a guess."""
    return study.scope.per or likely_grouping(study.dataset)


def grouping_of(snapshot: Snapshot) -> Grouping | None:
    return snapshot.settings.of(GroupOptions).by or usual_grouping(snapshot.study)
