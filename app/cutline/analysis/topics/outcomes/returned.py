"""Reading an audit that came back: in any order, in any format that Cutline opens, and perhaps only partly done."""

from itertools import product
from pathlib import Path
from typing import NamedTuple

import numpy as np

from cutline.analysis.columns import Filter, Grouping, groups_of
from cutline.analysis.formats import plural
from cutline.analysis.slow import report_progress, slow
from cutline.analysis.topics.outcomes.drawing import CODE_COLUMN, Code, Frame, outcome_heading
from cutline.data import Dataset, Refusal, Source
from cutline.data.columns import Columns
from cutline.data.reading.opening import open_table
from cutline.data.values.missing import is_missing
from cutline.data.values.outcomes import synonyms, value_key
from cutline.metrics import NEGATIVE, NO_OUTCOME, POSITIVE
from cutline.metrics.arrays import Ints
from cutline.metrics.ladder import Ladder

STEP = "Reading the audit"


class Returned(NamedTuple):
    rows: Ints
    """The file's row of each case that was filled in."""
    labels: Ints
    drawn: int
    strata: Ints
    """The stratum of every row of the file. Those that the audit could not have drawn share the last."""


@slow(STEP, keep=2)
def returned_audit(dataset: Dataset, path: Path, version: int, filters: tuple[Filter, ...]) -> Returned:
    """Another `version` reads the file anew."""
    answers = _answers(dataset, path)
    filled = {code: label for code, label in sorted(answers.items()) if label != NO_OUTCOME}
    if not filled:
        raise Refusal(f"No outcome has been filled in yet in {path.name}.")
    first = next(iter(filled))
    if len({(code.stamp, code.drawn) for code in answers}) > 1 or len({code.number for code in answers}) < len(answers):
        raise Refusal(f"{path.name} mixes rows of several audits, or its codes were changed.")
    frame = _frame_stamped(dataset, filters, first.stamp, path)
    ladder = Ladder(np.ones(len(frame.rows), dtype=bool), frame.keys, frame.counts, 1.0)
    codes = Code(*np.array(list(filled)).T)
    bounds = np.unique([0, ladder.total, *(end for code in answers for end in (code.start, code.stop))])
    report_progress(STEP, 0.8)
    strata = np.full(dataset.rows, len(bounds) - 1, dtype=np.int32)
    strata[frame.rows] = ladder.key_at(bounds[1:] - 1).searchsorted(frame.keys)
    rows, claimed = np.asarray(codes.row), bounds.searchsorted(codes.start)
    if rows.max() >= dataset.rows or bounds[-1] > ladder.total or (strata[rows] != claimed).any():
        raise Refusal(f"The column {CODE_COLUMN} of {path.name} was changed, so its rows cannot be matched.")
    if unchecked := np.diff(bounds)[np.bincount(claimed, minlength=len(bounds) - 1) == 0].sum():
        raise Refusal(
            f"{path.name} has {plural(len(filled), 'outcome')} so far, but none from a part of the list that holds "
            f"{plural(unchecked, 'case')}. Fill in more rows, in the order of the sheet."
        )
    return Returned(rows, np.array(list(filled.values())), first.drawn, strata)


def _answers(dataset: Dataset, path: Path) -> dict[Code, int]:
    columns = Columns(open_table(Source(path, uneven_rows="keep"), report_progress, keep_text=False))
    outcome = dataset.roles.outcome or ""

    def cells(heading: str, *starts: str) -> list[str]:
        for name in columns.table.names:
            if name.startswith(starts) or name in (heading, *(start.removesuffix(" (") for start in starts)):
                codes, texts = columns.categories(name, report_progress)
                return np.array([*texts.to_pylist(), ""], dtype=object)[codes].tolist()  # type: ignore[no-any-return]
        raise Refusal(f"{path.name} has no column “{heading}”, so it is not an audit that Cutline drew from this file.")

    texts, outcomes = cells(CODE_COLUMN, f"{CODE_COLUMN} ("), cells(outcome_heading(dataset), f"{outcome} (")
    meanings, answers = _meanings(dataset), dict[Code, int]()
    for row, (text, typed) in enumerate(zip(texts, outcomes, strict=True)):
        code, label = Code.parse(text), meanings.get(value_key(typed), NO_OUTCOME if is_missing(typed) else None)
        if code is None and label == NO_OUTCOME:  # a total or a remark
            continue
        where = f"line {columns.table.file.index.line_of(row):,} of {path.name}"
        if code is None:
            raise Refusal(f"The outcome on {where} has no valid {CODE_COLUMN}. Only cases that were drawn can count.")
        if label is None:
            raise Refusal(
                f"“{typed}” on {where} is not an outcome. "
                f"Write “{dataset.positive_name}” or “{dataset.negative_name}”, or leave the cell empty."
            )
        if {label, answers.get(code)} == {POSITIVE, NEGATIVE}:
            raise Refusal(f"The case on {where} is there twice, with different outcomes.")
        answers[code] = max(label, answers.get(code, NO_OUTCOME))
    return answers


def _meanings(dataset: Dataset) -> dict[str, int]:
    """The label of each outcome that an auditor may write, by its `value_key`."""
    roles = dataset.roles
    classes = groups_of(dataset, Grouping(roles.outcome or "")).names if roles.one_vs_rest else ()
    meanings = {value_key(name): NEGATIVE for name in classes if not is_missing(name)}
    named = {value_key(dataset.negative_name): NEGATIVE, value_key(dataset.positive_name): POSITIVE}
    alike = {word: label for key, label in named.items() for word in synonyms(key)}
    return alike | meanings | named | {value_key(text): NO_OUTCOME for text in roles.ignore_outcomes}


def _frame_stamped(dataset: Dataset, filters: tuple[Filter, ...], stamp: int, path: Path) -> Frame:
    """An audit also serves any other score, and any narrower filter if it was drawn under none."""
    for sign, drawn_under, score in product((-1.0, 1.0), dict.fromkeys([filters, ()]), dataset.scores):
        report_progress(STEP, 0.4)
        frame = Frame.of(dataset, drawn_under, score, sign)
        if frame.stamp == stamp:
            return frame
    raise Refusal(
        f"{path.name} was not drawn from these rows. Open {dataset.source.name} as it was when the audit was drawn, "
        "with the same score and filter."
    )
