"""What the mouse points at in a run, and how that is shown."""

from itertools import combinations, product
from math import dist
from typing import Any

import gpu
import numpy as np
from bpy.types import Scene
from gpu_extras.batch import batch_for_shader

from ....engine import Pattern
from ....engine.lattices import Array, Vector
from ....engine.seeds.drawing import Ray, mirrored
from ...blender.context import Context, required
from ...run import Run, lessons, placement, timing
from ...ui.pointing import ray_through
from ...ui.state import WindowState
from .brush import BrushSettings
from .tips import tip_for

_STEP = 3  # pixels between two looks along a drag
_ADD, _ERASE, _GRID = (0.45, 1.0, 0.6, 1.0), (1.0, 0.3, 0.25, 1.0), (1.0, 1.0, 1.0, 0.18)
_FAINT = 0.2  # opacity
_MOST_OUTLINED = 4000  # cells
_CORNERS = list(product((-0.5, 0.5), repeat=3))
_EDGES = np.array([pair for pair in combinations(_CORNERS, 2) if dist(*pair) == 1], float)

_GRID_REACH = 4.5


class _LastShown(WindowState):
    """The cursor asks for the cells at every move."""

    key: tuple[str, int] = "", 0  # a stamp and a generation
    cells: Pattern = Pattern()


def drawn_generation(run: Run, scene: Scene) -> int:
    """The one on screen; or the seed, if the user's keys show nothing earlier."""
    is_first = timing.generation_now(run, scene) <= timing.generation_at(run, timing.time_of(run, 0))
    return 0 if is_first else timing.nearest_generation(run, scene)


def _working_plane(run: Run, brush: BrushSettings) -> tuple[int, int]:
    """An axis of the run, and a place on it. Planes are named by the scene's axes, since staging turns a collision."""
    direction = placement.nearest_axes(run.to_world)[:, ("side", "front", "floor").index(brush.plane)]
    axis = int(np.abs(direction).argmax())
    return axis, run.origin[axis] + int(direction[axis]) * brush.level


class Stroke:
    """The sites under a mouse that moves in a viewport. It holds no Blender data but the viewport."""

    def __init__(self, run: Run, context: Context, erase: bool) -> None:
        scenario, brush, origin = run.scenario, BrushSettings.of(context.window_manager), run.origin
        self.erase, self.sites = erase, set[Vector]()
        self._region, self._world = required(context.region), scenario.world
        self._lattice = lattice = scenario.world.rule.lattice
        self._origin, self._matrix = origin, run.to_world @ lessons.exploding(run)
        self._plane: tuple[int, int] = (2, 0) if lattice.flat else _working_plane(run, brush)
        between = brush.between and not lattice.is_fcc
        self._mirrors = {axis: 2 * origin[axis] + between for axis in range(3 - lattice.flat) if brush.mirror[axis]}
        self._mouse: Array | None = None
        self._painted = Pattern()
        self._tip = tip_for(run, brush, erase)
        self.look_at(run, context.scene)

    def look_at(self, run: Run, scene: Scene) -> None:
        """Take note of the cells on screen, which change while the run plays."""
        generation, scenario, last = drawn_generation(run, scene), run.scenario, _LastShown.get()
        if last.key != (key := (run.settings.stamp, generation)):
            shown = run.table.cells(generation) if generation else scenario.pattern
            last.key, last.cells = key, shown - scenario.barriers if scenario.barriers else shown
        self._shown = last.cells

    def reach(self, x: float, y: float) -> None:
        """Carry on to a point of the window."""
        mouse = np.array([x - self._region.x, y - self._region.y], float)
        last = mouse if self._mouse is None else self._mouse
        steps = 1 + int(np.abs(mouse - last).max() // _STEP)
        points = np.linspace(mouse, last, steps, endpoint=False)[::-1].tolist()
        rays = (ray_through(self._region, point, self._matrix, self._origin) for point in points)
        path = []
        for site in filter(None, map(self._site, rays)):
            self.sites.add(site)
            path.append(site)
        if path:
            self._painted = self._tip.paint(self._painted, path)
        self._mouse = mouse

    def _site(self, ray: Ray) -> Vector | None:
        """A drag that adds keeps to the plane in which it began, or it would pile cells towards the viewer."""
        is_on_cells = self.erase or (self._tip.sticks and not self.sites and not self._lattice.flat)
        hit = ray.cast(self._shown, self._lattice) if is_on_cells else None
        if self.erase and (hit or self._tip.sticks):
            return hit.cell if hit else None
        if not hit:
            return ray.meet(*self._plane, self._lattice)
        axis = int(np.abs(np.subtract(hit.beside, hit.cell, dtype=np.int64) * ray.direction).argmax())
        self._plane = axis, hit.beside[axis]
        return hit.beside

    @property
    def cells(self) -> Pattern:
        """With their mirror images, and within the space."""
        cells = mirrored(self._painted.cells, self._mirrors)
        return cells.where(self._world.space.holds(cells.cells))

    def draw(self, hovering: bool = False) -> None:
        """Outline the cells, in the window's pixels, and until the mouse leaves its site, the plane around that."""
        if not self.sites:
            return
        if len(self.sites) == 1 and not self.erase:
            marks = np.arange(1 - _GRID_REACH, _GRID_REACH, dtype=float)
            lines = np.array([[(0, mark, -_GRID_REACH), (0, mark, _GRID_REACH)] for mark in marks], dtype=float)
            grid = np.roll(np.concatenate([lines, lines[..., [0, 2, 1]]]), self._plane[0], axis=2)
            self._lines(grid + (np.array(list(self.sites), dtype=np.int64) - self._origin), _GRID, 1)
        colour = _ERASE if self.erase else _ADD
        if not self._tip.is_broad:
            self._outline(self.cells, colour, 2)
        elif not hovering:
            self._outline(self.cells & self._shown if self.erase else self.cells, (*colour[:3], _FAINT), 1)
        if len(guide := self._tip.guide()):
            self._lines(guide - self._origin, colour, 2)

    def _outline(self, cells: Pattern, colour: tuple[float, ...], width: float) -> None:
        sites = cells.cells[:: 1 + len(cells) // _MOST_OUTLINED] - self._origin
        self._lines(sites[:, None, None] + _EDGES, colour, width)

    def _lines(self, ends: Array, colour: tuple[float, ...], width: float) -> None:
        matrix, region = np.array(required(self._region.data).perspective_matrix @ self._matrix, float), self._region
        clip = ends.reshape(-1, 2, 3) @ matrix[:, :3].T + matrix[:, 3]
        clip = clip[(clip[..., 3] > 1e-6).all(axis=1)].reshape(-1, 4)
        pixels = (clip[:, :2] / clip[:, 3:] + 1) / 2 * (region.width, region.height) + (region.x, region.y)
        state: Any = gpu.state
        positions: Any = np.pad(pixels, ((0, 0), (0, 1))).astype(np.float32)
        shader: Any = gpu.shader.from_builtin("POLYLINE_UNIFORM_COLOR")
        shader.uniform_float("viewportSize", state.viewport_get()[2:])
        shader.uniform_float("lineWidth", width)
        shader.uniform_float("color", colour)
        state.blend_set("ALPHA")
        batch_for_shader(shader, "LINES", {"pos": positions}).draw(shader)
        state.blend_set("NONE")
