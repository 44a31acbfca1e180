"""Fetch a Blender for a machine that has none. `python tools/blenders.py NAME` prints its path.

4.3 and 5.2 are Debian's applications, each in a private root. The others are blender.org's own builds as the `bpy`
module, behind a launcher for Python: 4.5 and 5.3 for Linux, and `windows` for 4.5 under Wine. On Arm they are
emulated. All need a Debian-like Linux.
"""

import os
import shlex
import shutil
import sys
from argparse import ArgumentParser
from pathlib import Path
from threading import Lock
from time import monotonic

import wine
from packages import EMULATED, bootstrap, install_wheels, unpack

CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "life3d"
_SUITES = {"4.3": "trixie", "5.2": "sid"}
# Debian's Blender does not depend on what its extension manager imports, nor on an OpenGL.
_APPLICATION = "blender python3-numpy python3-requests python3-cattr libgl1 libopengl0 libegl1 libgl1-mesa-dri"
# Each module needs one version of Python, so it gets the suite which has that version.
_MODULES = {"4.5": ("bookworm", "3.11"), "5.3": ("trixie", "3.13")}
_MODULE = "libstdc++6 libgl1 libegl1 libsm6 libx11-6 libxi6 libxt6 libxfixes3 libxrender1 libxxf86vm1 libxkbcommon0"
# Under emulation, `import bpy` takes three times as long without stored bytecode.
_LAUNCHER = '#!/bin/sh\nunset PYTHONDONTWRITEBYTECODE\nexec {command} "$@"\n'
NAMES = (*_SUITES, *_MODULES, "windows")
_FETCHING = {name: Lock() for name in NAMES}


def fetch(name: str) -> Path:
    launcher = CACHE / f"blender-{name}"
    with _FETCHING[name]:
        if not launcher.exists():
            if not shutil.which("apt-get"):
                sys.exit("Install Blender 4.3 or later from blender.org, or set $BLENDER to it")
            print(f"Fetching Blender {name} into {CACHE}, with apt as root", file=sys.stderr)
            CACHE.mkdir(parents=True, exist_ok=True)
            started, draft = monotonic(), CACHE / f"blender-{name}.new"
            draft.write_text(_LAUNCHER.format(command=shlex.join(map(str, _install(name, launcher)))))
            draft.chmod(0o755)
            draft.replace(launcher)
            print(f"fetched in {monotonic() - started:3.0f} s: Blender {name}", file=sys.stderr)
    return launcher


def _root(name: str) -> Path:
    return CACHE / f"root-{name}"


def _install(name: str, launcher: Path) -> list[str | Path]:
    """The command that starts what was installed."""
    if name == "windows":
        fetch("4.3")  # its root has the libraries that Wine opens
        return wine.install(_root(name), _mounts(_root("4.3")))
    return _application(name) if name in _SUITES else _module(name, launcher)


def _mounts(root: Path) -> list[str | Path]:
    """bwrap's options for this machine's files with the programs of `root`."""
    return ["--dev-bind", "/", "/", "--ro-bind", root / "usr", "/usr", "--ro-bind", root / "etc", "/etc"]


def _application(name: str) -> list[str | Path]:
    bootstrap(_root(name), _SUITES[name], _APPLICATION, "--variant=apt")
    return ["bwrap", "--die-with-parent", *_mounts(_root(name)), "--setenv", "PATH", "/usr/bin", "blender"]


def _module(name: str, launcher: Path) -> list[str | Path]:
    (suite, python), root, venv = _MODULES[name], _root(name), CACHE / f"venv-{name}"
    bootstrap(root, suite, f"python{python} {_MODULE}", "--variant=extract", "--arch=amd64", "--skip=check/qemu")
    executable = _make_venv(venv, root / "usr/bin", launcher)
    site, platforms = venv / f"lib/python{python}/site-packages", ["manylinux_2_28_x86_64", "manylinux2014_x86_64"]
    # pip 23 compares the Python that bpy requires with its own, whatever --python-version says.
    install_wheels(site, python, platforms, "--ignore-requires-python", f"bpy=={name}.*")
    libraries = [root / prefix / "x86_64-linux-gnu" for prefix in ("lib", "usr/lib")]
    loader = next(path for folder in libraries for path in folder.glob("ld-linux-x86-64.so.2"))
    loading = [loader, "--library-path", ":".join(map(str, libraries)), "--argv0", executable]
    return [*_emulator(venv), *loading, root / f"usr/bin/python{python}"]


def _make_venv(folder: Path, home: Path, launcher: Path) -> Path:
    """The path for `sys.executable`. It leads to the launcher, so the Pythons that this one starts run too.

    Blender starts them with -I, which would ignore PYTHONHOME.
    """
    shutil.rmtree(folder, ignore_errors=True)
    executable = folder / "bin/python"
    executable.parent.mkdir(parents=True)
    executable.symlink_to(launcher)
    (folder / "pyvenv.cfg").write_text(f"home = {home}\ninclude-system-site-packages = false\n")
    return executable


def _emulator(folder: Path) -> list[str | Path]:
    if not EMULATED:
        return []
    unpack(folder, "trixie", "qemu-user")  # static
    # Blender's SYCL library looks for its settings by parsing /proc/self/maps, and aborts if a read ends within its own
    # line's flags. Linux gives whole lines and QEMU does not. With a file named, the library does not look.
    return [folder / "usr/bin/qemu-x86_64", "-cpu", "max", "-E", "SYCL_CONFIG_FILE_NAME=/dev/null"]


if __name__ == "__main__":
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("name", choices=NAMES)
    print(fetch(parser.parse_args().name))
