"""A virtual screen for programs that need one."""

import os
import signal
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from project import PIPED, from_apt, run

TOOLS = from_apt({"Xvfb": "xvfb", "xdotool": "xdotool", "import": "imagemagick"})


@contextmanager
def running(*command: str | Path, **options: Any) -> Iterator[subprocess.Popen[bytes]]:
    """A program that runs, with its children, for as long as the block does."""
    with subprocess.Popen(command, process_group=0, **(PIPED | options)) as process:
        try:
            yield process
        finally:
            if process.poll() is None:
                os.killpg(process.pid, signal.SIGKILL)


@dataclass(frozen=True)
class Display:
    name: str

    @property
    def environment(self) -> dict[str, str]:
        return {**os.environ, "DISPLAY": self.name, "LC_ALL": "C.UTF-8"}

    def photograph(self, title_pattern: str, picture: Path) -> None:
        run("xdotool", "search", "--sync", "--onlyvisible", "--name", title_pattern, env=self.environment, timeout=120)
        time.sleep(3)  # for the window to paint
        run("import", "-window", "root", picture, env=self.environment)


@contextmanager
def virtual_display(*options: str | Path) -> Iterator[Display]:
    screen = ("-screen", "0", "1366x768x24", *options)
    with running("Xvfb", "-displayfd", "1", "-noreset", *screen, stderr=subprocess.DEVNULL) as server:
        assert server.stdout
        try:
            yield Display(f":{int(server.stdout.readline())}")
        finally:
            server.terminate()  # gently, so that it removes its socket
            server.wait()
