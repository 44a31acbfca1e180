"""The benchmarks that run inside Blender, on the installed extension. `rows/blender.py` starts them."""

import json
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import asdict
from functools import partial
from itertools import pairwise
from pathlib import Path
from statistics import median
from typing import Any

import addon_utils
import bpy
import numpy as np
from bl_ext.user_default.life3d.addon.run import Run, timing
from bl_ext.user_default.life3d.addon.scene.new_scene import create_scene, show_scene
from bl_ext.user_default.life3d.addon.scene.runs import add_run
from bl_ext.user_default.life3d.addon.ui.panels import Sidebar
from bl_ext.user_default.life3d.engine import Pattern, Rule, Torus, World, presets, soup
from bl_ext.user_default.life3d.engine.film.bake import bake_job
from bl_ext.user_default.life3d.engine.hints import ViewHints
from bl_ext.user_default.life3d.engine.jobs import finish
from bl_ext.user_default.life3d.engine.scenario import Part, Scenario

from . import simulation_zone
from .baselines import roll, same_grid
from .harness import Row, Timing, clock, limit, timed, versus

EXTENSION = "bl_ext.user_default.life3d"


def report(rows: Iterable[Row]) -> None:
    for row in rows:
        print("\nrow", json.dumps(asdict(row)), flush=True)


def _clear() -> None:
    bpy.ops.wm.read_homefile(use_empty=True)


def _soup(rule: str, side: int, generations: int, density: float = 0.2, **view: Any) -> Scenario:
    world = World(Rule.parse(rule), Torus(side, side, side))
    seed = soup(side, density, 1, world.rule.lattice)
    return Scenario(parts=(Part("Soup", seed),), world=world, generations=generations, view=ViewHints.of(view))


def _add(scenario: Scenario, **options: Any) -> Any:
    """What the Add button does, and the first frame."""
    run = add_run(bpy.context, finish(bake_job(scenario, **options))).object
    bpy.context.scene.frame_set(1)
    return run


def _fresh(call: Callable[[], Any], times: int = 3) -> Timing:
    """The best of a few calls, each in an empty file."""
    best = float("inf")
    for _ in range(times):
        _clear()
        started = clock()
        result = call()
        best = min(best, clock() - started)
    return Timing(best, result)


def _frame_time(frames: Sequence[int]) -> float:
    times = []
    for frame in frames:
        started = clock()
        bpy.context.scene.frame_set(frame)
        times.append(clock() - started)
    return median(times)


def _file_size() -> int:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "run.blend")
        bpy.ops.wm.save_as_mainfile(filepath=str(path), compress=False, copy=True)
        return path.stat().st_size


def _shown(offset: Sequence[int]) -> Pattern:
    """The sites at which the evaluated scene has a cell, whether an instance or an object."""
    found = bpy.context.evaluated_depsgraph_get().object_instances
    places = (i.matrix_world for i in found if i.is_instance or i.object.name.startswith("Cell"))
    cells = [place.translation[:] for place in places if place[0][0] > 0.5]
    return Pattern(np.round(np.reshape(cells, (-1, 3))).astype(int) + offset)


def _new_scene(scenario: Scenario) -> Run:
    """What the New Scene button does, and the first frame."""
    scene = create_scene(finish(bake_job(scenario)))
    scene.frame_set(1)
    return Run(scene.view_layers[0].objects.active)


def _ends_as(run: Run, grid: Any) -> bool:
    return same_grid(run.table.cells(run.table.generations), grid)


def clicks() -> Iterator[Row]:
    scenario = _soup("4555", 100, 200)
    grid = scenario.pattern.grid((0, 0, 0), (100, 100, 100))
    rolled = timed(lambda: roll(grid, scenario.world.rule, 200))
    for colour, within in (("age", 3), ("kind", 8)):
        ours = _fresh(partial(_new_scene, _soup("4555", 100, 200, colour=colour)), 2)
        work = f"New Scene: 4555, 100³ torus, 200 generations, colour by {colour}"
        yield versus(work, ours, "roll, not recording", rolled, _ends_as, within=within)


def zone() -> Iterator[Row]:
    scenario, peer = _soup("4555", 100, 200), "a simulation zone"
    grid = scenario.pattern.grid((0, 0, 0), (100, 100, 100))
    seconds, block = _fresh(partial(simulation_zone.simulate, grid, scenario.world.rule, 200), 1)
    theirs = Timing(seconds, simulation_zone.states(block, grid.shape))
    work = "From click to playable: 4555, 100³ torus, 200 generations"
    yield versus(work, _fresh(partial(_new_scene, scenario)), peer, theirs, _ends_as, gain=20)
    again = timed(partial(_new_scene, scenario))
    yield versus("The same, once the file has the node groups", again, peer, theirs, _ends_as, gain=20)


