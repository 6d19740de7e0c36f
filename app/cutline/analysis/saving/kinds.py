"""The classes that `Settings.options` can hold, under the names by which they are saved. A name is never changed."""

from cutline.analysis.listing import Showing
from cutline.analysis.overview.curves import Bands
from cutline.analysis.overview.purpose import Purpose
from cutline.analysis.overview.reliability import Binning
from cutline.analysis.report_plan import ReportPlan
from cutline.analysis.topics import topics
from cutline.analysis.topics.choose.record import Record

WAYS_OF_LOOKING: dict[str, type] = {"ranked_list": Showing, "reliability": Binning, "bands": Bands, "purpose": Purpose}
"""These are saved too, but nobody is asked to save for their sake."""


def option_kinds() -> dict[str, type]:
    return (
        {"report": ReportPlan, "cuts_tried": Record}
        | {topic.key: topic.options for topic in topics()}
        | WAYS_OF_LOOKING
    )
