"""A file of scores with the columns of an outcomes file beside it. The first file's rows stay exactly as they are."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from cutline.data.account import EXAMPLES, Entry, JoinAccount
from cutline.data.guessing.key import guess_keys
from cutline.data.progress import Progress
from cutline.data.reading.layout import distinct_names
from cutline.data.reading.table import FileTable, Request, Table
from cutline.data.refusal import Answer, Question, Refusal
from cutline.data.source import Source
from cutline.data.values import categories
from cutline.data.values.arrays import Texts, from_numpy, positions_in, texts_of, to_numpy
from cutline.data.values.missing import MISSING
from cutline.data.values.outcomes import value_key
from cutline.data.wording import quoted


def with_outcomes(file: FileTable, progress: Progress) -> Table:
    path = file.source.outcomes_file
    return file if path is None else JoinedTable(file, path, progress)


class JoinedTable:
    def __init__(self, file: FileTable, outcomes_file: Path, progress: Progress) -> None:
        self.file, self.source = file, file.source
        self.other = open_outcomes_file(file.source, outcomes_file)
        self.key, self.other_key = guess_keys(file, self.other)
        keys = _whole(file, self.key, progress)
        with _about_outcomes_file(outcomes_file):
            self._other_keys = _whole(self.other, self.other_key, progress)
        if self.source.loose_keys:
            keys, self._other_keys = _loosened(keys), _loosened(self._other_keys)
        self._match = self._find(keys, self._other_keys)
        """For each row, its row in the other file, or -1."""
        self._check_spelling(keys)
        self.account = self._account(keys)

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

    def name_there(self, name: str) -> str:
        return self.other.names[self._added[self.names.index(name) - len(self.file.names)]]

    def check_one_outcome_per_key(self, name: str, progress: Progress) -> None:
        if name in self.file.names or self.source.repeated_keys or not self.account.repeated_there.rows:
            return
        codes, texts = categories.merge([categories.encode(_whole(self.other, self.name_there(name), progress))])
        keys = [value_key(text) for text in texts.to_pylist()]
        outcomes = np.unique([*keys, ""], return_inverse=True)[1][codes]
        chosen = self._find(self._other_keys, self._other_keys)
        clashes = np.flatnonzero(np.isin(chosen, self._match[self._match >= 0]) & (outcomes != outcomes[chosen]))
        if len(clashes):
            row, line_of = int(clashes[0]), self.other.index.line_of
            raise Question(
                f"{self.other.source.name} repeats the key {quoted(self._other_keys[row].as_py())} with different "
                f"outcomes, on lines {line_of(chosen[row]):,} and {line_of(row):,}. Which of the duplicates counts?",
                option_hint="Say which with --repeated-keys first or --repeated-keys last.",
                about="repeated_keys",
                answers=[Answer(f"The {which} one", {"repeated_keys": which}) for which in ("first", "last")],
            )

    def _find(self, keys: Texts, among: Texts) -> NDArray[np.int32]:
        if self.source.repeated_keys == "last":
            from_end = positions_in(keys, among[::-1])
            found = np.where(from_end < 0, -1, len(among) - 1 - from_end)
        else:
            found = positions_in(keys, among)
        return np.where(_is_missing(keys), np.int32(-1), found)

    def _check_spelling(self, keys: Texts) -> None:
        """A spreadsheet turns 007 into 7, which must not pass for a row with no outcome."""
        if self.source.loose_keys is None and (self._match < 0).any():
            unmatched = keys.take(from_numpy(np.flatnonzero(self._match < 0)))
            unused = self._other_keys.filter(pc.invert(pc.is_in(self._other_keys, value_set=keys)))
            near = self._find(_loosened(unmatched), _loosened(unused))
            if (near >= 0).any():
                row = int(np.argmax(near >= 0))
                raise Question(
                    f"{self.source.name} has the key {quoted(unmatched[row].as_py())} and {self.other.source.name} has "
                    f"{quoted(unused[near[row]].as_py())}. Are keys like these the same?",
                    option_hint="Say so with --loose-keys or --no-loose-keys.",
                    about="loose_keys",
                    answers=[Answer("The same", {"loose_keys": True}), Answer("Different", {"loose_keys": False})],
                )
        if not (self._match >= 0).any():
            raise Question(
                f"No key in the column {quoted(self.key)} of {self.source.name} occurs in the column "
                f"{quoted(self.other_key)} of {self.other.source.name}. Choose the columns that the files share.",
                option_hint="Name them with --key COL=COL_THERE.",
                about="key",
            )

    def _account(self, keys: Texts) -> JoinAccount:
        def entry(reason: str, table: FileTable, texts: Texts, chosen: NDArray[np.bool_]) -> Entry:
            examples = texts.take(from_numpy(np.flatnonzero(chosen)[:EXAMPLES])).to_pylist()
            return Entry.of(reason, chosen, table.index.line_of, examples)

        here, there, others = self.source.name, self.other.source.name, self._other_keys
        return JoinAccount(
            file=there,
            matched=int(np.count_nonzero(self._match >= 0)),
            unmatched_here=entry(f"in {here}, not found in {there}", self.file, keys, self._match < 0),
            unmatched_there=entry(f"in {there}, not found in {here}", self.other, others, self._find(others, keys) < 0),
            repeated_here=entry(f"in {here} with a duplicate key, kept", self.file, keys, self._is_repeat(keys)),
            repeated_there=entry(
                f"in {there} with a duplicate key, unused", self.other, others, self._is_repeat(others)
            ),
            skipped_there=tuple(tally.entry(f"in {there}: {why}") for why, tally in self.other.index.skipped.items()),
        )

    def _is_repeat(self, keys: Texts) -> NDArray[np.bool_]:
        chosen = self._find(keys, keys)
        return np.asarray((chosen >= 0) & (chosen != np.arange(len(keys))))

    def _joined(self, name: str, progress: Progress) -> Texts:
        texts = pa.concat_arrays([texts_of([""]), _whole(self.other, self.name_there(name), progress)])
        return texts.take(from_numpy(self._match + 1))

    def _widened(self, cells: Sequence[list[str]], rows: NDArray[np.integer[Any]]) -> list[list[str]]:
        match = self._match[rows[rows < len(self._match)]]
        found, blank = iter(self.other.cells(match[match >= 0])), [""] * len(self.other.names)
        others = (next(found) if row >= 0 else blank for row in match.tolist())
        return [own + [other[at] for at in self._added] for own, other in zip(cells, others, strict=False)]


def open_outcomes_file(source: Source, path: Path) -> FileTable:
    """The second file's layout is its own, but answers about odd rows hold for both files."""
    own = Source(path, source.outcomes_sheet, multiline_cells=source.multiline_cells, uneven_rows=source.uneven_rows)
    with _about_outcomes_file(path):
        return FileTable(own, keep_text=True)


@contextmanager
def _about_outcomes_file(path: Path) -> Iterator[None]:
    try:
        yield
    except Refusal as refusal:
        about, answers = (refusal.about, refusal.answers) if isinstance(refusal, Question) else ("", ())
        hint = refusal.option_hint.replace("--sheet", "--outcomes-sheet")
        if about == "sheet":
            answers = tuple(Answer(each.label, {"outcomes_sheet": each.label}) for each in answers)
        elif about not in ("multiline_cells", "uneven_rows"):
            answers, hint = (), ""
        cause = f"There is a problem with the outcomes file, {path.name}. {refusal}"
        raise Question(cause, option_hint=hint, about="outcomes_file", answers=answers) from refusal


def _whole(table: FileTable, name: str, progress: Progress) -> Texts:
    return pa.concat_arrays(table.scan([(name, pc.utf8_trim_whitespace)], progress)[0])


def _is_missing(keys: Texts) -> NDArray[np.bool_]:
    return to_numpy(pc.is_in(pc.utf8_lower(keys), value_set=texts_of(list(MISSING))))


def _loosened(keys: Texts) -> Texts:
    return pc.replace_substring_regex(pc.utf8_lower(keys), r"^0*([0-9]+)(?:[.,]0+)?$", r"\1")
