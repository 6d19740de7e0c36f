"""One file as columns of text."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing
from itertools import chain
from os import cpu_count
from typing import Any, Protocol, TypeVar

import numpy as np
from numpy.typing import NDArray

from cutline.data.limits import LONGEST_ROW, check_size
from cutline.data.progress import Progress
from cutline.data.reading import blocks
from cutline.data.reading.formats import TextStream, fingerprint_of
from cutline.data.reading.index import RowIndex, spans
from cutline.data.reading.layout import find_layout
from cutline.data.reading.parsing import parse
from cutline.data.reading.private_copy import PrivateCopy
from cutline.data.reading.strays import ABOVE_HEADER
from cutline.data.source import Source
from cutline.data.values.arrays import Texts

Item = TypeVar("Item")
Result = TypeVar("Result")
Request = tuple[str, Callable[[Texts], Any]]
"""A column's name, and what to make of each part of it."""

WORKERS = min(cpu_count() or 1, 6)
HEAD_BYTES, HEAD_LINES = 1 << 19, 50
MEMORY_PER_CELL = 16


class Table(Protocol):
    """What loading needs of a file, or of two joined files."""

    source: Source
    names: tuple[str, ...]
    sample: Sequence[list[str]]
    sample_is_whole: bool

    @property
    def file(self) -> "FileTable":
        """The file that the rows come from."""

    def scan(self, requests: Sequence[Request], progress: Progress) -> list[list[Any]]:
        """One pass over all rows. For each request, its results for the parts of its column, in order."""

    def cells(self, rows: NDArray[np.integer[Any]]) -> list[list[str]]: ...

    def file_of(self, name: str) -> "FileTable": ...


class FileTable:
    """Knows its layout at once, and its rows after the first scan. Later scans and `cells` are safe on any thread."""

    def __init__(self, source: Source, *, keep_text: bool) -> None:
        """Without `keep_text`, each scan reads the file again and there are no `cells`."""
        self.source = source
        self.stream = TextStream(source)
        self.layout = find_layout(self.stream, *self._head())
        self.names = self.layout.names
        self.sample: Sequence[list[str]] = self.layout.sample
        self.sample_is_whole = self.layout.sample_is_whole
        self.index = RowIndex()
        self._keep_text = keep_text
        self._scanned = False
        self._copy: PrivateCopy | None = None
        self._fingerprint: str | None = None

    @property
    def file(self) -> "FileTable":
        return self

    def scan(self, requests: Sequence[Request], progress: Progress) -> list[list[Any]]:
        wanted = [self.names.index(name) for name, _ in requests]
        new_copy = PrivateCopy(self.source.name) if self._keep_text and not self._scanned else None
        index, places = RowIndex(), []
        for line, text in self.layout.above:
            index.skip(ABOVE_HEADER, line, text)

        def converted(rows: blocks.Rows) -> list[Any]:
            return [convert(rows.columns[at]) for at, (_, convert) in zip(wanted, requests, strict=True)]

        def work(block: blocks.Block) -> list[tuple[blocks.Block, blocks.Rows, list[Any]]]:
            return [(piece, rows, converted(rows)) for piece, rows in parse(block, wanted, self.layout, self.source)]

        parts = []
        with closing(self._copy.chunks() if self._copy else self.stream.chunks()) as chunks:
            text_blocks = blocks.split(new_copy.recording(chunks) if new_copy else chunks, self.layout, self.source)
            parsed = _in_parallel(work, self._within_limits(text_blocks, len(requests)))
            for block, rows, results in chain.from_iterable(parsed):
                progress(f"Reading {self.source.name}", block.share)
                parts.append(results)
                index.add(rows)
                if new_copy:
                    places.append(spans(block, rows))
        if new_copy:
            self._starts, self._lengths = (np.concatenate(each) for each in zip(*places, strict=True))
            self._fingerprint = None if self.stream.verbatim else self.stream.fingerprint(progress)
            self._copy = new_copy
            self.stream.release()
        self.index, self._scanned = index, True
        return [list(each) for each in zip(*parts, strict=True)]

    def cells(self, rows: NDArray[np.integer[Any]]) -> list[list[str]]:
        if self._copy is None:
            raise RuntimeError("A table that was loaded for its figures only has no cells.")
        starts = self._starts[rows].astype(np.int64)
        records = self.layout.dialect.cells(self._copy.pieces(starts.tolist(), (starts + self._lengths[rows]).tolist()))
        width = len(self.names)
        return [cells if len(cells) == width else (cells + [""] * width)[:width] for cells in records]

    def file_of(self, name: str) -> "FileTable":
        return self

    def fingerprint(self, progress: Progress) -> str:
        if self._fingerprint is None:
            copy = self._copy
            self._fingerprint = fingerprint_of(copy.chunks(), progress) if copy else self.stream.fingerprint(progress)
        return self._fingerprint

    def _head(self) -> tuple[bytes, bool]:
        """The start of the text, and whether that is all of it."""
        head = b""
        with closing(self.stream.chunks()) as chunks:
            for chunk, _ in chunks:
                head += chunk
                for size in (HEAD_BYTES, 4 * HEAD_BYTES, LONGEST_ROW):
                    crossed = len(head) - len(chunk) <= size < len(head)
                    if crossed and (size == LONGEST_ROW or len(head[:size].splitlines()) > HEAD_LINES):
                        return head[:size], False
        return head, True

    def _within_limits(self, text_blocks: Iterable[blocks.Block], columns: int) -> Iterator[blocks.Block]:
        for block in text_blocks:
            lines = block.first_line - self.layout.body_line + len(block.line_ends)
            check_size(self.source.name, lines, block.share, MEMORY_PER_CELL * (columns + 1))
            yield block


def _in_parallel(work: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
    """Like `map`, with only a few items under way at a time."""
    under_way: deque[Future[Result]] = deque()
    with ThreadPoolExecutor(WORKERS, thread_name_prefix="cutline-reading") as pool:
        for item in items:
            under_way.append(pool.submit(work, item))
            if len(under_way) > WORKERS + 1:
                yield under_way.popleft().result()
        while under_way:
            yield under_way.popleft().result()