def adding() -> Iterator[Row]:
    """Whatever is added to a scene, Blender goes through all that it holds. A cube shows how long that takes."""

    def times(operator: Callable[[], Any], count: int) -> list[float]:
        moments = [clock()]
        for _ in range(count):
            operator()
            moments.append(clock())
        return [after - before for before, after in pairwise(moments)]

    _clear()
    runs = times(partial(bpy.ops.life3d.add, preset="4555-glider"), 122)
    early, late, cube = median(runs[1:6]), median(runs[-5:]), median(times(bpy.ops.mesh.primitive_cube_add, 5))
    yield Row("The 120th Add in a file", late, "the second to sixth", early, within=1.2)
    yield Row("", late, "those, and Blender's Add Cube in that file", early + cube, within=1.2)


def scrubbing() -> Iterator[Row]:
    """Through Random Soup's New Scene."""
    _clear()
    chosen = bpy.context.window_manager.life3d_soup
    chosen.rule, chosen.size, chosen.space, chosen.generations = "Clouds", (400, 400, 400), "torus", 40
    started = clock()
    bpy.ops.life3d.soup(staged=True)
    seconds, run = clock() - started, Run(bpy.context.view_layer.objects.active)
    yield limit("Random Soup: Clouds, 400³ torus, 40 generations", seconds, 60)
    yield limit("A frame of it in the viewport", _frame_time(range(1, bpy.context.scene.frame_end, 7)), 0.1)
    yield limit("Memory of that Blender", _peak_memory(Path("/proc/self/status").read_text("utf-8")), 14e9, "B")
    expected = run.scenario.world.advance(run.scenario.pattern, 40)
    assert run.table.generations == 40 and run.table.history.populations[-1] == len(expected)


def _peak_memory(status: str) -> int:
    """From the kernel's account of a process."""
    return 1024 * int(status.split("VmHWM:")[1].split()[0])


def preset_clicks() -> Iterator[Row]:
    def click(name: str) -> None:
        bpy.ops.life3d.new_scene(preset=name)
        bpy.data.scenes[presets.load(name).title].frame_set(1)

    light = [name for name in presets.names() if not presets.load(name).view.heavy]
    times = {name: _fresh(partial(click, name), 1).seconds for name in light}
    slowest = max(light, key=times.__getitem__)
    yield limit(f"New Scene: the median of {len(light)} presets not marked heavy", median(times.values()), 0.5)
    yield limit(f"New Scene: the slowest of them, `{slowest}`", times[slowest], 0.5)


def _objects_per_cell(scenario: Scenario, sparing: bool) -> None:
    """A cube for each site, with its scale keyed in every generation; or, if `sparing`, only around a change."""
    mesh = bpy.data.meshes.new("Cube")
    mesh.from_pydata(
        np.argwhere(np.ones((2, 2, 2))) - 0.5,
        [],
        [(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)],
    )
    grids = [scenario.pattern.grid((0, 0, 0), scenario.world.space.sides)]
    for _ in range(scenario.generations):
        grids.append(roll(grids[-1], scenario.world.rule, 1))
    lives = np.stack(grids, axis=-1).astype(int)
    for site in np.ndindex(grids[0].shape):
        cell = bpy.data.objects.new(f"Cell {site}", mesh)
        cell.location = site
        bpy.context.scene.collection.objects.link(cell)
        states = lives[site].tolist()
        for generation, state in enumerate(states):
            if not (sparing and generation) or len(set(states[generation - 1 : generation + 2])) > 1:
                cell.scale = (state,) * 3
                cell.keyframe_insert("scale", frame=generation + 1)
    bpy.context.scene.frame_set(1)


def objects() -> Iterator[Row]:
    scenario = _soup("4555", 24, 50, frames=1)

    def measure(build: Callable[[], Any], times: int) -> tuple[Timing, float, int]:
        seconds, run = _fresh(build, times)
        frame, size = _frame_time(range(2, 52, 4)), _file_size()
        bpy.context.scene.frame_set(12)
        return Timing(seconds, _shown(Run(run).origin if run else (0, 0, 0))), frame, size

    built, frame, size = measure(partial(_add, scenario), 3)
    again = timed(partial(_add, scenario)).seconds
    every, few = (measure(partial(_objects_per_cell, scenario, sparing), 1) for sparing in (False, True))
    peer, lean = "an object per cell", "the same, keyed only at changes"
    yield versus("Add: 4555, 24³, 50 generations", built, peer, every[0], gain=100)
    yield versus("", built, lean, few[0])
    yield Row("The same, once the file has the node groups", again, peer, every[0].seconds, gain=100)
    yield Row("A frame of it", frame, peer, every[1], gain=100)
    yield Row("", frame, lean, few[1])
    yield Row("Its file", size, peer, every[2], gain=50, unit="B")
    yield Row("", size, lean, few[2], unit="B")


