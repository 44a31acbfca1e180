"""Fetch a Blender for a machine that has none. `python tools/blenders.py NAME` prints its path.

4.3 and 5.2 are Debian's applications, each in a private root. 4.5 is blender.org's own build as the
`bpy` module, behind a launcher for Python; on Arm it is emulated. All three need a Debian-like Linux.
"""

import os
import platform
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "life3d"
_EMULATED = platform.machine() != "x86_64"
FETCHING = {"mmdebstrap": "mmdebstrap debian-archive-keyring gpg arch-test", "bwrap": "bubblewrap"} | (
    {"qemu-x86_64": "qemu-user"} if _EMULATED else {}
)
_SUITES = {"4.3": "trixie", "5.2": "sid"}
# Debian's Blender does not depend on what its extension manager imports, nor on an OpenGL.
_APPLICATION = "blender python3-numpy python3-requests python3-cattr libgl1 libopengl0 libegl1 libgl1-mesa-dri"
_MODULE = (
    "python3.11 libstdc++6 libgl1 libegl1 libsm6 libx11-6 libxi6 libxt6 libxfixes3 libxrender1 libxxf86vm1 "
    "libxkbcommon0"
)


def fetch(name: str) -> Path:
    launcher, root = CACHE / f"blender-{name}", CACHE / f"root-{name}"
    if not launcher.exists():
        if not shutil.which("apt-get"):
            sys.exit("Install Blender 4.3 or later from blender.org, or set $BLENDER to it")
        print(f"Fetching Blender {name} into {CACHE}, with apt as root", file=sys.stderr)
        CACHE.mkdir(parents=True, exist_ok=True)
        script = _application(root, _SUITES[name]) if name in _SUITES else _module(root, launcher)
        draft = CACHE / f"blender-{name}.new"
        draft.write_text(f"#!/bin/sh\n{script}\n")
        draft.chmod(0o755)
        draft.replace(launcher)
    return launcher


def apt(programs: dict[str, str]) -> None:
    """Install the package of each program that is missing."""
    if packages := [package for program, package in programs.items() if not shutil.which(program)]:
        _as_root("apt-get", "update", "-qq")
        _as_root("apt-get", "install", "-qq", "--yes", "--no-install-recommends", *" ".join(packages).split())


def _as_root(*command: str | Path) -> None:
    subprocess.run([*["sudo"] * (os.geteuid() != 0), *command], check=True, stdout=sys.stderr)


def _bootstrap(root: Path, suite: str, packages: str, *options: str) -> None:
    apt(FETCHING)
    _as_root("rm", "-rf", root)
    stale_index = '--aptopt=Acquire::Check-Valid-Until "false"'
    _as_root("mmdebstrap", "--quiet", "--mode=root", stale_index, f"--include={packages}", *options, suite, root)


def _application(root: Path, suite: str) -> str:
    _bootstrap(root, suite, _APPLICATION, "--variant=apt")
    mounts = [word for folder in ("usr", "etc") for word in ("--ro-bind", str(root / folder), f"/{folder}")]
    command = ["bwrap", "--die-with-parent", "--dev-bind", "/", "/", *mounts, "--setenv", "PATH", "/usr/bin", "blender"]
    return f'exec {shlex.join(command)} "$@"'


def _module(root: Path, launcher: Path) -> str:
    _bootstrap(root, "bookworm", _MODULE, "--variant=extract", "--arch=amd64", "--skip=check/qemu")
    site = CACHE / "site-4.5"
    wheels = (
        "--only-binary=:all: --python-version=3.11 --platform=manylinux_2_28_x86_64 --platform=manylinux2014_x86_64"
    )
    pip = [sys.executable, "-m", "pip", "install", "--quiet", "--upgrade", f"--target={site}"]
    subprocess.run([*pip, *wheels.split(), "bpy==4.5.*"], check=True, stdout=sys.stderr)
    emulator = ["qemu-x86_64", "-cpu", "max"] * _EMULATED
    libraries = [root / prefix / "x86_64-linux-gnu" for prefix in ("lib", "usr/lib")]
    # With --argv0 the launcher is sys.executable, so the Pythons that this one starts run too.
    loader = [
        libraries[0] / "ld-linux-x86-64.so.2",
        "--library-path",
        ":".join(map(str, libraries)),
        "--argv0",
        launcher,
    ]
    command = ["env", f"PYTHONHOME={root}/usr", f"PYTHONPATH={site}", *emulator, *loader, root / "usr/bin/python3.11"]
    return f'exec {shlex.join(map(str, command))} "$@"'


if __name__ == "__main__":
    print(fetch(sys.argv[1]))
