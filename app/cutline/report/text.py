"""The summary as plain text."""

import textwrap
from collections.abc import Iterator, Sequence
from itertools import islice

from cutline.analysis.content import Figure, Section, Table
from cutline.analysis.description import description, score_name
from cutline.analysis.findings import findings
from cutline.analysis.formats import Number
from cutline.analysis.overview.figures import figures
from cutline.analysis.overview.headline import headline, notes
from cutline.analysis.overview.matrix import matrix_table, rates
from cutline.analysis.snapshot import Snapshot
from cutline.analysis.topics import topics
from cutline.analysis.what_if import what_if

WIDTH = 100
MOST_TABLE_ROWS = 25


def text_summary(snapshot: Snapshot, *, basic: bool) -> str:
    lines = list(_file_lines(snapshot))
    for name in snapshot.study.scores:
        lines += ["", *_score_lines(snapshot.but(score=name), basic=basic)]
    if not basic:
        if found := findings(snapshot):
            lines += ["", "Findings", *(_wrapped(f"- {finding.text}") for finding in found)]
        for topic in topics():
            if topic.is_in_use(snapshot):
                lines += ["", topic.question, *_section_lines(topic.section(snapshot))]
    return "\n".join(lines)


def _file_lines(snapshot: Snapshot) -> Iterator[str]:
    dataset = snapshot.study.dataset
    yield f"{dataset.source.name}: {', '.join(description(snapshot))}"
    yield from dataset.account.lines()
    guesses = {role: getattr(dataset.roles, role) for role in dataset.guessed}
    if named := [f"{role} {', '.join(v) if isinstance(v, tuple) else v}" for role, v in guesses.items() if v]:
        yield f"Guessed: {'; '.join(named)}"
    if filters := snapshot.study.scope.filters:
        yield f"Only rows where {' and '.join(map(str, filters))}"


def _score_lines(snapshot: Snapshot, *, basic: bool) -> Iterator[str]:
    yield f"Score: {score_name(snapshot, snapshot.settings.score)}"
    sentences = what_if(snapshot), headline(snapshot), *notes(snapshot)
    yield from map(_wrapped, filter(None, sentences))
    yield from _figure_lines([*figures(snapshot), *rates(snapshot)])
    yield from _table_lines(matrix_table(snapshot))


def _section_lines(section: Section) -> Iterator[str]:
    yield from map(_wrapped, (section.answer, *section.notes))
    yield from _figure_lines(section.figures)
    for table in section.tables:
        yield from _table_lines(table)


def _figure_lines(shown: Sequence[Figure]) -> Iterator[str]:
    width = max((len(figure.label) for figure in shown), default=0)
    for label, value, meaning, detail in shown:
        undefined = isinstance(value, Number) and value.value is None
        yield f"    {label:<{width}}  {value}  {meaning if undefined else detail}".rstrip()


def _table_lines(table: Table) -> Iterator[str]:
    rows = [table.columns, *islice(table.rows, MOST_TABLE_ROWS)]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    numeric = [isinstance(cell, Number) for cell in rows[-1]]
    yield f"  {table.title}"
    for row in rows:
        cells = (c.rjust(w) if right else c.ljust(w) for c, w, right in zip(row, widths, numeric, strict=True))
        yield f"    {'  '.join(cells)}".rstrip()
    if len(table.rows) > MOST_TABLE_ROWS:
        yield f"    and {len(table.rows) - MOST_TABLE_ROWS:,} more rows"


def _wrapped(sentence: str) -> str:
    return textwrap.fill(sentence, WIDTH, initial_indent="  ", subsequent_indent="  ")
