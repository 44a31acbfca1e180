"""In Blender.

They use the application that `life3d render` would, in a throwaway profile.
"""

import atexit
import json
import subprocess
import sys
from collections.abc import Iterator
from contextlib import ExitStack
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from life3d.cli.blender import find_application

from ..harness import Row, limit

ROOT = Path(__file__).parent.parent.parent
_HUGE_CLOUDS = """
format = 1
title = "Clouds"
rule = "Clouds"
space = "torus 400"
generations = 40
parts = [{ name = "Noise", soup = { size = 400, density = 0.5, seed = 1 } }]
"""


@cache
def _installed() -> tuple[str, dict[str, str]]:
    sys.path.insert(0, str(ROOT / "tools"))
    from installed import profile

    blender = find_application() or sys.exit("Set $BLENDER to a Blender")
    stack = ExitStack()
    atexit.register(stack.close)
    return blender, stack.enter_context(profile(blender))


def _inside(statement: str, window: bool = False) -> Iterator[Row]:
    blender, environment = _installed()
    code = f"import sys; sys.path.append({str(ROOT)!r}); from benchmarks.in_blender import *; {statement}"
    display = ["xvfb-run", "--auto-servernum"] if window and sys.platform == "linux" else []
    options = [*["--background"] * (not window), "-noaudio", "--python-exit-code", "1", "--python-expr", code]
    done = subprocess.run([*display, blender, *options], env=environment, capture_output=True, text=True, timeout=600)
    rows = [Row(**json.loads(line[4:])) for line in done.stdout.splitlines() if line.startswith("row ")]
    if done.returncode or not rows:
        raise RuntimeError(done.stdout[-2000:] + done.stderr[-2000:])
    yield from rows


def bench_clicks() -> Iterator[Row]:
    return _inside("report(clicks())")


def bench_zone() -> Iterator[Row]:
    return _inside("report(zone())")


def bench_adding() -> Iterator[Row]:
    return _inside("report(adding())")


def bench_presets() -> Iterator[Row]:
    return _inside("report(preset_clicks())")


def bench_objects() -> Iterator[Row]:
    return _inside("report(objects())")


def bench_frames() -> Iterator[Row]:
    return _inside("report(frames())")


def bench_enabling() -> Iterator[Row]:
    return _inside("report(enabling())")


def bench_drawing() -> Iterator[Row]:
    return _inside("drawing()", window=True)


def bench_million() -> Iterator[Row]:
    return _inside("report(million())") if sys.platform == "linux" else iter(())


def long_scrubbing() -> Iterator[Row]:
    return _inside("report(scrubbing())")


def long_still() -> Iterator[Row]:
    """Linux counts the peak of the largest child, and the command waits beside that, so the two are added."""
    with TemporaryDirectory() as folder:
        source, still = Path(folder, "clouds.toml"), Path(folder, "clouds.png")
        source.write_text(_HUGE_CLOUDS, "utf-8")
        code = f"""
import resource, life3d.cli
life3d.cli.main(["render", {str(source)!r}, "-o", {str(still)!r}])
print(sum(resource.getrusage(who).ru_maxrss for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN)))"""
        kilobytes = int(subprocess.check_output([sys.executable, "-c", code]).split()[-1])
        assert still.is_file()
    yield limit("Memory of `life3d render`: a still of Clouds, 400³ torus, 40 generations", 1024 * kilobytes, 14e9, "B")
