"""A page's section as the blocks of a report."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby

from cutline.analysis.charts import Chart
from cutline.analysis.content import Section, Table
from cutline.analysis.formats import plural
from cutline.analysis.slow import report_progress
from cutline.report.document import Block, Charts, Prose, figure_table

FEW_GROUPS, HALF_WIDTH, LONG_NAME = 12, 34, 22  # widths are in characters


def section_blocks(section: Section, most_rows: int | None) -> Iterator[Block]:
    yield Prose(section.answer, "answer")
    yield from (Prose(note) for note in section.notes if note)
    if section.figures:
        yield figure_table("", section.figures)
    yield from _chart_rows(section.charts)
    said = set[str]()
    for table in section.tables:
        yield from table_blocks(table, most_rows)
        yield from _footnotes(table, said)


def _footnotes(table: Table, said: set[str]) -> Iterator[Prose]:
    """What its columns mean, less the sentences that were `said` before. The others are added to those."""
    for column, meaning in zip(table.columns, table.meanings, strict=False):
        sentences = [each for each in re.split(r"(?<=\.) ", meaning) if each not in said and each not in table.title]
        if column and sentences:
            said.update(sentences)
            yield Prose(" ".join(sentences), "aside", f"{column}:")


def _chart_rows(charts: tuple[Chart, ...]) -> Iterator[Charts]:
    """Two to a row, but for a chart whose few groups, or whose legend beside an upright cut, would not fit."""

    def is_wide(chart: Chart) -> bool:
        if chart.marker and chart.marker.y is None and any(len(mark.name) > LONG_NAME for mark in chart.marks):
            return True
        names = [name for _, name in chart.x.ticks]
        return len(names) <= FEW_GROUPS and len(names) * (max(map(len, names), default=0) + 2) > HALF_WIDTH

    for wide, alike in groupby(charts, is_wide):
        run, step = tuple(alike), 1 if wide else 2
        yield from (Charts(run[at : at + step]) for at in range(0, len(run), step))


def table_blocks(table: Table, most_rows: int | None) -> Iterator[Block]:
    """A table may work out each row when it is asked for, so that is done here, where slow work belongs."""
    size, rows = len(table.rows), []
    for at in range(min(size, most_rows or size)):
        if at % 50 == 0:
            report_progress("Writing the report", at / size)
        rows.append(table.rows[at])
    yield replace(table, rows=rows)
    if len(rows) < size:
        yield Prose(
            f"These are the first {len(rows):,} of {plural(size, 'row')}. The Excel report has them all.", "aside"
        )
