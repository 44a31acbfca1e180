"""Debian's and PyPI's packages, for this machine or for another system kept in a folder."""

import os
import platform
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

EMULATED = platform.machine() != "x86_64"  # blender.org's builds and Windows' Python are for x86-64
BOOTSTRAPPING = {"mmdebstrap": "mmdebstrap debian-archive-keyring gpg arch-test", "bwrap": "bubblewrap"}
_STALE_INDEX = "Acquire::Check-Valid-Until"
_SOURCE = "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] http://deb.debian.org/debian {suite} main"


def call(*command: str | Path, folder: Path | None = None) -> None:
    """Standard output is kept free for the path that a fetch prints."""
    subprocess.run(command, cwd=folder, check=True, stdout=sys.stderr, timeout=600)


def _as_root(*command: str | Path) -> None:
    call(*([] if os.geteuid() == 0 else ["sudo"]), *command)


def apt(programs: dict[str, str]) -> None:
    """Install the package of each program that is missing."""
    if packages := [package for program, package in programs.items() if not shutil.which(program)]:
        _as_root("apt-get", "update", "-qq")
        _as_root("apt-get", "install", "-qq", "--yes", "--no-install-recommends", *" ".join(packages).split())


def bootstrap(root: Path, suite: str, packages: str, *options: str) -> None:
    """Make `root` a Debian system that has the packages."""
    apt(BOOTSTRAPPING)
    _as_root("rm", "-rf", root)
    stale_index = f'--aptopt={_STALE_INDEX} "false"'
    _as_root("mmdebstrap", "--quiet", "--mode=root", stale_index, f"--include={packages}", *options, suite, root)


def unpack(target: Path, suite: str, packages: str, architecture: str = "") -> None:
    """Put the files of some packages in `target`, without their dependencies. The default is this machine's kind."""
    with TemporaryDirectory() as name:
        state = Path(name)
        (state / "lists/partial").mkdir(parents=True)
        (state / "status").touch()
        (state / "sources.list").write_text(_SOURCE.format(suite=suite) + "\n")
        settings = {
            "Dir::Etc::sourcelist": state / "sources.list",
            "Dir::Etc::sourceparts": "-",
            "Dir::State": state,
            "Dir::State::status": state / "status",
            "Dir::Cache": state,
            "APT::Sandbox::User": "root",
            _STALE_INDEX: "false",
        }
        if architecture:
            settings |= {"APT::Architecture": architecture, "APT::Architectures::": architecture}
        apt_get = ["apt-get", "-qq", *(f"--option={key}={value}" for key, value in settings.items())]
        call(*apt_get, "update")
        call(*apt_get, "download", *packages.split(), folder=state)
        for package in state.glob("*.deb"):
            call("dpkg", "--extract", package, target)


def install_wheels(site: Path, python: str, platforms: list[str], *requirements: str) -> None:
    """Install packages for another Python than this one."""
    pip = [sys.executable, "-m", "pip", "install", "--quiet", "--upgrade", "--no-compile", f"--target={site}"]
    wheels = ["--only-binary=:all:", f"--python-version={python}", *(f"--platform={name}" for name in platforms)]
    call(*pip, *wheels, *requirements)
