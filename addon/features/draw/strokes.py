"""What the mouse points at in a run's seed, and how that is shown."""

from itertools import combinations, product
from math import dist
from typing import Any

import gpu
import numpy as np
from gpu_extras.batch import batch_for_shader

from ....engine import Pattern
from ....engine.lattices import Array, Vector
from ....engine.seeds.drawing import Ray, mirrored
from ...blender.context import Context, required
from ...run import Run
from ...ui.pointing import ray_through
from .brush import BrushSettings

_STEP = 3  # pixels between two looks along a drag
_ADD, _ERASE, _GRID = (0.45, 1.0, 0.6, 1.0), (1.0, 0.3, 0.25, 1.0), (1.0, 1.0, 1.0, 0.18)
_CORNERS = list(product((-0.5, 0.5), repeat=3))
_EDGES = np.array([pair for pair in combinations(_CORNERS, 2) if dist(*pair) == 1], float)

_GRID_REACH = 4.5


class Stroke:
    """The sites under a mouse that moves in a viewport. It holds no Blender data but the viewport."""

    def __init__(self, run: Run, context: Context, erase: bool) -> None:
        scenario, brush, origin = run.scenario, BrushSettings.of(context.window_manager), run.origin
        self.erase, self.sites = erase, set[Vector]()
        self._region, self._world = required(context.region), scenario.world
        self._lattice = lattice = scenario.world.rule.lattice
        living = scenario.living_parts
        self._seed = scenario.pattern if living == scenario.parts else Pattern.union(part.pattern for part in living)
        self._origin, self._matrix = origin, run.to_world
        axis = ("side", "front", "floor").index(brush.plane)
        self._plane: tuple[int, int] = (2, 0) if lattice.flat else (axis, origin[axis] + brush.level)
        between = brush.between and not lattice.is_fcc
        self._mirrors = {axis: 2 * origin[axis] + between for axis in range(3 - lattice.flat) if brush.mirror[axis]}
        self._mouse: Array | None = None

    def reach(self, x: float, y: float) -> None:
        """Carry on to a point of the window."""
        mouse = np.array([x - self._region.x, y - self._region.y], float)
        last = mouse if self._mouse is None else self._mouse
        for point in np.linspace(mouse, last, 1 + int(np.abs(mouse - last).max() // _STEP), endpoint=False)[::-1]:
            if site := self._site(ray_through(self._region, point.tolist(), self._matrix, self._origin)):
                self.sites.add(site)
        self._mouse = mouse

    def _site(self, ray: Ray) -> Vector | None:
        """A drag that adds keeps to the plane in which it began, or it would pile cells towards the viewer."""
        hit = ray.cast(self._seed, self._lattice) if self.erase or not (self.sites or self._lattice.flat) else None
        if self.erase:
            return hit.cell if hit else None
        if not hit:
            return ray.meet(*self._plane, self._lattice)
        axis = int(np.abs(np.subtract(hit.beside, hit.cell, dtype=np.int64) * ray.direction).argmax())
        self._plane = axis, hit.beside[axis]
        return hit.beside

    @property
    def cells(self) -> Pattern:
        """With their mirror images, and within the space."""
        cells = mirrored(self.sites, self._mirrors)
        return cells.where(self._world.space.holds(cells.cells))

    def draw(self) -> None:
        """Outline the cells, in the window's pixels, and if there is only one, the plane around it."""
        if len(self.sites) == 1 and not self.erase:
            marks = np.arange(1 - _GRID_REACH, _GRID_REACH, dtype=float)
            lines = np.array([[(0, mark, -_GRID_REACH), (0, mark, _GRID_REACH)] for mark in marks], dtype=float)
            grid = np.roll(np.concatenate([lines, lines[..., [0, 2, 1]]]), self._plane[0], axis=2)
            self._lines(grid + (np.array(list(self.sites), dtype=np.int64) - self._origin), _GRID, 1)
        self._lines((self.cells.cells - self._origin)[:, None, None] + _EDGES, _ERASE if self.erase else _ADD, 2)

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
