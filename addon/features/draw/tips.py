"""What each brush makes of the sites that a stroke passes."""

from zlib import crc32

import numpy as np

from ....engine import Pattern
from ....engine.lab.bodies import Body
from ....engine.lattices import Array, Lattice, Vector
from ....engine.seeds.brushes import aimed, centred_on, dab
from ....engine.seeds.soups import lively_density
from ...run import Run
from .brush import BrushSettings, chosen_glider

_RING_LINES = 48
_ARROW = 3, 11  # sites from a glider's centre at which its arrow starts and ends


class Tip:
    """Single cells."""

    sticks = True  # to the cell under the mouse, rather than keeping to the working plane
    is_broad = False  # so that the outlines of its cells would hide the run

    def paint(self, painted: Pattern, path: list[Vector]) -> Pattern:
        """All the stroke's cells, once it has gone on along `path`."""
        return painted | Pattern(path)

    def guide(self) -> Array:
        """Lines that show what the brush will do: [line, end, axis], in sites."""
        return np.empty((0, 2, 3), float)


class _Soup(Tip):
    sticks, is_broad = False, True

    def __init__(self, radius: int, lattice: Lattice, density: float, seed: int) -> None:
        self._radius, self._lattice, self._density, self._seed = radius, lattice, density, seed
        self._site: Vector = (0, 0, 0)

    def paint(self, painted: Pattern, path: list[Vector]) -> Pattern:
        self._site = path[-1]
        dabs = (dab(site, self._radius, self._lattice, self._density, self._seed) for site in set(path))
        return Pattern.union([painted, *dabs])

    def guide(self) -> Array:
        angles = np.linspace(0, 2 * np.pi, _RING_LINES + 1)
        points = (self._radius + 0.5) * np.column_stack([np.cos(angles), np.sin(angles), 0 * angles])
        ring = np.stack([points[:-1], points[1:]], axis=1)
        rings: Array = np.concatenate([np.roll(ring, turn, axis=2) for turn in range(1 if self._lattice.flat else 3)])
        return rings + self._site


class _Glider(Tip):
    """It stays where the stroke began, and heads for where it is now."""

    sticks = False

    def __init__(self, body: Body, lattice: Lattice) -> None:
        self._body, self._lattice = body, lattice
        self._site: Vector | None = None
        self._heading = np.array(body.displacement, np.int64)

    def paint(self, painted: Pattern, path: list[Vector]) -> Pattern:
        self._site = self._site or path[0]
        way = np.subtract(path[-1], self._site, dtype=np.int64) if path[-1] != self._site else self._heading
        glider, self._heading = aimed(self._body.phases[0], self._body.displacement, self._lattice, way)
        return centred_on(glider, self._site, self._lattice)

    def guide(self) -> Array:
        if not self._site:
            return super().guide()
        along = self._heading / np.linalg.norm(self._heading)
        across = np.cross(along, (0, 0, 1) if along[:2].any() else (1, 0, 0))
        tail, head = (self._site + reach * along for reach in _ARROW)
        barbs = [(head, head - 1.5 * along + side * across / np.linalg.norm(across)) for side in (-1, 1)]
        return np.array([(tail, head), *barbs], float)


def tip_for(run: Run, brush: BrushSettings, erase: bool) -> Tip:
    """A soup differs after each stroke, and until then is the one that the cursor shows."""
    rule = run.scenario.world.rule
    if brush.tip == "soup":
        density = 1 if erase else lively_density(rule)
        return _Soup(brush.radius, rule.lattice, density, crc32(run.settings.stamp.encode()))
    if brush.tip == "glider" and not erase:
        return _Glider(chosen_glider(brush, rule)[1], rule.lattice)
    return Tip()
