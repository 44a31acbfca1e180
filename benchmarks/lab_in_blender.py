"""The Collision Lab's benchmarks that run inside Blender. `rows/lab.py` starts them."""

from collections.abc import Iterator
from functools import partial
from itertools import cycle
from time import perf_counter
from typing import Any

import bpy
from bl_ext.user_default.life3d.addon.run import composition
from bl_ext.user_default.life3d.addon.run.parts import parts_of
from bl_ext.user_default.life3d.addon.ui.active_run import required_run

from .harness import Row, limit, timed

blender: Any = bpy


def _once(call: Any) -> float:
    started = perf_counter()
    call()
    return perf_counter() - started


def lab() -> Iterator[Row]:
    operators, stored = blender.ops.life3d, blender.context.window_manager.life3d_lab
    search = partial(operators.collide, rule="4555", glider="Glider", target="Glider")
    yield limit("Search button, two 4555 gliders, first time", _once(search), 0.5)
    yield limit("First click on an ending", _once(partial(setattr, stored, "row", 0)), 0.5)
    rows = cycle(range(1, 6))
    yield limit("A later click", timed(lambda: setattr(stored, "row", next(rows))).seconds, 0.1)
    for preset, most in (("figure-10", 0.1), ("4555-implosion", 0.5), ("4555-fireworks", 1)):
        operators.new_scene(preset=preset)
        yield limit(f"Edit Parts, {preset}", _once(operators.edit_parts), 1)
        run = required_run(blender.context)
        parts_of(run)[0].location.x += 1
        yield limit(f"Noticing a moved part, {preset}", timed(partial(composition.state, run)).seconds, 0.016)
        yield limit(f"Simulating moved parts, {preset}", _once(operators.simulate_parts), most)
