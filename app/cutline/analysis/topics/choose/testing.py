"""The second step: the locked cut on the test rows. Nothing here reads their outcomes until they are revealed."""

from collections.abc import Iterator
from contextlib import suppress

import numpy as np

from cutline.analysis import cutting, uncertainty
from cutline.analysis.charts import Axis, Chart, Dots
from cutline.analysis.content import Figure, Finding, Section, Table
from cutline.analysis.formats import Number, count, measure, percent, plural, span
from cutline.analysis.snapshot import Snapshot
from cutline.analysis.topics.choose import record
from cutline.analysis.topics.choose.goals import value_of
from cutline.analysis.topics.choose.options import Choosing, Trial
from cutline.analysis.topics.choose.splits import Parts, parts, rows_of, split_note
from cutline.data.refusal import Refusal
from cutline.metrics.arrays import ratio

HIDDEN = Number("hidden", None)
NO_SPLIT = Section(
    "Hold back some rows, and test the cut on cases that played no part in choosing it.",
    ("A cut tuned to some rows fits their luck too, so it looks better there than it will on new cases.",),
    tables=(
        Table(
            "How a fair test goes",
            ("Step", "What it does"),
            (
                ("Hold back", "Sets some rows aside as test rows. The latest ones are most like the cases to come."),
                ("Find a cut", "Now uses only the other rows, the development rows."),
                ("Lock", "Fixes the cut before you know how it does on the test rows."),
                ("Reveal", "Shows its test figures. Every cut that you reveal is counted in the report."),
            ),
        ),
    ),
)


def section(snapshot: Snapshot) -> Section:
    if (sides := parts(snapshot)) is None:
        return NO_SPLIT
    locked, shown = record.locked(sides), record.revealed(sides)
    cut = (locked or record.next_trial(sides)).rule.cut
    development, test = sides.development.but(cut=cut), sides.test.but(cut=cut) if shown else None
    if test:
        answer = _result(development, test)
    elif locked:
        answer = f"The cut ({cutting.name(development)}) is locked. The test figures are still hidden."
    else:
        answer = f"No cut is locked yet. The figures for the {rows_of(sides.test, 'test')} stay hidden until one is."
    notes = tuple(_notes(snapshot, sides, locked))
    return Section(answer, notes, _figures(sides, test), (_chart(development, test),), (_table(development, test),))


def findings(snapshot: Snapshot) -> list[Finding]:
    if not (splits := record.optimised_on(snapshot)):
        return []
    sides = None
    with suppress(Refusal):  # a split that cannot be made tests nothing
        sides = parts(snapshot) if any(splits) else None
    if sides and sides.split in splits:
        trial = record.revealed(sides)
        if trial and record.flags_alike(snapshot, trial.rule):
            return []
        among, remedy = "some of these same rows", "Lock it and reveal the test rows for a fair figure."
    else:
        among, remedy = "these same rows", "Hold back test rows first, and choose the cut on the rest."
    text = f"Your cut was optimised on {among}, so it looks better here than it will on new cases. {remedy}"
    return [Finding("cut_chosen_on_same_rows", text, "choose")]


def tried(cuts: int) -> str:
    return f"{plural(cuts, 'cut') if cuts else 'No cut'} {'have' if cuts > 1 else 'has'} been tried"


def _tries_note(sides: Parts) -> str:
    here, elsewhere = record.times_tried(sides)
    note = f"{tried(here)} on these test rows"
    note += f", and {count(elsewhere)} on other splits of this file." if elsewhere else "."
    return note + (" The best of several tries flatters itself." if here + elsewhere > 1 else "")


def _result(development: Snapshot, test: Snapshot) -> str:
    matrix, before = test.matrix, percent(development.matrix.precision)
    if matrix.precision is None:
        return f"On the test rows, no case with an outcome is above the cut ({cutting.name(test)})."
    against = f", against {before} in development" if before.value is not None else ""
    ends = _intervals(test)[0]
    falls_short = ends is not None and before.value is not None and ends[1] < before.value
    return (
        f"{'The cut does clearly worse' if falls_short else 'No clear drop'} on the test rows: "
        f"{'about ' if matrix.luck_decides_hits else ''}{count(matrix.tp)} of the "
        f"{count(matrix.tp + matrix.fp)} picked {'with an outcome ' if matrix.no_outcome else ''}"
        f"{test.words.did(matrix.tp)} ({percent(matrix.precision)}{against})."
    )