def frames() -> Iterator[Row]:
    def playing(scenario: Scenario) -> tuple[float, int]:
        _clear()
        run = _add(scenario, budget=20_000_000)
        generations = np.linspace(0.3 * scenario.generations, scenario.generations - 1, 60).astype(int).tolist()
        seconds = _frame_time([timing.frame_of(Run(run), generation) + 1 for generation in generations])
        return seconds, int(Run(run).table.history.populations[generations].mean())

    # This soup never settles on a torus, so its population holds steady.
    (long, cells), (short, _) = (playing(_soup("FCC 3333", 24, length, frames=4)) for length in (5000, 200))
    yield Row(f"A frame of {cells:,} cells among 5,000 generations", long, "among 200", short, within=1.5)
    seconds, cells = playing(_soup("FCC 3333", 102, 40, frames=4, shape="cube"))
    yield limit(f"A frame of {cells:,} cells, most of them growing or shrinking", seconds, 1 / 30)
    collision = presets.load("figure-10").scenario
    yield limit("A frame of Figure 10, with its ribbons and flash", playing(collision)[0], 1 / 30)
    seconds, cells = playing(_soup("FCC 3333", 16, 40, frames=4, shape="skin"))
    yield limit(f"A frame of a skin around {cells:,} cells", seconds, 1)


def enabling() -> Iterator[Row]:
    def enable() -> None:
        addon_utils.disable(EXTENSION)
        for name in [name for name in sys.modules if name.startswith(EXTENSION)]:
            del sys.modules[name]
        addon_utils.enable(EXTENSION)

    yield limit(f"Enabling the add-on in Blender {bpy.app.version_string}", timed(enable).seconds, 0.25)


def drawing() -> None:
    """In a real window, with every panel open."""
    spent: list[float] = []

    def clocked(draw: Callable[[Any, Any], None]) -> Callable[[Any, Any], None]:
        def timed_draw(panel: Any, context: Any) -> None:
            started = clock()
            draw(panel, context)
            spent.append(clock() - started)

        return timed_draw

    def steps() -> Iterator[float]:
        panels = [cls for name in dir(bpy.types) if name.startswith("LIFE3D_PT") for cls in [getattr(bpy.types, name)]]
        for panel in sorted(panels, key=lambda cls: not hasattr(cls, "bl_parent_id")):
            bpy.utils.unregister_class(panel)
        Sidebar.draw, Sidebar.draw_header_preset = clocked(Sidebar.draw), clocked(Sidebar.draw_header_preset)
        for panel in sorted(panels, key=lambda cls: hasattr(cls, "bl_parent_id")):
            panel.bl_options = getattr(panel, "bl_options", set()) - {"DEFAULT_CLOSED"}
            bpy.utils.register_class(panel)
        window = bpy.context.window_manager.windows[0]
        show_scene(create_scene(finish(bake_job(_soup("4555", 50, 100)))), window)
        area = next(area for area in window.screen.areas if area.type == "VIEW_3D")
        area.spaces.active.show_region_ui, area.spaces.active.show_object_viewport_mesh = True, False
        yield 0.5
        sidebar = next(region for region in area.regions if region.type == "UI")
        sidebar.active_panel_category = Sidebar.bl_category
        totals: list[float] = []
        while len(totals) < 10:
            sidebar.tag_redraw()
            yield 0.1
            totals += [sum(spent)] if spent else []
            count = len(spent) // 2  # each has a heading and a body
            spent.clear()
        report([limit(f"Drawing the sidebar with {count} panels open", median(totals), 0.01)])

    def tick(job: Iterator[float]) -> float | None:
        delay = None
        try:
            return (delay := next(job, None))
        finally:
            if delay is None:
                bpy.ops.wm.quit_blender()

    bpy.app.timers.register(partial(tick, steps()), first_interval=0.5)


def million() -> Iterator[Row]:
    """The peak memory of a Blender that renders a saved scene, as a farm would."""
    _clear()
    bake = finish(bake_job(_soup("Clouds", 127, 10, density=0.5)))
    scene = create_scene(bake, (640, 360))
    show_scene(scene, bpy.context.window)
    scene.cycles.samples = 4
    with tempfile.TemporaryDirectory() as folder:
        bpy.ops.wm.save_as_mainfile(filepath=f"{folder}/million.blend", copy=True)
        # A child's own count of its peak starts from this process's size, so it is read from the kernel.
        status = "print(open('/proc/self/status').read())"
        command = [bpy.app.binary_path, "-b", f"{folder}/million.blend", "-f", "1", "--python-expr", status]
        peak = _peak_memory(subprocess.check_output(command, text=True))
    yield limit(f"Memory of a Cycles render of {len(bake.scenario.pattern):,} cells", peak, 1e9, "B")
