"""The local record of unexpected errors. It says where in the code they arose, and nothing about the data."""

import platform
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path
from traceback import walk_tb

from PySide6.QtCore import QIODevice, QSaveFile, QStandardPaths, qVersion

from cutline import __version__

KEPT_ENTRIES = 50
_BETWEEN_ENTRIES = b"\n\n"


def log_path() -> Path:
    folder = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.GenericDataLocation)
    return Path(folder, "Cutline", "errors.log")


def installation() -> str:
    return f"Cutline {__version__} on {platform.platform()}, Python {platform.python_version()}, Qt {qVersion()}"


def _with_causes(error: BaseException | None) -> Iterator[BaseException]:
    seen = set()
    while error is not None and id(error) not in seen:
        seen.add(id(error))
        yield error
        error = error.__cause__ or error.__context__


def _trace(error: BaseException) -> str:
    """Messages, notes and variables can hold cell values, and paths can hold people's names: none is included."""
    frames = [
        f"  {frame.f_globals.get('__name__')}, line {line}, in {frame.f_code.co_qualname}"
        for frame, line in walk_tb(error.__traceback__)
    ]
    return "\n".join([f"{type(error).__module__}.{type(error).__qualname__}", *frames])


def describe(error: BaseException) -> str:
    traces = "\nafter ".join(map(_trace, _with_causes(error)))
    return f"{datetime.now().astimezone():%Y-%m-%d %H:%M:%S %z}\n{installation()}\n{traces}"


def record(entry: str) -> bool:
    """Whether the entry could be saved."""
    path = log_path()
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        earlier = path.read_bytes().split(_BETWEEN_ENTRIES) if path.exists() else []
    except OSError:
        return False
    file = QSaveFile(str(path))
    if not file.open(QIODevice.OpenModeFlag.WriteOnly):
        return False
    file.write(_BETWEEN_ENTRIES.join([*earlier, entry.encode()][-KEPT_ENTRIES:]))
    return file.commit()
