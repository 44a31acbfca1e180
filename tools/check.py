"""Run the linters and the tests, from a fresh clone with only Python.

With `--all`, as in CI: the oldest numpy too, and Blender 4.3, 5.2 and the official 4.5 instead of the user's.
"""

import os
import shutil
import subprocess
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from time import monotonic

from blenders import FETCHING, apt, fetch
from build import ROOT
from environment import blender_for, python_with, with_blender

_WINDOW_TOOLS = {"Xvfb": "xvfb", "xdotool": "xdotool", "import": "imagemagick"}


def run(name: str, *command: str, blender: str = "", folder: Path = ROOT) -> bool:
    started = monotonic()
    done = subprocess.run(
        command, cwd=folder, env=with_blender(blender), stdout=subprocess.PIPE, stderr=subprocess.STDOUT
    )
    lines = done.stdout.decode(errors="replace").strip().splitlines()
    verdict = f"{'FAILED' if done.returncode else 'passed'} in {monotonic() - started:3.0f} s: {name}"
    print(*lines if done.returncode else [], verdict, sep="\n", flush=True)
    return not done.returncode


def lint(python: str) -> bool:
    """mypy and import-linter take the package's name from its folder, so they check a copy."""
    with TemporaryDirectory() as folder:
        copy = Path(folder, "life3d")
        shutil.copytree(ROOT, copy, ignore=shutil.ignore_patterns(".*", "tests", "build", "docs"))
        sources = [str(path) for name in ("__*.py", "engine", "addon", "cli") for path in copy.glob(name)]
        config = str(copy / "pyproject.toml")
        imports = str(Path(python).with_name("lint-imports"))
        return all(
            [
                run("ruff", python, "-m", "ruff", "check"),
                run("ruff format", python, "-m", "ruff", "format", "--check"),
                run("mypy", python, "-m", "mypy", "--config-file", config, *sources, folder=Path(folder)),
                run("import-linter", imports, "--config", config, folder=Path(folder)),
            ]
        )


def main(everything: bool) -> bool:
    python = python_with(ROOT / ".venv", "--editable", ".[dev]")
    pytest, installed = (python, "-m", "pytest", "-q", "-p", "no:cacheprovider"), (python, "tools/installed.py")
    checks: list[Callable[[], bool]] = []
    if everything:
        apt(_WINDOW_TOOLS | FETCHING | {"bgolly": "golly"})
        with ThreadPoolExecutor() as pool:
            blenders = dict(zip(("4.3", "5.2", "4.5"), map(str, pool.map(fetch, ("4.3", "5.2", "4.5"))), strict=True))
        official = blenders.pop("4.5")
        oldest = python_with(ROOT / ".venv-oldest", "numpy==1.24.*", "--editable", ".[test]")
        checks.append(partial(run, "Blender 4.5, main flow", *installed, "--module", official, "-m", "main_flow"))
        checks.append(partial(run, "engine on numpy 1.24", oldest, *pytest[1:], "tests/engine", "-m", "not slow"))
    else:
        blenders = {"of this machine": blender_for(python)}
    for name, blender in blenders.items():
        program = [blender] if blender else ["--module", python]
        checks.insert(0, partial(run, f"Blender {name}", *installed, *program))
        if blender and all(map(shutil.which, _WINDOW_TOOLS)):
            checks.append(partial(run, f"the window of Blender {name}", *pytest, "tests/window", blender=blender))
        else:
            print("Not testing the window: that needs the Blender application, Xvfb, xdotool and ImageMagick")
    checks.append(partial(run, "engine", *pytest, "tests/engine"))
    checks.append(partial(run, "command line, manual and installing", *pytest, "tests/cli", blender=blender))
    checks.append(partial(lint, python))
    with ThreadPoolExecutor(min(4, os.cpu_count() or 1)) as pool:
        return all(list(pool.map(lambda check: check(), checks)))


if __name__ == "__main__":
    sys.exit(not main("--all" in sys.argv[1:]))
