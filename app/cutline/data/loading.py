"""From a source and roles to a dataset."""

from dataclasses import replace
from types import MappingProxyType
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cutline.data.account import Account, Entry
from cutline.data.casting import cast_roles, checked_outcome_values
from cutline.data.columns import Columns
from cutline.data.dataset import Dataset
from cutline.data.limits import too_large_for_memory
from cutline.data.progress import Progress, unwatched
from cutline.data.reading.join import JoinedTable, with_outcomes
from cutline.data.reading.table import FileTable, Request
from cutline.data.refusal import Answer, Question, Refusal
from cutline.data.roles import Roles
from cutline.data.source import Source
from cutline.data.values import categories
from cutline.data.values.numbers import Numbers
from cutline.data.values.outcomes import classify
from cutline.data.wording import listed, quoted

GUESS_ALL = Roles()
FEW_ROWS = 10


def load(
    source: Source, roles: Roles = GUESS_ALL, progress: Progress = unwatched, *, figures_only: bool = False
) -> Dataset:
    """Read the file, guessing what `roles` leaves out. Raises `Question` where in doubt, `Refusal` for bad input.

    With `figures_only`, no copy of the text is kept: there are no `cells`, and further columns come from the file.
    """
    progress(f"Opening {source.name}", 0)
    try:
        return read_dataset(open_columns(FileTable(source, keep_text=not figures_only), progress), roles, progress)
    except MemoryError as error:
        raise too_large_for_memory(source.name) from error


def open_columns(file: FileTable, progress: Progress) -> Columns:
    source = file.source
    if not file.sample and file.sample_is_whole:
        raise Question(f"{source.name} has column names but no rows below them.", about="header_row")
    table = with_outcomes(file, progress)
    if len(table.names) == 1:
        raise Question(
            f"{source.name} seems to have just one column, but an outcome and a score are needed.",
            option_hint="If it has more, say what stands between them with --separator.",
            about="separator",
        )
    return Columns(table)


def read_dataset(columns: Columns, given: Roles, progress: Progress) -> Dataset:
    table = columns.table
    casting = cast_roles(columns, given, progress)
    roles = casting.roles
    if casting.doubt or roles.outcome is None:
        if table.sample_is_whole or len(table.sample) < FEW_ROWS:
            table.scan([], progress)  # a stray quote or a broken row, if there is one, is the likelier cause
        raise casting.doubt or AssertionError
    weight_name = roles.weight or roles.count
    requests: list[Request] = [(roles.outcome, categories.encode)]
    requests += [columns.number_request(name, roles.missing_scores) for name in roles.scores]
    requests += [columns.number_request(weight_name)] if weight_name else []
    parts = table.scan(requests, progress)
    if isinstance(table, JoinedTable):
        table.check_one_outcome_per_key(roles.outcome, progress)

    codes, texts = categories.merge(parts.pop(0))
    values = checked_outcome_values(roles.outcome, texts)
    classes = classify(roles.outcome, values, replace(roles, positive=given.positive))
    label_of_code = classes.labels(values)
    labels = np.array([*label_of_code, -1], np.int8)[codes]
    del codes
    progress("Checking the scores", 1)
    scores = {name: _checked_scores(columns, name, parts.pop(0), roles) for name in roles.scores}
    has_score = np.logical_or.reduce([~np.isnan(score.values) for score in scores.values()])
    weights = (
        _checked_weights(columns, weight_name, parts.pop(0), roles, has_score & (labels >= 0)) if weight_name else None
    )

    unknown = [text for text, label in zip(values, label_of_code, strict=True) if label < 0]
    arrays = {name: score.values for name, score in scores.items()}
    _freeze(labels, weights, *arrays.values())
    return Dataset(
        source=table.source,
        roles=replace(roles, positive=classes.positive, ignore_outcomes=classes.ignored),
        guessed=casting.guessed,
        labels=labels,
        scores=MappingProxyType(arrays),
        weights=weights,
        positive_name=classes.positive,
        negative_name=classes.negative_name,
        account=_account(columns, labels, unknown, scores, has_score, weights),
        _columns=columns,
    )


