"""The third-party notices, and the rule that keeps GPL-only parts out of the bundle."""

import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path, PurePath

from components import Component, components_of
from contents import Entry
from project import RESOURCES, emptied, write

# Qt's wheel states one licence for all of its parts, yet some are GPL-only. These are offered under the LGPL.
LGPL_QT_MODULES = {
    *("Core", "DBus", "Gui", "OpenGL", "OpenGLWidgets", "PrintSupport", "Svg", "SvgWidgets", "Widgets"),
    *("WaylandClient", "WlShellIntegration", "XcbQpa"),
}
_QT_LIBRARY = re.compile(r"(?:lib)?Qt6?(?P<module>[A-Z]\w*)(\.abi3\.so|\.so.*|\.dll|\.pyd)?")
_GPL_ONLY_FILE = re.compile(r"readline|gdbm|lottie|virtualkeyboard|wayland-compositor", re.IGNORECASE)
_GPL = re.compile(r"\bA?GPL|GNU (Affero )?General Public")


def is_gpl_only(licence: str) -> bool:
    """Whether every choice that the licence offers binds the whole program to the GPL."""
    licence = re.sub(r"\(([^()]* OR [^()]*)\)", lambda group: "GPL" if is_gpl_only(group[1]) else "free", licence)
    return all(
        any(_GPL.search(term) and "exception" not in term.lower() for term in choice.split(" AND "))
        for choice in licence.split(" OR ")
    )


def objections(binaries: Iterable[str], components: Iterable[Component]) -> Iterator[str]:
    for name in (PurePath(binary).name for binary in binaries):
        if _GPL_ONLY_FILE.search(name):
            yield f"{name} is GPL-only."
        elif (qt := _QT_LIBRARY.fullmatch(name)) and qt["module"] not in LGPL_QT_MODULES:
            yield f"{name} may be GPL-only. If Qt offers it under the LGPL, add it to LGPL_QT_MODULES."
    for component in (each for whole in components for each in (whole, *whole.parts)):
        if not component.licence:
            yield f"{component.title} has no known licence."
        elif is_gpl_only(component.licence):
            yield f"{component.title} is GPL-only ({component.licence})."


def _notice(component: Component) -> str:
    texts = [path.read_text(encoding="utf-8", errors="replace") for path in component.texts]
    parts = [f"{'-' * 78}\nIt includes {part.title}\n{_notice(part)}" for part in component.parts]
    return "\n\n".join([f"Licence: {component.licence}\n{component.source}".strip(), *texts, *parts])


def write_notices(binaries: Sequence[Entry], others: Sequence[Entry], folder: Path) -> list[Path]:
    """One text file for each component in the bundle. Stops the build if a component may not be shipped."""
    generated = folder.parent
    sources = [Path(source) for _, source, kind in (*binaries, *others) if kind != "SYMLINK" and source != "-"]
    components = components_of(source for source in sources if not source.is_relative_to(generated))
    if found := list(objections((name for name, _, _ in binaries), components)):
        sys.exit("\n  ".join(["This bundle may not be shipped:", *found]))
    emptied(folder)
    for component in components:
        write(folder / f"{component.title}.txt", _notice(component))
    return sorted(folder.iterdir())


def as_one_text(notices: Iterable[Path]) -> str:
    rule = "=" * 78
    every = sorted([*notices, *(RESOURCES / "licences").iterdir()], key=lambda path: path.stem.lower())
    sections = [f"{rule}\n{path.stem}\n{rule}\n\n{path.read_text(encoding='utf-8')}" for path in every]
    return "\n\n".join(["Cutline includes the following work by others.", *sections])
