"""The installer and the portable zip, in a fresh Wine prefix."""

import shutil
import subprocess
from pathlib import Path

import display
import trial
import windows
import wine
from project import VERSION, require, say, write
from trial import confirm
from wine import Wine

_HOME = rf"C:\{trial.AWKWARD_FOLDER}"
_TARGET = rf"{_HOME}\Mes programmes"
_APPS_ENTRY = r"HKCU\Software\Microsoft\Windows\CurrentVersion\Uninstall\Cutline"
_CLASSES = r"HKCU\Software\Classes"
_CSV_KEY = rf"{_CLASSES}\.csv"


def try_release(folder: Path) -> None:
    require(wine.TOOLS | display.TOOLS | windows.NSIS)
    installer, archive = trial.released("windows-*.exe"), trial.released("windows-*.zip")
    with wine.fresh_wine(folder / "prefix") as system:
        scored_file = trial.put_scored_file(_on_disk(system, _HOME))
        installer = shutil.copyfile(installer, scored_file.with_name(installer.name))
        system.run("reg", "add", _CSV_KEY, "/ve", "/d", "Another.Program", "/f")
        system.run("reg", "add", rf"{_CSV_KEY}\OpenWithProgids", "/v", "Another.Program", "/f")
        _try_fresh_install(system, installer, folder)
        _try_upgrade(system, installer, folder)
        _try_archive(system, archive, folder)


def _on_disk(system: Wine, path: str) -> Path:
    return system.prefix / "drive_c" / path.removeprefix("C:\\").replace("\\", "/")


def _registry(system: Wine) -> str:
    system.stop()
    return (system.prefix / "user.reg").read_text(encoding="latin-1")


def _shortcuts(system: Wine) -> list[Path]:
    return list(system.prefix.glob("drive_c/users/*/AppData/Roaming/Microsoft/Windows/Start Menu/Programs/Cutline.lnk"))


def _double_click_command(system: Wine, extension: str) -> str:
    """Looked up here, since Wine's own shell ignores per-user file types."""
    file_type = system.run("reg", "query", rf"{_CLASSES}\{extension}", "/ve").split()[-1]
    return system.run("reg", "query", rf"{_CLASSES}\{file_type}\shell\open\command", "/ve")


def _uninstall(system: Wine, installed: Path) -> None:
    system.run(installed / "Uninstall Cutline.exe", "/S")
    system.wait()  # the uninstaller hands over to a copy of itself


def _try_fresh_install(system: Wine, installer: Path, folder: Path) -> None:
    say("Installing silently")
    system.run(installer, "/S")
    (installed,) = system.prefix.glob("drive_c/users/*/AppData/Local/Programs/Cutline")
    confirm(_shortcuts(system), "the Start menu has an entry")
    confirm("Cutline.Table" in system.run("reg", "query", _CSV_KEY, "/s"), '"Open with" offers Cutline for CSV')
    confirm(r'\Cutline\Cutline.exe" "%1"' in _double_click_command(system, ".cutline"), "Cutline opens .cutline files")
    say(system.run(installed / "cutline-cli.exe", "self-check"))
    _uninstall(system, installed)
    confirm(not installed.exists() and not _shortcuts(system), "the uninstaller removes the program and its entry")
    confirm("cutline" not in _registry(system).lower(), "the registry holds no trace")
    confirm(system.run("reg", "query", _CSV_KEY, "/s").count("Another.Program") == 2, "other programs keep CSV")


def _try_upgrade(system: Wine, installer: Path, folder: Path) -> None:
    say("Upgrading an earlier version, in a folder with spaces and accents")
    earlier = windows.installer(trial.earlier_bundle(folder, "Cutline.exe"), folder, trial.EARLIER_VERSION)
    system.run(earlier, "/S", *f"/D={_TARGET}".split(" "))  # NSIS wants no quotes, which Wine would add
    installed = _on_disk(system, _TARGET)
    confirm((installed / trial.OBSOLETE_FILE).exists(), "an earlier version is installed")
    own_file = installed / "_internal" / "my notes.txt"
    write(own_file, "not the installer's")
    system.run(installer, "/S")
    confirm(not (installed / trial.OBSOLETE_FILE).exists(), "the upgrade removes the earlier version's files")
    confirm(VERSION in system.run("reg", "query", _APPS_ENTRY, "/v", "DisplayVersion"), "Apps shows the new version")

    terminal = rf"{_TARGET}\cutline-cli.exe"
    system.run(terminal, "self-check")
    scored_file = rf"{_HOME}\{trial.SCORED_FILE}"
    trial.confirm_summary(system.run(terminal, "summary", scored_file, "--json", stderr=subprocess.PIPE))
    with display.running("wine", rf"{_TARGET}\Cutline.exe", "--sample", env=system.environment):
        system.display.photograph(trial.SAMPLE_TITLE, folder / "installed.png")
        with display.running("wine", installer, "/S", env=system.environment) as refused:
            confirm(refused.wait(timeout=120) == 2, "the installer leaves an open Cutline alone")
    system.stop()

    _uninstall(system, installed)
    confirm(set(installed.rglob("*")) == {own_file, own_file.parent}, "the uninstaller keeps only the user's own file")


def _try_archive(system: Wine, archive: Path, folder: Path) -> None:
    shutil.unpack_archive(archive, _on_disk(system, _HOME))
    system.run(rf"{_HOME}\Cutline\cutline-cli.exe", "self-check")
    with display.running("wine", rf"{_HOME}\Cutline\Cutline.exe", "--sample", env=system.environment):
        system.display.photograph(trial.SAMPLE_TITLE, folder / "portable.png")
    say("Passed: the portable copy passes its self-check and opens the sample")
