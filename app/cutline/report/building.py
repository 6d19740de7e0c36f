"""From a snapshot to a report."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from datetime import date

from cutline import __version__
from cutline.analysis.content import Section
from cutline.analysis.overview.matrix import rates
from cutline.analysis.overview.section import section as overview_section
from cutline.analysis.report_plan import ReportPlan
from cutline.analysis.snapshot import Snapshot
from cutline.analysis.topics import Topic, topics
from cutline.analysis.what_if import what_if
from cutline.data import Refusal
from cutline.report.document import Block, Charts, Part, Prose, Report, figure_table
from cutline.report.front_page import front_page, title_of
from cutline.report.method import method
from cutline.report.rows import flagged_sheet, flagged_table
from cutline.report.sections import section_blocks, table_blocks

BRIEF_CHARTS, BRIEF_ROWS, PRINTED_ROWS, PRINTED_CASES = 2, 15, 40, 500
BRIEF = "Each page has its answer and its main evidence. The detailed report has every figure, chart and table."


def build_report(snapshot: Snapshot, pages: Collection[str], *, in_full: bool) -> Report:
    """Page one, the topics named in `pages`, and the method. `in_full` is detailed, with long tables whole. Slow."""
    plan = snapshot.settings.of(ReportPlan)
    detailed = in_full or plan.detailed
    most_rows = None if in_full else PRINTED_ROWS if detailed else BRIEF_ROWS
    overview = overview_section(snapshot)
    parts, omissions = [front_page(snapshot)], [] if detailed else [("Details", BRIEF)]
    if detailed:
        parts.append(Part("Figures", tuple(_in_detail(overview))))
    said = {(figure.label, figure.value) for figure in (*overview.figures, *rates(snapshot))}
    for topic in (topic for topic in topics() if topic.key in pages):
        section = _section_of(topic, snapshot)
        if not (section.figures or section.charts or section.tables):
            omissions.append((topic.title, section.answer))
            continue
        shown = replace(
            section,
            figures=tuple(figure for figure in section.figures if (figure.label, figure.value) not in said),
            tables=tuple(table for table in section.tables if plan.with_rows or not table.individual),
        )
        blocks = section_blocks(shown if detailed else _brief(shown), most_rows)
        parts.append(Part(topic.title, (Prose(topic.question, "question"), *blocks)))
    parts.append(method(snapshot, omissions))
    if plan.with_rows and not in_full:
        rows = tuple(table_blocks(flagged_table(snapshot), PRINTED_CASES))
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


def _section_of(topic: Topic, snapshot: Snapshot) -> Section:
    try:
        return topic.section(snapshot)
    except Refusal as refusal:
        return Section(str(refusal))


def _brief(section: Section) -> Section:
    """A section has its main evidence first."""
    return replace(section, figures=(), charts=section.charts[:BRIEF_CHARTS], tables=section.tables[:1])
