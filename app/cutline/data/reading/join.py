"""A file of scores with the columns of an outcomes file beside it. The first file's rows stay exactly as they are."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from cutline.data.guessing.key import guess_keys
from cutline.data.progress import Progress
from cutline.data.reading.layout import distinct_names
from cutline.data.reading.matching import KeyColumn, Matching
from cutline.data.reading.opening import open_table
from cutline.data.reading.table import FileTable, Request, Table
from cutline.data.refusal import Answer, Question, Refusal
from cutline.data.source import FOR_OUTCOMES_FILE, Source
from cutline.data.values import categories
from cutline.data.values.arrays import Cells, Texts, as_texts, from_numpy, texts_of
from cutline.data.values.outcomes import value_key
from cutline.data.wording import quoted

FIELDS_THERE = FOR_OUTCOMES_FILE | {field: field for field in ("multiline_cells", "uneven_rows")}
"""The outcomes file's layout is its own, but answers about odd rows hold for both files."""


def with_outcomes(file: FileTable, progress: Progress) -> Table:
    source = file.source
    if source.outcomes_file:
        return JoinedTable(file, source.outcomes_file, progress)
    if source.key:
        raise Refusal("A key is of use only with an outcomes file.", option_hint="Add it with --outcomes-file FILE.")
    return file


class JoinedTable:
    def __init__(self, file: FileTable, outcomes_file: Path, progress: Progress) -> None:
        self.file, self.source = file, file.source
        self.other = open_outcomes_file(file.source, outcomes_file, progress)
        self.key, self.other_key = guess_keys(file, self.other)
        here = KeyColumn(file, self.key, _whole(file, self.key, progress))
        with _about_outcomes_file(outcomes_file):
            there = KeyColumn(self.other, self.other_key, _whole(self.other, self.other_key, progress))
        matching = Matching(here, there, progress)
        self.account = matching.account()
        self._match, self._duplicates = matching.row_there, matching.duplicates()

        self._added = [at for at, name in enumerate(self.other.names) if name != self.other_key]
        self.names = distinct_names([*file.names, *(self.other.names[at] for at in self._added)])
        self.sample: Sequence[list[str]] = self._widened(file.sample, np.arange(len(file.sample)))
        self.sample_is_whole = file.sample_is_whole

    def scan(self, requests: Sequence[Request], progress: Progress) -> list[list[Any]]:
        own = [request for request in requests if request[0] in self.file.names]
        results = iter(self.file.scan(own, progress) if own else [])
        return [
            next(results) if name in self.file.names else [convert(self._joined(name, progress))]
            for name, convert in requests
        ]

    def cells(self, rows: NDArray[np.integer[Any]]) -> list[list[str]]:
        return self._widened(self.file.cells(rows), rows)

    def file_of(self, name: str) -> FileTable:
        return self.file if name in self.file.names else self.other

    def check_one_outcome_per_key(self, name: str, progress: Progress) -> None:
        unused, used = self._duplicates
        if name in self.file.names or self.source.repeated_keys or not len(unused):
            return
        codes, texts = categories.merge([categories.encode(self._column_there(name, progress))])
        outcomes = np.unique([*map(value_key, texts.to_pylist()), ""], return_inverse=True)[1][codes]
        for clash in np.flatnonzero(outcomes[unused] != outcomes[used])[:1]:
            key = self.other.cells(used[[clash]])[0][self.other.names.index(self.other_key)]
            first, second = (self.other.index.line_of(rows[clash]) for rows in (used, unused))
            raise Question(
                f"{self.other.source.name} repeats the key {quoted(key)} with different outcomes, "
                f"on lines {first:,} and {second:,}. Which of the duplicates counts?",
                option_hint="Say which with --repeated-keys first or --repeated-keys last.",
                about="repeated_keys",
                answers=[Answer(f"The {which} one", {"repeated_keys": which}) for which in ("first", "last")],
            )

    def _column_there(self, name: str, progress: Progress) -> Texts:
        name_there = self.other.names[self._added[self.names.index(name) - len(self.file.names)]]
        return _whole(self.other, name_there, progress).cast(pa.string())

    def _joined(self, name: str, progress: Progress) -> Texts:
        return pa.concat_arrays([texts_of([""]), self._column_there(name, progress)]).take(from_numpy(self._match + 1))

    def _widened(self, cells: Sequence[list[str]], rows: NDArray[np.integer[Any]]) -> list[list[str]]:
        match = self._match[rows[rows < len(self._match)]]
        found, blank = iter(self.other.cells(match[match >= 0])), [""] * len(self.other.names)
        others = (next(found) if row >= 0 else blank for row in match.tolist())
        return [own + [other[at] for at in self._added] for own, other in zip(cells, others, strict=False)]


def open_outcomes_file(source: Source, path: Path, progress: Progress) -> FileTable:
    own = Source(path, **{field: getattr(source, there) for field, there in FIELDS_THERE.items()})
    with _about_outcomes_file(path):
        return open_table(own, progress, keep_text=True)


@contextmanager
def _about_outcomes_file(path: Path) -> Iterator[None]:
    try:
        yield
    except Refusal as refusal:
        answers, hint = [], ""
        if isinstance(refusal, Question) and (there := FIELDS_THERE.get(here := refusal.about)):
            answers = [Answer(each.label, {there: each.source[here]}) for each in refusal.answers]
            hint = refusal.option_hint.replace(f"--{here}".replace("_", "-"), f"--{there}".replace("_", "-"))
        cause = f"There is a problem with the outcomes file, {path.name}. {refusal}"
        raise Question(cause, option_hint=hint, about="outcomes_file", answers=answers) from refusal


def _whole(table: FileTable, name: str, progress: Progress) -> Texts:
    def trimmed(cells: Cells) -> Texts:
        return pc.utf8_trim_whitespace(as_texts(cells)).cast(pa.large_string())

    return pa.concat_arrays(table.scan([(name, trimmed)], progress)[0])
