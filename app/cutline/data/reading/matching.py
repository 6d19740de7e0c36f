"""Which row of the outcomes file belongs to each row of the file of scores."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from cutline.data.account import EXAMPLES, Entry, JoinAccount
from cutline.data.progress import Progress
from cutline.data.reading.table import FileTable
from cutline.data.refusal import Answer, Question
from cutline.data.values.arrays import Texts, from_numpy, positions_in, texts_of, to_numpy
from cutline.data.values.missing import MISSING
from cutline.data.wording import quoted

Rows = NDArray[np.int32]
ROWS_AT_ONCE = 1 << 20


@dataclass(frozen=True)
class KeyColumn:
    table: FileTable
    name: str
    keys: Texts

    @property
    def file_name(self) -> str:
        return self.table.source.name

    def entry(self, reason: str, chosen: NDArray[np.bool_]) -> Entry:
        examples = self.keys.take(from_numpy(np.flatnonzero(chosen)[:EXAMPLES])).to_pylist()
        return Entry.of(f"in {self.file_name}, {reason}", chosen, self.table.index.line_of, examples)


class Matching:
    """A missing key matches nothing. Of the rows that share a key in the outcomes file, one is chosen."""

    def __init__(self, here: KeyColumn, there: KeyColumn, progress: Progress) -> None:
        self._here, self._there = here, there
        source = here.table.source
        progress("Matching the two files", 0)
        keys = pa.concat_arrays([here.keys, there.keys])
        encoded = (_loosened(keys) if source.loose_keys else keys).dictionary_encode()
        progress("Matching the two files", 0.5)
        is_missing = positions_in(pc.utf8_lower(encoded.dictionary), texts_of(list(MISSING))) >= 0
        codes_here, codes_there = np.split(to_numpy(encoded.indices), [len(here.keys)])
        first_here = _row_of_code(codes_here, is_missing, last=False)
        chosen_there = _row_of_code(codes_there, is_missing, last=source.repeated_keys == "last")
        self.row_there = chosen_there[codes_here]
        """For each row of scores, or -1."""
        self._row_here = first_here[codes_there]
        self._chosen_here, self._chosen_there = first_here[codes_here], chosen_there[codes_there]
        progress("Matching the two files", 0.9)
        if source.loose_keys is None:
            self._check_spelling()
        self._check_any_match()

    def duplicates(self) -> tuple[NDArray[np.intp], Rows]:
        """The matched rows of the outcomes file that were passed over, and for each the one that was chosen."""
        passed_over = np.flatnonzero(_is_repeat(self._chosen_there) & (self._row_here >= 0))
        return passed_over, self._chosen_there[passed_over]

    def account(self) -> JoinAccount:
        here, there = self._here, self._there
        skipped = there.table.index.skipped.items()
        return JoinAccount(
            file=there.file_name,
            matched=int(np.count_nonzero(self.row_there >= 0)),
            unmatched_here=here.entry(f"not found in {there.file_name}", self.row_there < 0),
            unmatched_there=there.entry(f"not found in {here.file_name}", self._row_here < 0),
            repeated_here=here.entry("with a duplicate key: kept", _is_repeat(self._chosen_here)),
            repeated_there=there.entry("with a duplicate key: not used", _is_repeat(self._chosen_there)),
            skipped_there=tuple(tally.entry(f"in {there.file_name}, skipped: {why}") for why, tally in skipped),
        )

    def _check_spelling(self) -> None:
        """A spreadsheet turns 007 into 7, which must not pass for a row with no outcome."""
        unmatched = self._here.keys.take(from_numpy(np.flatnonzero((self.row_there < 0) & (self._chosen_here >= 0))))
        unused = self._there.keys.take(from_numpy(np.flatnonzero(self._row_here < 0)))
        near = positions_in(_loosened(unmatched), _loosened(unused)) if len(unused) else np.empty(0, np.int32)
        for row in np.flatnonzero(near >= 0)[:1]:
            raise Question(
                f"{self._here.file_name} has the key {quoted(unmatched[row].as_py())} and {self._there.file_name} has "
                f"{quoted(unused[near[row]].as_py())}. Are keys like these the same?",
                option_hint="Say so with --loose-keys or --no-loose-keys.",
                about="loose_keys",
                answers=[Answer("The same", {"loose_keys": True}), Answer("Different", {"loose_keys": False})],
            )

    def _check_any_match(self) -> None:
        if not (self.row_there >= 0).any():
            raise Question(
                f"No key in the column {quoted(self._here.name)} of {self._here.file_name} occurs in the column "
                f"{quoted(self._there.name)} of {self._there.file_name}. Choose the columns that the files share.",
                option_hint="Name them with --key COL=COL_THERE.",
                about="key",
            )


def _row_of_code(codes: Rows, is_missing: NDArray[np.bool_], *, last: bool) -> Rows:
    """For each code, its first or last row, or -1."""
    rows = np.arange(len(codes), dtype=np.int32)
    found = np.full(len(is_missing), -1 if last else len(codes), np.int32)
    for start in range(0, len(codes), ROWS_AT_ONCE):
        part = slice(start, start + ROWS_AT_ONCE)
        (np.maximum if last else np.minimum).at(found, codes[part], rows[part])
    found[is_missing | (found == len(codes))] = -1
    return found


def _is_repeat(chosen: Rows) -> NDArray[np.bool_]:
    return np.asarray((chosen >= 0) & (chosen != np.arange(len(chosen))))


def _loosened(keys: Texts) -> Texts:
    return pc.replace_substring_regex(pc.utf8_lower(keys), r"^0*([0-9]+)(?:[.,]0+)?$", r"\1")
