"""Runs `cutline.sheet_parser`. The library that it calls cannot be interrupted, and aborts if memory runs out."""

import pickle
import sys
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from pathlib import Path
from subprocess import DEVNULL, PIPE, Popen
from typing import Any, Self

import cutline
from cutline.data import limits
from cutline.data.progress import Progress
from cutline.data.refusal import Unreadable
from cutline.sheet_parser import COMMAND

SECONDS_BETWEEN_LOOKS = 0.02


class ParserProcess:
    """Raises `ValueError` where the parser cannot read the file. Leaving the `with` block ends the process."""

    def __init__(self, path: Path, progress: Progress) -> None:
        self._path, self._progress, self._share = path, progress, 0.0
        self._reserve = min(limits.MEMORY_RESERVE, limits.free_memory() // 2)
        self._listener = ThreadPoolExecutor(1, thread_name_prefix="cutline-workbook")
        program = [sys.executable] if getattr(sys, "frozen", False) else [sys.executable, "-m", cutline.__name__]
        home = Path(cutline.__file__).parents[1]  # where -m finds this very Cutline, and none of the user's files
        try:
            self._child: Any = Popen([*program, COMMAND], stdin=PIPE, stdout=PIPE, stderr=DEVNULL, cwd=home)
        except OSError as error:
            raise Unreadable(
                f"Cutline could not start its reader for workbooks: {error.strerror}. Save {path.name} as CSV."
            ) from error

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._child.kill()
        self._listener.shutdown()
        with suppress(OSError), self._child:  # closes the pipes and waits
            pass

    def open(self) -> dict[str, bool]:
        """For each sheet's name, whether it is visible."""
        return dict(self._ask(str(self._path.absolute())))

    def text(self, sheet: str) -> Iterator[tuple[bytes, float]]:
        """Pieces of whole lines, each with the share done. Only one sheet can be under way."""
        piece = self._ask(sheet)
        while piece:
            yield piece
            self._share = piece[1]
            piece = self._ask(None)

    def _ask(self, request: str | None) -> Any:
        reply = self._listener.submit(self._exchange, request)
        while True:
            self._progress(f"Opening {self._path.name}", self._share)
            if limits.free_memory() < self._reserve:
                raise MemoryError
            if wait([reply], SECONDS_BETWEEN_LOOKS).done:
                return reply.result()

    def _exchange(self, request: str | None) -> Any:
        try:
            pickle.dump(request, self._child.stdin)
            self._child.stdin.flush()
            reply = pickle.load(self._child.stdout)
        except (OSError, EOFError, pickle.UnpicklingError) as death:
            raise Unreadable(
                f"Reading {self._path.name} failed, most likely because its cells do not fit in this computer's free "
                "memory. Delete the sheets, rows and columns that you do not need, or save the sheet as CSV."
            ) from death
        if isinstance(reply, Exception):
            raise reply
        return reply
