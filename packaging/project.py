"""Where things are, and how the build scripts run other programs."""

import runpy
import shutil
import subprocess
import sys
from collections.abc import Callable, Mapping
from pathlib import Path
from string import Template
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
PACKAGING = ROOT / "packaging"
RESOURCES = ROOT / "resources" / "cutline_resources"
BUILD = (ROOT / "build").resolve()
ICONS = BUILD / "icons"
DIST = ROOT / "dist"
VERSION: str = runpy.run_path(str(ROOT / "app" / "cutline" / "__init__.py"))["__version__"]
NOTICES = "THIRD-PARTY-NOTICES.txt"
PIPED: dict[str, Any] = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
"""Under Wine, Python cannot start if its output goes to a file."""


def run(*command: str | Path, **options: Any) -> str:
    """The command's output. If it fails, the build stops and shows that output."""
    settings: dict[str, Any] = PIPED | {"encoding": "utf-8", "errors": "replace", "timeout": 3600} | options
    finished = subprocess.run(command, **settings)
    if finished.returncode:
        output = finished.stdout + (finished.stderr or "")
        sys.exit(f"{output}\nStopped with status {finished.returncode}: {' '.join(map(str, command))}")
    return str(finished.stdout)


def say(step: str) -> None:
    print(step, flush=True)


def require(tools: Mapping[str, str]) -> None:
    """Stop unless every tool is there. Each maps to the way to get it."""
    if missing := [f"  {tool}: {remedy}" for tool, remedy in tools.items() if not shutil.which(tool)]:
        sys.exit("\n".join(["Install these first:", *missing]))


def from_apt(packages: Mapping[str, str]) -> dict[str, str]:
    return {tool: f"apt-get install {package}" for tool, package in packages.items()}


def emptied(folder: Path) -> Path:
    if folder.exists():
        shutil.rmtree(folder)
    folder.mkdir(parents=True)
    return folder


def toolchain(name: str, recipe: str, make: Callable[[Path], object]) -> Path:
    """A folder that `make` fills once, and again whenever the recipe changes."""
    folder = BUILD / "toolchains" / name
    stamp = folder.with_name(f"{name}.recipe")
    if not (folder.exists() and stamp.exists() and stamp.read_text(encoding="utf-8") == recipe):
        say(f"Setting up {folder}")
        stamp.unlink(missing_ok=True)
        make(emptied(folder))
        write(stamp, recipe)
    return folder


def write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8", newline="\n")


def template(name: str, /, **values: object) -> str:
    return Template((PACKAGING / "templates" / name).read_text(encoding="utf-8")).substitute(values)


def kibibytes(folder: Path) -> int:
    return sum(path.lstat().st_size for path in folder.rglob("*") if path.is_file()) // 1024
