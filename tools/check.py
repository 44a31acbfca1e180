"""Run the linters and the tests, from a fresh clone with only Python.

With `--lint`, only the linters. With `--all`, as in CI: the oldest numpy too, and instead of the user's Blender all
that `blenders` can fetch.
"""

import shutil
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from blenders import NAMES, fetch
from build import ROOT
from environment import blender_for, python_with
from packages import BOOTSTRAPPING, apt
from running import Check, run, together

_WINDOW_TOOLS = {"Xvfb": "xvfb", "xdotool": "xdotool", "import": "imagemagick"}
_ORACLES = {"bgolly": "golly", "ffprobe": "ffmpeg"}
_EXPLICIT_INTEGERS = ["engine", "addon", "cli"]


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
                run("default integers", python, "tools/integers.py", *_EXPLICIT_INTEGERS),
                run("mypy", python, "-m", "mypy", "--config-file", config, *sources, folder=Path(folder)),
                run("import-linter", imports, "--config", config, folder=Path(folder)),
            ]
        )


def pytest(python: str, *arguments: str) -> tuple[str, ...]:
    return python, "-m", "pytest", "-q", "-p", "no:cacheprovider", *arguments


def in_blender(python: str, name: str, blender: str) -> bool:
    """An empty path stands for this Python's bpy module."""
    return run(name, python, "tools/installed.py", *([blender] if blender else ["--module", python]))


def main_flow(python: str, name: str, launcher: str) -> bool:
    return run(f"{name}, main flow", python, "tools/installed.py", "--module", launcher, "-m", "main_flow")


def in_window(python: str, name: str, blender: str) -> bool:
    return run(f"{name} in a window", *pytest(python, "tests/window"), blender=blender)


def commands(python: str, name: str, blender: str) -> bool:
    return run(f"command line, manual and installing, with {name}", *pytest(python, "tests/cli"), blender=blender)


def engine_on_windows(launcher: str) -> bool:
    with TemporaryDirectory() as folder:
        Path(folder, "life3d").symlink_to(ROOT)  # Python takes the package's name from its folder
        tests = pytest(launcher, "tests/engine", "tests/cli/test_render_parts.py", "-m", "not slow")
        return run("engine on Windows", "env", f"PYTHONPATH=Z:{folder}", *tests)


def here() -> bool:
    python = python_with(ROOT / ".venv", "--editable", ".[dev]")
    blender = blender_for(python)
    kinds = [in_blender, in_window, commands]
    if not (blender and all(map(shutil.which, _WINDOW_TOOLS))):
        print("Not testing the window: that needs the Blender application, Xvfb, xdotool and ImageMagick")
        kinds.remove(in_window)
    engine = partial(run, "engine", *pytest(python, "tests/engine"))
    return together([*(partial(kind, python, "Blender", blender) for kind in kinds), engine, partial(lint, python)])


def everywhere() -> bool:
    apt(_WINDOW_TOOLS | _ORACLES | BOOTSTRAPPING)
    with ThreadPoolExecutor(len(NAMES)) as fetcher:
        launchers = {name: fetcher.submit(fetch, name) for name in NAMES}
        python = python_with(ROOT / ".venv", "--editable", ".[dev]")
        oldest = python_with(ROOT / ".venv-oldest", "numpy==1.24.*", "--editable", ".[test]")

        def on(name: str, kind: Callable[[str, str, str], bool]) -> Check:
            title = "Blender on Windows" if name == "windows" else f"Blender {name}"
            return lambda: kind(python, title, str(launchers[name].result()))

        # One check needs no Blender and fills the wait. Then the longest go first, so that the cores finish together.
        return together(
            [
                partial(run, "engine", *pytest(python, "tests/engine")),
                on("4.3", in_blender),
                on("5.2", in_blender),
                on("5.3", main_flow),
                lambda: engine_on_windows(str(launchers["windows"].result())),
                on("4.5", main_flow),
                on("5.2", in_window),
                on("4.3", in_window),
                on("4.3", commands),
                on("windows", main_flow),
                partial(run, "engine on numpy 1.24", *pytest(oldest, "tests/engine", "-m", "not slow")),
                partial(lint, python),
            ]
        )


def lint_only() -> bool:
    return lint(python_with(ROOT / ".venv", "--editable", ".[dev]"))


if __name__ == "__main__":
    sys.exit(not (everywhere if "--all" in sys.argv else lint_only if "--lint" in sys.argv else here)())
