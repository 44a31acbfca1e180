"""The command line, each from a new process."""

import json
import subprocess
import sys
from collections.abc import Iterator
from functools import partial

from life3d.engine import presets

from ..harness import Row, command, limit, timed


def bench_starting() -> Iterator[Row]:
    bare = timed(lambda: subprocess.run([sys.executable, "-c", "import numpy"], check=True)).seconds
    for words, within in (("--help", 1), ("presets", 2), ("run 4555-collision", 3)):
        ours = timed(partial(command, *words.split())).seconds
        yield Row(f"`life3d {words}`", ours, "importing numpy", bare, within=within)


def bench_running() -> Iterator[Row]:
    for name, generations in (("gun-between-barriers", 6000), ("rabbits", 17_331)):
        preset, words = presets.load(name), f"run {name} -g {generations}"
        ours = timed(partial(command, *words.split(), "--json"))
        assert json.loads(ours.result)["population"] == len(preset.world.advance(preset.pattern, generations))
        yield limit(f"`life3d {words}`", ours.seconds, 1)
