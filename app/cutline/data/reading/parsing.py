"""From a block to its rows: quickly where it is ordinary, and carefully around an oddity, wherever that lies."""

from collections.abc import Iterator, Sequence

from cutline.data.reading.blocks import Block, Rows, subdivide
from cutline.data.reading.careful import parse_carefully
from cutline.data.reading.layout import Layout
from cutline.data.reading.quick import parse_quickly
from cutline.data.source import Source

PIECE = 1 << 16
"""About how many bytes one oddity slows down."""


def parse(block: Block, wanted: Sequence[int], layout: Layout, source: Source) -> Iterator[tuple[Block, Rows]]:
    """The block with its rows, whole or in pieces."""
    if rows := parse_quickly(block, wanted, layout, source):
        yield block, rows
        return
    for piece in [block] if block.is_last else subdivide(block, PIECE, layout.dialect):
        yield piece, parse_quickly(piece, wanted, layout, source) or parse_carefully(piece, wanted, layout, source)