def _notes(snapshot: Snapshot, sides: Parts, locked: Trial | None) -> Iterator[str]:
    trial = locked or record.next_trial(sides)
    under_test = snapshot.but(cut=trial.rule.cut)
    splits = record.optimised_on(under_test)
    if splits and sides.split not in splits:
        yield "This is no fair test: the cut was optimised before these test rows were held back. Find it again."
    if locked and locked != record.next_trial(sides):
        yield f"The cut has moved since it was locked: these figures are for {cutting.name(under_test)}."
    yield split_note(snapshot, sides)
    yield _tries_note(sides)
    yield "The other pages show all rows, test rows included."


def _figures(sides: Parts, test: Snapshot | None) -> tuple[Figure, ...]:
    meaning = "Each different cut that is revealed counts, and Undo does not take it back. One is a fair test."
    tries = Figure("Cuts tried on the test rows", count(record.times_tried(sides)[0]), meaning)
    names = "Precision on the test rows", "Recall on the test rows"
    if test is None:
        return *(Figure(name, HIDDEN, "It is shown once the cut is locked and revealed.") for name in names), tries
    matrix, words = test.matrix, test.words
    precision = f"Of the {plural(matrix.tp + matrix.fp, 'test case')} picked with an outcome, {count(matrix.tp)} "
    recall = f"The cut finds {count(matrix.tp)} of the {words.positive_cases(matrix.tp + matrix.fn)} in the test rows."
    right, found = (uncertainty.likely(ends) for ends in _intervals(test))
    return (
        Figure(names[0], percent(matrix.precision), f"{precision}{words.did(matrix.tp)}.", right),
        Figure(names[1], percent(matrix.recall), recall, found),
        tries,
    )


def _table(development: Snapshot, test: Snapshot | None) -> Table:
    options = development.settings.of(Choosing)

    def column(part: Snapshot) -> dict[str, str]:
        matrix, size = part.matrix, part.scored.ranking.size(part.weight)
        cells = {
            "Cases": count(size),
            "Reviews": count(matrix.size),
            "Found": count(matrix.tp),
            "False alarms": count(matrix.fp),
            "Missed": count(matrix.fn),
            "Precision (share right)": percent(matrix.precision),
            "Recall (share found)": percent(matrix.recall),
            "False-alarm rate": percent(matrix.false_positive_rate),
            "Base rate": percent(part.base_rate),
            "ROC AUC": measure(part.scored.areas.roc_auc),
        }
        if options.costs:
            cells["Value per 1,000 cases"] = count(ratio(1000 * value_of(matrix, options.costs), size))
        return dict(cells)

    before, after = column(development), column(test) if test else {}
    rows = [(name, cell, after.get(name, HIDDEN)) for name, cell in before.items()]
    meanings = "", "The rows that the cut was chosen on.", "The rows that were held back."
    return Table(f"At {cutting.name(development)}", ("Figure", "Development", "Test"), rows, meanings)


def _chart(development: Snapshot, test: Snapshot | None) -> Chart:
    """Only the one cut is drawn: a curve through the test rows would try every cut on them."""
    names = "Precision (share right)", "Recall (share found)"

    def dots(series: int, side: str, part: Snapshot) -> Dots:
        rates, intervals = (part.matrix.precision, part.matrix.recall), _intervals(part)
        low, high = np.array([ends or (np.nan, np.nan) for ends in intervals]).T

        def describe(at: int) -> str:
            return f"{names[at]} on the {side} rows: {percent(rates[at])}\nLikely {span(intervals[at])}"

        x = np.arange(2, dtype=np.float64) + (series - 0.5) / 5
        return Dots(x, np.array(rates, dtype=np.float64), low, high, ink=series, name=side, describe=describe)

    return Chart(
        "Does the cut hold up?",
        Axis("", (-0.4, 1.9), ticks=tuple(enumerate(names))),
        Axis("Share"),
        (dots(0, "development", development), *([dots(1, "test", test)] if test else [])),
        meaning="Each line is the likely range of its dot. A test dot far below its neighbour shows a lucky cut.",
    )


def _intervals(part: Snapshot) -> tuple[tuple[float, float] | None, tuple[float, float] | None]:
    return part.precision_interval, part.recall_interval
