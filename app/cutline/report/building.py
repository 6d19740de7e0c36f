"""From a snapshot to a report."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from datetime import date
from itertools import groupby

from cutline import __version__
from cutline.analysis.charts import Chart
from cutline.analysis.content import Section, Table
from cutline.analysis.formats import plural
from cutline.analysis.overview.matrix import rates
from cutline.analysis.overview.section import section as overview_section
from cutline.analysis.report_plan import ReportPlan
from cutline.analysis.slow import report_progress
from cutline.analysis.snapshot import Snapshot
from cutline.analysis.topics import Topic, topics
from cutline.analysis.what_if import what_if
from cutline.data import Refusal
from cutline.report.document import Block, Charts, Part, Prose, Report, figure_table
from cutline.report.front_page import front_page, title_of
from cutline.report.method import method
from cutline.report.rows import flagged_sheet, flagged_table

PRINTED_ROWS, PRINTED_CASES = 40, 500
FEW_GROUPS, HALF_WIDTH, LONG_NAME = 12, 34, 22  # widths are in characters


def build_report(snapshot: Snapshot, pages: Collection[str], *, in_full: bool) -> Report:
    """Page one, the topics named in `pages`, and the method. Long tables are whole only `in_full`. Slow."""
    plan = snapshot.settings.of(ReportPlan)
    most_rows = None if in_full else PRINTED_ROWS
    overview = overview_section(snapshot)
    parts = [front_page(snapshot), Part("Figures", tuple(_in_detail(overview)))]
    said = {(figure.label, figure.value) for figure in (*overview.figures, *rates(snapshot))}
    for topic in topics():
        if topic.key in pages:
            parts.append(Part(topic.title, tuple(_topic_blocks(topic, snapshot, said, most_rows))))
    parts.append(method(snapshot))
    if plan.with_rows and not in_full:
        rows = tuple(_table_blocks(flagged_table(snapshot), PRINTED_CASES))
        parts.append(Part("Rows", (Prose("Which rows are above the cut?", "question"), *rows)))
    return replace(covering(snapshot, *parts), rows=flagged_sheet(snapshot) if plan.with_rows and in_full else None)


def covering(snapshot: Snapshot, *parts: Part) -> Report:
    footer = f"{snapshot.study.dataset.source.name} · {date.today().isoformat()} · Cutline {__version__}"
    return Report(title_of(snapshot), footer, what_if(snapshot), parts)


def _in_detail(overview: Section) -> Iterator[Block]:
    """What page one has no room for."""
    yield Prose("What does each figure mean?", "question")
    yield figure_table("Over the whole list", overview.figures)
    yield from overview.tables[1:]
    yield Charts(overview.charts[2:])


def _topic_blocks(
    topic: Topic, snapshot: Snapshot, said: set[tuple[str, str]], most_rows: int | None
) -> Iterator[Block]:
    """Figures that were `said` before are not explained again."""
    yield Prose(topic.question, "question")
    try:
        section = topic.section(snapshot)
    except Refusal as refusal:
        yield Prose(str(refusal))
        return
    yield Prose(section.answer, "answer")
    yield from (Prose(note) for note in section.notes if note)
    if figures := tuple(figure for figure in section.figures if (figure.label, figure.value) not in said):
        yield figure_table("", figures)
    yield from _chart_rows(section.charts)
    explained = set[tuple[str, str]]()
    for table in section.tables:
        if not table.individual or snapshot.settings.of(ReportPlan).with_rows:
            yield from _table_blocks(table, most_rows)
            meanings = [
                pair for pair in zip(table.columns, table.meanings, strict=False) if all(pair) and pair not in explained
            ]
            yield from (Prose(meaning, "aside", f"{column}:") for column, meaning in meanings)
            explained.update(meanings)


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


def _table_blocks(table: Table, most_rows: int | None) -> Iterator[Block]:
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
