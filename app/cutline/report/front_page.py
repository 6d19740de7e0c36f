"""Page one, which a board can read alone."""

from cutline.analysis import cutting
from cutline.analysis.description import description, score_name
from cutline.analysis.findings import TITLES, findings
from cutline.analysis.formats import plural
from cutline.analysis.overview.figures import base_rate
from cutline.analysis.overview.matrix import rates
from cutline.analysis.overview.section import section
from cutline.analysis.report_plan import ReportPlan
from cutline.analysis.snapshot import Snapshot
from cutline.analysis.words import shortened
from cutline.report.document import Block, Charts, Part, Prose, Tiles


def usual_title(snapshot: Snapshot) -> str:
    return f"Review of the ranking by {shortened(snapshot.settings.score, 60)}"


def title_of(snapshot: Snapshot) -> str:
    return snapshot.settings.of(ReportPlan).title.strip() or usual_title(snapshot)


def subject(snapshot: Snapshot) -> str:
    """Which rows, score and cut the figures are about."""
    study = snapshot.study
    filters = " and ".join(map(str, study.scope.filters))
    rows = plural(len(study.labels) + len(study.left_out), "row") + (f" where {filters}" if filters else "")
    score = f"ranked by {score_name(snapshot, snapshot.settings.score)}"
    return " · ".join([study.dataset.source.name, rows, *description(snapshot), score, cutting.name(snapshot)])


def front_page(snapshot: Snapshot) -> Part:
    """Slow."""
    overview, notes = section(snapshot), snapshot.settings.of(ReportPlan).notes.strip()
    precision, recall, *_ = rates(snapshot)
    roc_auc, average_precision, *_ = overview.figures
    blocks: list[Block] = [
        Prose(title_of(snapshot), "title"),
        Prose(subject(snapshot), "subtitle"),
        Prose(overview.answer, "answer"),
        *(Prose(note) for note in overview.notes if note),
        Tiles((precision, recall, base_rate(snapshot), roc_auc, average_precision)),
        overview.tables[0],
        Charts(overview.charts[:2]),
    ]
    if found := findings(snapshot):
        blocks += [
            Prose("Findings", "heading"),
            *(Prose(finding.text, lead=f"{TITLES[finding.code]}.") for finding in found),
        ]
    if notes:
        blocks += [Prose("Notes", "heading"), Prose(notes)]
    return Part("Summary", tuple(blocks))
