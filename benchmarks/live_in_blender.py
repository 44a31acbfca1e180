"""The benchmarks of live changes, which run inside Blender. `rows/live.py` starts them."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import cycle
from typing import Any

import bpy
from bl_ext.user_default.life3d.addon.ui import live
from bl_ext.user_default.life3d.addon.ui.active_run import required_run

from .harness import Row, clock, limit, timed

blender: Any = bpy
_MOST = 0.1  # seconds


def _change(settings: object, name: str, values: Iterator[object], follow: Callable[[], object]) -> None:
    """From the property's change to the cells that the viewport would draw."""
    stamp = required_run(blender.context).settings.stamp
    setattr(settings, name, next(values))
    follow()
    blender.context.evaluated_depsgraph_get()
    assert required_run(blender.context).settings.stamp != stamp


def changes() -> Iterator[Row]:
    live.PATIENCE = 60
    chosen = blender.context.window_manager.life3d_soup
    chosen.size, chosen.generations = (32, 32, 32), 100
    blender.ops.life3d.soup(staged=True)
    blender.context.scene.frame_set(20)
    run = required_run(blender.context)
    soup, at_once = run.object.life3d_soup, partial(live.catch_up, run)
    seeds = partial(_change, soup, "seed", cycle(range(1, 9)))
    ours = timed(partial(seeds, at_once)).seconds
    yield limit("Another 4555 soup of 32^3, 100 generations", ours, _MOST)
    yield Row("", ours, "Simulate, which fits the camera", timed(partial(seeds, blender.ops.life3d.simulate)).seconds)

    def row(work: str, settings: object, name: str, *values: object) -> Row:
        return limit(work, timed(partial(_change, settings, name, cycle(values), at_once)).seconds, _MOST)

    yield row("A step of its Generations slider", run.settings, "generations", 101, 100)
    yield row("Another rule for it", run.settings, "rule", "5766", "4555")
    soup.rule, soup.automatic = "4555", False
    yield row("A step of its Density slider, near 35%", soup, "density", 35, 35.1)

    soup.density, slowest = 35, 0.0
    for seed in range(11, 14):
        blender.ops.life3d.simulate()
        started = clock()
        _change(soup, "seed", iter([seed]), at_once)
        slowest = max(slowest, clock() - started)
    yield limit("The slowest of three changes to a small run that had every analysis", slowest, _MOST)