def _freeze(*arrays: NDArray[Any] | None) -> None:
    for array in arrays:
        if array is not None:
            array.flags.writeable = False


def _checked_scores(columns: Columns, name: str, parts: list[Numbers], roles: Roles) -> Numbers:
    numbers = columns.merge_numbers(name, parts)
    if np.isnan(numbers.values).all():
        raise Question(
            f"The column {quoted(name)} holds no numbers, so it cannot be the score.",
            option_hint="Name another column with --score COL.",
            about="scores",
        )
    if numbers.odd:
        raise _ask_about_text(columns.place(name, min(numbers.odd.values())), list(numbers.odd), roles)
    return numbers


def _ask_about_text(place: str, texts: list[str], roles: Roles) -> Question:
    others = f" Neither {'is' if len(texts) == 2 else 'are'} {listed(texts[1:], most=4)}." if texts[1:] else ""
    label = f"Treat {quoted(texts[0]) if len(texts) == 1 else 'these'} as no score"
    return Question(
        f"{quoted(texts[0])} on {place} is not a number.{others}",
        option_hint="If it means that there is no score, say so with --missing-score TEXT.",
        about="missing_scores",
        answers=[Answer(label, roles={"missing_scores": (*roles.missing_scores, *texts)})],
    )


def _checked_weights(
    columns: Columns, name: str, parts: list[Numbers], roles: Roles, needed: NDArray[np.bool_]
) -> NDArray[np.float64]:
    numbers = columns.merge_numbers(name, parts)
    columns.check_no_text(name, numbers)
    noun, blank = "count" if roles.count else "weight", np.isnan(numbers.values)
    weights = np.where(blank, 0.0, numbers.values)
    faults = {"negative": weights < 0, "infinite": np.isinf(weights)}
    if roles.count:
        faults["not a whole number"] = weights != np.round(weights)
    for fault, rows in faults.items():
        if rows.any():
            row = int(rows.argmax())
            raise Refusal(f"The {noun} {weights[row]:g} on {columns.place(name, row)} is {fault}.")
    if (blank & needed).any() and not roles.skip_unweighted:
        raise Question(
            f"The {noun} is missing on {columns.place(name, int((blank & needed).argmax()))}.",
            option_hint="Leave such rows out with --skip-unweighted.",
            about="skip_unweighted",
            answers=[Answer("Leave such rows out", roles={"skip_unweighted": True})],
        )
    if not weights.any():
        raise Refusal(f"Every {noun} in the column {quoted(name)} is 0, which leaves no rows.")
    return weights


def _account(
    columns: Columns,
    labels: NDArray[np.int8],
    unknown_outcomes: list[str],
    scores: dict[str, Numbers],
    has_score: NDArray[np.bool_],
    weights: NDArray[np.float64] | None,
) -> Account:
    table, index = columns.table, columns.table.file.index
    no_outcome = labels < 0
    weighs = np.ones(len(labels), np.bool_) if weights is None else weights > 0
    entries = [Entry.of("with no outcome", no_outcome, index.line_of, unknown_outcomes)]
    for name, score in scores.items():
        entries.append(
            Entry.of(f"with no score in {quoted(name)}", np.isnan(score.values), index.line_of, score.missing)
        )
    entries.append(Entry.of("skipped: weight or count is 0 or missing", ~weighs, index.line_of))
    entries += [tally.entry(f"skipped: {reason}") for reason, tally in index.skipped.items()]
    kept, scored = int(np.count_nonzero(weighs)), int(np.count_nonzero(weighs & has_score))
    unknown = int(np.count_nonzero(weighs & has_score & no_outcome))
    return Account(
        used=scored - unknown,
        no_outcome=unknown,
        no_score=kept - scored,
        skipped=len(labels) - kept + sum(tally.rows for tally in index.skipped.values()),
        entries=tuple(entry for entry in entries if entry.rows),
        join=table.account if isinstance(table, JoinedTable) else None,
    )
