"""What the user has chosen on the Groups page."""

from dataclasses import dataclass

from cutline.analysis.columns import Grouping
from cutline.analysis.grouping.choices import MOST_ROWS_UNASKED, likely_grouping
from cutline.analysis.snapshot import Snapshot
from cutline.analysis.study import Study


@dataclass(frozen=True)
class GroupOptions:
    by: Grouping | None = None


def usual_grouping(study: Study) -> Grouping | None:
    """The lists that the cut is taken in, else a guess."""
    return study.scope.per or likely_grouping(study.dataset)


def grouping_unasked(study: Study) -> Grouping | None:
    """What may be tried with no word from the user: nothing, in a file so long that it would keep them waiting."""
    return usual_grouping(study) if study.dataset.rows <= MOST_ROWS_UNASKED else None


def grouping_of(snapshot: Snapshot) -> Grouping | None:
    return snapshot.settings.of(GroupOptions).by or usual_grouping(snapshot.study)
