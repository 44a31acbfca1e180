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

from blenders import fetch
from build import ROOT
from environment import blender_for, python_with, with_blender
from packages import BOOTSTRAPPING, apt

Check = Callable[[], bool]

_WINDOW_TOOLS = {"Xvfb": "xvfb", "xdotool": "xdotool", "import": "imagemagick"}


def run(name: str, *command: str, blender: str = "", folder: Path = ROOT) -> bool:
    started = monotonic()
    done = subprocess.run(
        command, cwd=folder, env=with_blender(blender), stdout=subprocess.PIPE, stderr=subprocess.STDOUT
    )
    lines = done.stdout.decode(errors="replace").strip().splitlines()
    verdict = f"{'FAILED' if done.returncode else 'passed'} in {monotonic() - started:3.0f} s: {name}"
    if not done.returncode and lines:
        verdict += f" ({lines[-1]})"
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


def pytest(python: str, *arguments: str) -> tuple[str, ...]:
    return python, "-m", "pytest", "-q", "-p", "no:cacheprovider", *arguments


def blender_checks(python: str, blenders: dict[str, str]) -> list[Check]:
    """The longest first. An empty path stands for the bpy module."""
    checks: list[Check] = [
        partial(run, name, python, "tools/installed.py", *([blender] if blender else ["--module", python]))
        for name, blender in blenders.items()
    ]
    for name, blender in blenders.items():
        if blender and all(map(shutil.which, _WINDOW_TOOLS)):
            checks.append(partial(run, f"{name} in a window", *pytest(python, "tests/window"), blender=blender))
        else:
            print("Not testing the window: that needs the Blender application, Xvfb, xdotool and ImageMagick")
    commands = pytest(python, "tests/cli")
    return [*checks, partial(run, "command line, manual and installing", *commands, blender=blender)]


def together(checks: list[Check]) -> bool:
    with ThreadPoolExecutor(min(4, os.cpu_count() or 1)) as pool:
        return all(list(pool.map(lambda check: check(), checks)))


def here() -> bool:
    python = python_with(ROOT / ".venv", "--editable", ".[dev]")
    engine = partial(run, "engine", *pytest(python, "tests/engine"))
    return together([*blender_checks(python, {"Blender": blender_for(python)}), engine, partial(lint, python)])


def everywhere() -> bool:
    apt(_WINDOW_TOOLS | BOOTSTRAPPING | {"bgolly": "golly"})
    with ThreadPoolExecutor() as pool:
        fetched = pool.map(fetch, ("5.2", "4.3", "4.5"))  # while the engine is tested
        python = python_with(ROOT / ".venv", "--editable", ".[dev]")
        oldest = python_with(ROOT / ".venv-oldest", "numpy==1.24.*", "--editable", ".[test]")
        passed = [
            lint(python),
            run("engine", *pytest(python, "tests/engine")),
            run("engine on numpy 1.24", *pytest(oldest, "tests/engine", "-m", "not slow")),
        ]
        latest, earliest, official = map(str, fetched)
    checks = blender_checks(python, {"Blender 5.2": latest, "Blender 4.3": earliest})
    main_flow = python, "tools/installed.py", "--module", official, "-m", "main_flow"
    checks.insert(-1, partial(run, "Blender 4.5, main flow", *main_flow))
    return together(checks) and all(passed)


if __name__ == "__main__":
    sys.exit(not (everywhere() if "--all" in sys.argv[1:] else here()))
