"""Windows' own Python 3.11 under Wine, with `bpy` 4.5, pytest, and numpy 1.26, whose default integer has 32 bits there.

Wine wants pipes for the standard streams, has no OpenGL, and shows the file system as drive Z.

A misconfigured Wine starts processes without end. So each launch has its own process namespace, which ends with the
launcher, with its parent or after `_SECONDS`. It also has its own copy of the registry, and so its own Wine server:
launches do not wait for one another.
"""

import os
import shlex
import shutil
import subprocess
from pathlib import Path

from packages import EMULATED, call, install_wheels, unpack

_SECONDS = 900
_SETTINGS = {
    "WINEDEBUG": "-all",
    "WINEDLLOVERRIDES": "mscoree,mshtml=;msvcp140,vcruntime140,vcruntime140_1=n,b",
    "BOX64_LOG": "0",
    "BOX64_NOBANNER": "1",
    "BOX64_DYNAREC_FASTROUND": "0",  # round as a real processor does
    "BOX64_DYNAREC_FASTNAN": "0",
}


def install(root: Path, system: list[str | Path]) -> list[str | Path]:
    """The command that starts Python. `system` is bwrap's options to mount a Debian 13 with Wine's libraries."""
    if not shutil.which("micromamba"):
        raise RuntimeError("Windows' Python comes from conda-forge: install micromamba")
    shutil.rmtree(root, ignore_errors=True)
    root.mkdir()
    _install_wine(root)
    python = _install_python(root / "python")
    contained = [*_container(root, system), "timeout", "--signal=KILL", str(_SECONDS)]
    emulator = [root / "usr/bin/box64"] if EMULATED else []
    wine = [*emulator, root / "usr/lib/wine/wine64"]
    _make_template(root, contained, wine, [*emulator, root / "usr/lib/wine/wineserver"])
    copy_and_start = 'cp -a "$0/." "$WINEPREFIX" && exec "$@"'
    return [*contained, "sh", "-c", copy_and_start, root / "template", *wine, python]


def _install_wine(root: Path) -> None:
    unpack(root, "bookworm", "wine64 libwine libunwind8", "amd64")
    unpack(root, "trixie", "libz-mingw-w64 box64" if EMULATED else "libz-mingw-w64")
    # Debian's wrapper looks for the server under /usr.
    (root / "usr/lib/wine/wineserver64").replace(root / "usr/lib/wine/wineserver")


def _install_python(folder: Path) -> Path:
    where = [f"--root-prefix={folder.with_name('mamba')}", f"--prefix={folder}"]
    what = ["--platform=win-64", "--override-channels", "--channel=conda-forge", "python=3.11"]
    call("micromamba", "create", "--yes", "--quiet", *where, *what)
    packages = "bpy==4.5.*", "numpy==1.26.*", "pytest", "hypothesis", "colorama", "python-sat"
    install_wheels(folder / "Lib/site-packages", "3.11", ["win_amd64"], *packages)
    return folder / "python.exe"


def _container(root: Path, system: list[str | Path]) -> list[str | Path]:
    libraries, private = root / "usr/lib/x86_64-linux-gnu", root / "private"
    private.mkdir()
    settings = _SETTINGS | {
        "PATH": f"/usr/bin:{root}/usr/bin",
        "LD_LIBRARY_PATH": str(libraries),
        "BOX64_LD_LIBRARY_PATH": f"{libraries}:{libraries}/wine/x86_64-unix",
        "WINESERVER": f"{root}/usr/lib/wine/wineserver",
        "TMPDIR": str(private),  # so that temporary files end with the launch
        "WINEPREFIX": f"{private}/prefix",
    }
    environment = [word for setting in settings.items() for word in ("--setenv", *setting)]
    sockets = ["--tmpfs", "/run", "--dir", f"/run/user/{os.getuid()}"]
    mounts = [*system, "--proc", "/proc", "--tmpfs", private, *sockets]
    return ["bwrap", "--unshare-pid", "--die-with-parent", *mounts, *environment]


def _make_template(root: Path, contained: list[str | Path], wine: list[str | Path], server: list[str | Path]) -> None:
    """Let Wine make its folders, and keep what each launch copies: the registry, and a link to drive C."""
    template = root / "template"
    system32 = template / "drive_c/windows/system32"
    system32.mkdir(parents=True)
    shutil.copy(root / "usr/x86_64-w64-mingw32/lib/zlib1.dll", system32)  # Debian's Wine looks for it under /usr
    # The server saves the registry as it ends.
    script = f"{shlex.join(map(str, wine))} wineboot --init && {shlex.join(map(str, server))} --wait"
    boot = [*contained, "env", f"WINEPREFIX={template}", "sh", "-c", script]
    done = subprocess.run(boot, input="", capture_output=True, text=True, timeout=180)
    if done.returncode:
        raise RuntimeError(f"Wine stopped with code {done.returncode}:\n{done.stderr}")
    (template / "drive_c").rename(root / "drive_c")
    (template / "drive_c").symlink_to(root / "drive_c")
    (template / "wineserver").unlink(missing_ok=True)  # the name of the server's folder
