"""The .deb and the portable archive, in a minimal Debian that has no Python."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import display
import linux
import trial
from project import VERSION, from_apt, require, run, say, toolchain, write
from trial import confirm

_SUITE = "bookworm"
_HOME = Path("/home", trial.AWKWARD_FOLDER)
_NOBODY = "65534"


class Debian:
    """A disposable root, with its own processes and mounts."""

    def __init__(self, root: Path, screen: display.Display) -> None:
        pristine = toolchain("debian", _SUITE, lambda folder: run("debootstrap", "--variant=minbase", _SUITE, folder))
        run("cp", "--archive", pristine, root)
        for network_setting in ("hosts", "resolv.conf"):
            shutil.copy(Path("/etc", network_setting), root / "etc")
        write(root / "etc/apt/apt.conf.d/as-on-the-host", run("apt-config", "dump", "Acquire::http"))
        self.root, self.screen, self.home = root, screen, root / _HOME.relative_to("/")
        self.home.mkdir()
        shutil.chown(self.home, int(_NOBODY))

    def command(self, *command: str | Path, user: str = _NOBODY) -> tuple[str | Path, ...]:
        isolation = ("--pid", "--fork", "--kill-child", "--mount-proc", f"--root={self.root}", f"--wd={_HOME}")
        settings = ("PATH=/usr/sbin:/usr/bin", f"HOME={_HOME}", "LANG=C.UTF-8", f"DISPLAY={self.screen.name}")
        return ("unshare", *isolation, f"--setuid={user}", f"--setgid={user}", "env", "-i", *settings, *command)

    def run(self, *command: str | Path, **options: object) -> str:
        return run(*self.command(*command), **options)

    def apt(self, *arguments: str | Path) -> None:
        quietly = ("DEBIAN_FRONTEND=noninteractive", "apt-get", "--yes", "--no-install-recommends")
        run(*self.command(*quietly, *arguments, user="0"))

    def receive(self, file: Path) -> Path:
        shutil.copy(file, self.home)
        return _HOME / file.name

    def photograph(self, program: str | Path, picture: Path) -> None:
        with display.running(*self.command(program, "--sample")):
            self.screen.photograph(trial.SAMPLE_TITLE, picture)

    def traces_of_cutline(self) -> list[Path]:
        found = self.root.rglob("*[Cc]utline*")
        return [path for path in found if not path.is_relative_to(self.home)]


def try_release(folder: Path) -> None:
    linux.require_packages()
    require(display.TOOLS | from_apt({"debootstrap": "debootstrap"}))
    if os.geteuid():
        sys.exit("Run this as root: it sets up a Debian system in a folder.")
    package, archive = trial.released("*.deb"), trial.released("linux-*.tar.xz")
    with display.virtual_display() as screen:
        debian = Debian(folder / "root", screen)
        debian.apt("update")
        _try_package(debian, package, folder)
        _try_archive(debian, archive, folder)
        _try_upgrade(debian, package, folder)


def _try_package(debian: Debian, package: Path, folder: Path) -> None:
    say("Installing the .deb and its dependencies")
    debian.apt("install", debian.receive(package))
    confirm(not list(debian.root.glob("usr/bin/python*")), "the system has no Python")
    say(debian.run("cutline", "self-check"))
    confirm(not list(debian.home.glob(".config/*")), "the self-check leaves no preferences")
    trial.put_scored_file(debian.home)
    trial.confirm_summary(debian.run("cutline", "summary", _HOME / trial.SCORED_FILE, "--json", stderr=subprocess.PIPE))
    debian.photograph("cutline", folder / "installed.png")
    debian.apt("remove", "cutline")
    confirm(not debian.traces_of_cutline(), "removing the package leaves nothing behind")


def _try_archive(debian: Debian, archive: Path, folder: Path) -> None:
    run("tar", "-xf", archive, "-C", debian.home)
    program = _HOME / "Cutline" / "cutline"
    debian.run(program, "self-check")
    debian.photograph(program, folder / "portable.png")
    say("Passed: the portable copy passes its self-check and opens the sample")


def _try_upgrade(debian: Debian, package: Path, folder: Path) -> None:
    earlier = linux.deb(trial.earlier_bundle(folder, "cutline"), folder, trial.EARLIER_VERSION)
    obsolete = debian.root / "opt" / "cutline" / trial.OBSOLETE_FILE
    debian.apt("install", debian.receive(earlier))
    confirm(obsolete.exists(), "an earlier version is installed")
    debian.apt("install", debian.receive(package))
    confirm(not obsolete.exists() and VERSION in debian.run("cutline", "self-check"), "the upgrade replaces it")
