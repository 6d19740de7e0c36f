"""A column as codes into its distinct texts."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from cutline.data.values.arrays import Cells, Texts, as_texts, texts_of, to_numpy

TEXTS_AT_ONCE = 100_000


def encode(cells: Cells) -> Any:
    """One part of a column, for `merge`."""
    return as_texts(cells).dictionary_encode()


def merge(parts: Sequence[Any]) -> tuple[NDArray[np.int32], Texts]:
    """Each row's code, -1 for a blank, and the trimmed texts in order of appearance."""
    spellings = pa.concat_arrays([texts_of([""]), *(part.dictionary for part in parts)])
    merged = pc.utf8_trim_whitespace(spellings).dictionary_encode()
    code_of_spelling = to_numpy(merged.indices)[1:] - 1
    codes = np.empty(sum(map(len, parts)), np.int32)
    row = spelling = 0
    for part in parts:
        code_of_spelling[spelling:].take(to_numpy(part.indices), out=codes[row : row + len(part)], mode="clip")
        row += len(part)
        spelling += len(part.dictionary)
    return codes, merged.dictionary[1:]


def as_strings(texts: Texts) -> tuple[str, ...]:
    """Converts in pieces, so that other threads get their turn."""
    pieces = (texts[start : start + TEXTS_AT_ONCE].to_pylist() for start in range(0, len(texts), TEXTS_AT_ONCE))
    return tuple(text for piece in pieces for text in piece)
