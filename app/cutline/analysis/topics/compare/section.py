"""The Compare page's content."""

from collections.abc import Iterator
from typing import Literal

from cutline.analysis import cutting
from cutline.analysis.charts import Chart
from cutline.analysis.content import Section, Table
from cutline.analysis.formats import count, plural
from cutline.analysis.slow import if_ready
from cutline.analysis.snapshot import Snapshot
from cutline.analysis.topics.compare.charts import leads_chart, overlaid
from cutline.analysis.topics.compare.duel import Duel, found
from cutline.analysis.topics.compare.leads import Leads
from cutline.analysis.topics.compare.options import rival_of
from cutline.analysis.topics.compare.shared import on_shared_rows, with_equal_picks
from cutline.analysis.topics.compare.tables import figures_table, picks_tables
from cutline.analysis.topics.compare.verdict import advice, duel_figures, verdict, what_differs, where_each_leads
from cutline.data.refusal import Refusal
from cutline.metrics import Threshold

Part = Literal["leads", "curves", "picks"]


def section(snapshot: Snapshot, parts: tuple[Part, ...] = ("leads", "curves")) -> Section:
    names = list(snapshot.study.scores)
    if len(names) == 1:
        hint = "To compare two models, put the scores of both in one file, a column each, and add the second here."
        return Section(f"There is only one score so far: {snapshot.study.label(names[0])}.", (hint,))
    rival = rival_of(snapshot)
    try:
        duel = Duel.against(snapshot, rival)
    except Refusal as refusal:
        return Section(str(refusal))
    try:
        shared = on_shared_rows(snapshot, names)
    except Refusal:
        names = [snapshot.settings.score, rival]
        shared = on_shared_rows(snapshot, names)

    known = {side.settings.score: side for side in duel.sides if side.study is shared.study}
    views = [known.get(view.settings.score, view) for view in with_equal_picks(shared, names)]  # placed already
    charts, tables, said = list[Chart](), list[Table](), [advice(duel)]
    if "leads" in parts:
        leads, places = if_ready(lambda: Leads(views)), [names.index(side.settings.score) for side in duel.sides]
        charts.append(leads_chart(shared, views, leads))
        said.append(where_each_leads(duel, leads, places) if leads else "")
    if "curves" in parts:
        charts += [overlaid(shared, views, is_roc) for is_roc in (True, False)]
    if charts:
        tables.append(figures_table(views))
    if "picks" in parts:
        tables += picks_tables(duel)
        said.append(what_differs(duel))
    notes = tuple(filter(None, [*said, *_caveats(snapshot, duel, views)]))
    return Section(verdict(duel), notes, duel_figures(duel), tuple(charts), tuple(tables))


def _caveats(snapshot: Snapshot, duel: Duel, views: list[Snapshot]) -> Iterator[str]:
    best, pair = max(views, key=found), [side.settings.score for side in duel.sides]
    if all(found(view) < found(best) for view in views if view.settings.score in pair):
        name = best.study.label(best.settings.score)
        yield f"Of all {len(views)} scores, {name} finds the most here: {count(found(best))}."
    if isinstance(snapshot.settings.cut, Threshold):
        yield f"Your {cutting.name(snapshot)} is for {duel.names[0]}, so each score gets equally many picks."
    if any(side.matrix.no_outcome for side in duel.sides):
        first, second = (count(side.matrix.no_outcome) for side in duel.sides)
        yield f"Picks with no outcome cannot count as found: {first} for {duel.names[0]}, {second} for {duel.names[1]}."
    in_duel, in_all = duel.first.scored.ranking.rows, views[0].scored.ranking.rows
    if duel.first.study is not snapshot.study:
        yield f"Compared on the {plural(in_duel, 'row')} with both scores."
    if in_all != in_duel:
        yield f"The charts and the table use the {plural(in_all, 'row')} with every score."
