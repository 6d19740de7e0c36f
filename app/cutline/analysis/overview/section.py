"""The Overview as one section, for reports."""

from cutline.analysis.content import Section
from cutline.analysis.overview.curves import precision_recall_chart, roc_chart
from cutline.analysis.overview.figures import figures
from cutline.analysis.overview.headline import notes
from cutline.analysis.overview.matrix import matrix_table, rates_table
from cutline.analysis.overview.purpose import lead
from cutline.analysis.overview.reliability import reliability_chart
from cutline.analysis.snapshot import Snapshot


def section(snapshot: Snapshot) -> Section:
    charts = roc_chart(snapshot), precision_recall_chart(snapshot), reliability_chart(snapshot)
    tables = matrix_table(snapshot), rates_table(snapshot)
    sentence, blind_spot = lead(snapshot)
    return Section(sentence, tuple(filter(None, (*notes(snapshot), blind_spot))), figures(snapshot), charts, tables)
