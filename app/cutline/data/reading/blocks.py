"""The text below the header, cut into blocks of whole records."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from cutline.data.limits import LONGEST_ROW, line_too_long
from cutline.data.reading.formats import Chunks
from cutline.data.reading.layout import Layout
from cutline.data.reading.quotes import check_quotes_close
from cutline.data.reading.records import Dialect, line_ends
from cutline.data.source import Source
from cutline.data.values.arrays import Texts

TAIL = 4096
"""At least this many bytes form the last block, in which footers are looked for."""


@dataclass(frozen=True)
class Block:
    text: bytes
    start: int
    first_line: int
    line_ends: NDArray[np.intp]
    share: float
    is_last: bool


@dataclass(frozen=True)
class Rows:
    """What a block holds."""

    columns: dict[int, Texts]
    lines: Sequence[int]
    starts: NDArray[np.int32]
    """Where each row lies within the block."""
    ends: NDArray[np.int32]
    skipped: Sequence[tuple[str, int, bytes]] = ()
    """The reason, line number and text of each line that is no row."""
    empty_lines: Sequence[int] = ()
    """Lines with no text at all, which can be too many to go into `skipped` one by one."""


def split(chunks: Chunks, layout: Layout, source: Source) -> Iterator[Block]:
    pending, start, line = b"", layout.body_start, layout.body_line
    above_body = layout.body_start
    for chunk, share in chunks:
        pending += chunk[above_body:]
        above_body = max(0, above_body - len(chunk))
        if end := layout.dialect.last_record_end(pending, max(0, len(pending) - TAIL)):
            text, pending = pending[:end], pending[end:]
            block = Block(text, start, line, line_ends(text), share, is_last=False)
            start, line = start + end, line + len(block.line_ends)
            yield block
        elif len(pending) > LONGEST_ROW:
            check_quotes_close(pending, line, layout)
            raise line_too_long(source.name, line)
    check_quotes_close(pending, line, layout)
    yield Block(pending, start, line, line_ends(pending), 1.0, is_last=True)


def subdivide(block: Block, size: int, dialect: Dialect) -> Iterator[Block]:
    text, start, line = block.text, block.start, block.first_line
    while text:
        end = (len(text) > size and dialect.last_record_end(text, size)) or len(text)
        piece = Block(text[:end], start, line, line_ends(text[:end]), block.share, is_last=False)
        text, start, line = text[end:], start + end, line + len(piece.line_ends)
        yield piece
