"""An export says what it is about."""

from dataclasses import replace

import numpy as np

from cutline.analysis.snapshot import Snapshot
from cutline.analysis.what_if import what_if
from cutline.report.front_page import subject
from cutline.report.writing import Column, Sheet


def caption(snapshot: Snapshot) -> tuple[str, ...]:
    return tuple(filter(None, (subject(snapshot), what_if(snapshot))))


def stamped(sheet: Sheet, snapshot: Snapshot) -> Sheet:
    """A what-if also heads an empty last column, which CSV can hold and no sorting can hide."""
    sheet = replace(sheet, about=(*caption(snapshot), *sheet.about))
    if not (supposed := what_if(snapshot)):
        return sheet

    def batch(start: int, stop: int) -> list[Column]:
        return [*sheet.batch(start, stop), np.full(stop - start, np.nan)]

    return replace(sheet, columns=(*sheet.columns, supposed), batch=batch)
