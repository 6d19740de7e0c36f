"""The first step: the best cut for the goal, and the other candidates."""

from collections.abc import Iterator

from cutline.analysis import cutting, formats
from cutline.analysis.content import Section, Table
from cutline.analysis.formats import PENDING, UNDEFINED, count, measure, percent
from cutline.analysis.slow import NotReady
from cutline.analysis.snapshot import Snapshot
from cutline.analysis.topics.choose.charts import decision_chart, goal_chart
from cutline.analysis.topics.choose.goals import GOALS, Aim, value_of, youden_of
from cutline.analysis.topics.choose.options import Choosing
from cutline.analysis.topics.choose.search import Best, best, is_per_list
from cutline.analysis.topics.choose.splits import choosing_rows, rows_of
from cutline.analysis.words import shortened
from cutline.metrics import Confusion, Cut, Threshold


def section(snapshot: Snapshot) -> Section:
    rows, aim = choosing_rows(snapshot), Aim.of(snapshot.settings.of(Choosing))
    found = best(rows, aim)
    charts = goal_chart(rows, aim, found), decision_chart(rows)
    notes = tuple(_notes(rows, aim, found))
    return Section(answer(rows, aim, found), notes, charts=charts, tables=(_candidates(rows),))


def answer(rows: Snapshot, aim: Aim, found: Best | None) -> str:
    words, ranking = rows.words, rows.scored.ranking
    if not ranking.positives.rows:
        return f"There are no {words.positives}, so no cut finds any."
    if found is None:
        if aim.goal == "precision":
            return f"No cut meets this need: none is right as much as {aim.written_limit} of the time."
        if not ranking.negatives.rows:
            return f"No cut can be judged this way, since there are no {words.negatives}."
        return (
            f"No cut meets this need: the first score to find a case has a false-alarm rate over {aim.written_limit}."
        )
    matrix = found.matrix
    if not matrix.size:
        return "No cut pays for itself: reviewing none is best." if aim.goal == "value" else "That allows no review."
    cut = cutting.name(rows.but(cut=found.cut)) if is_per_list(rows) or aim.goal == "reviews" else ""
    result = f"{'about ' if matrix.luck_decides_hits else ''}{count(matrix.tp)} {words.did(matrix.tp)}"
    match aim.goal:
        case "value":
            yours = count(value_of(rows.matrix, aim.costs))
            ending = f"It is worth {count(value_of(matrix, aim.costs))}; your cut is worth {yours}."
        case "f1":
            ending = f"Its F1 is {measure(matrix.f1)}; your cut's is {measure(rows.matrix.f1)}."
        case "youden":
            ending = f"Its index is {measure(youden_of(matrix))}; your cut's is {measure(youden_of(rows.matrix))}."
        case _:
            ending = f"It finds {percent(matrix.recall)} of all such cases."
    if matrix == rows.matrix:
        ending = "Your cut is there" + (f", worth {yours}." if aim.goal == "value" else ".")
    precision = "" if matrix.precision is None else f" ({percent(matrix.precision)})"
    opening = "With the example prices, the" if aim.goal == "value" and not rows.settings.of(Choosing).costs else "The"
    return f"{opening} best cut is the {cut or f'top {count(matrix.size)}'}, where {result}{precision}. {ending}"


def _notes(rows: Snapshot, aim: Aim, found: Best | None) -> Iterator[str]:
    options = rows.settings.of(Choosing)
    if options.split:
        yield f"This uses only the {rows_of(rows, 'development')}, those not held back; the other pages show all rows."
    if aim.goal != "value":
        yield aim.meaning(rows)
    if options.is_priced:
        hit, false_alarm, miss, review = (formats.score(amount, 12) for amount in vars(options.amounts).values())
        yield (
            f"{'A' if options.costs else 'Until you type your own, a'} hit (a case picked that "
            f"{rows.words.did(1)}) is worth {hit}; a false alarm costs {false_alarm}, a miss {miss} and each "
            f"review {review}."
        )
        if rows.scored.ranking.unknown.rows:
            yield "A case with no outcome costs its review and earns nothing."
    if (per := rows.study.scope.per) and aim.goal != "reviews":
        same = "The same number is taken from" if is_per_list(rows) else "One score is the cut for"
        yield f"{same} each {shortened(str(per))}; the figures are totals."
    if found and found.matrix.size and aim.goal != "reviews" and not options.split:
        yield "A cut tuned to these rows tends to do worse on new ones. For a fair test, hold some back first."


def _candidates(rows: Snapshot) -> Table:
    """A row for each goal, and then the present cut."""
    options, words = rows.settings.of(Choosing), rows.words
    columns = {
        "Goal": "What the cut is best for.",
        "Cut": "The shortest cut that does it. One that is given as a score takes all of the cases with that score.",
        "Reviews": "How many cases are above the cut.",
        "Found": f"How many of them {words.did()} (true positives).",
        "Precision": f"The share of the cases picked that {words.did()} (precision).",
        "Recall": f"The share found of all the {words.positives} (recall).",
        "False-alarm rate": f"The share of the {words.negatives} that are picked by mistake.",
    }
    if options.is_priced:
        columns["Value"] = "The worth of the hits, less the costs of false alarms, misses and reviews."

    def cells(cut: Cut, matrix: Confusion) -> list[str]:
        rates = map(percent, (matrix.precision, matrix.recall, matrix.false_positive_rate))
        value = [count(value_of(matrix, options.amounts))] if options.is_priced else []
        name = cutting.name(rows.but(cut=cut)) if matrix.size or isinstance(cut, Threshold) else "review none"
        return [name, count(matrix.size), count(matrix.tp), *rates, *value]

    def candidate(aim: Aim) -> list[str]:
        if aim.goal == "value" and not options.is_priced:
            return ["no amounts given", *[UNDEFINED] * (len(columns) - 2)]
        try:
            found = best(rows, aim)
        except NotReady:
            return ["working it out", *[PENDING] * (len(columns) - 2)]
        return cells(*found) if found else ["no cut meets it", *[UNDEFINED] * (len(columns) - 2)]

    aims = [Aim.of(options, goal) for goal in GOALS]
    lines = [(aim.name(rows), *candidate(aim)) for aim in aims]
    lines.append(("Your cut", *cells(rows.settings.cut, rows.matrix)))
    title = "Candidate cuts, on the development rows" if options.split else "Candidate cuts"
    return Table(title, tuple(columns), lines, tuple(columns.values()))
