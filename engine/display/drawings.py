"""Cells as SVG shapes: squares on a grid, or cubes or spheres over a floor.

There is no backdrop, and lines are a middle grey, so that a drawing suits a light page and a dark one.
"""

from collections.abc import Iterator
from itertools import pairwise, product
from math import sqrt
from typing import NamedTuple

import numpy as np

from ..lattices import Array, Lattice
from ..packing import firsts
from .cells import Cells
from .hiding import NEARER, RADIUS, STEPS, UNIT, open_faces, unhidden
from .shading import BLUE, EMBER, GOLD, SOLID_VIEW, blend
from .sketches import Sketch, Sketcher

GREY, FLAT_BLUE = "#7b818a", "#3d8bf2"
_DEEP = (0.26, 0.42, 0.98)
# For the faces across x, y and z. A power deepens a colour, where dimming alone would make it muddy.
_FACE_POWERS, _FACE_SHADES = np.array([1.6, 1.25, 0.75], float), np.array([0.68, 0.88, 1], float)
_EDGE = 'stroke="#0a1633" stroke-opacity=".4" stroke-linejoin="round"'
_TONES = 16
_MOST_LINES = 64  # of a grid, each way
_MOST_SHADOWS = 600

# In a picture of full size: the longest side, and the most cells that show. The largest then take about 500 kB.
_FLAT_SIDE, _MOST_SQUARES = 256, 16_384
_SOLID_SIDE, _MOST_SOLIDS = 128, 6000
_MOST_HIDDEN = 12  # times as many cells as may show are worth testing


class Drawing(NamedTuple):
    shapes: str
    box: tuple[float, float, float, float]  # left, top, width and height, with `UNIT` to a site
    sketch: Sketch


def draw(pattern: Cells, lattice: Lattice, top_state: int, detail: float = 1) -> Drawing:
    """Of a pattern that has cells. `detail` is the share of the usual number of cells that may show."""
    side, most = (_FLAT_SIDE, _MOST_SQUARES) if lattice.flat else (_SOLID_SIDE, _MOST_SOLIDS)
    sketcher, most = Sketcher(pattern, round(side * sqrt(detail))), round(most * detail)
    sketch = sketcher.sketch(sketcher.least_block)
    while True:
        spheres = lattice.is_fcc and sketch.block == 1
        shown = np.arange(len(sketch.sites), dtype=np.int64) if lattice.flat else _in_sight(sketch.sites, spheres, most)
        if len(shown) <= most:
            return _flat(sketch, top_state) if lattice.flat else _solid(sketch, shown, spheres, top_state)
        sketch = sketcher.coarser(sketch, len(shown) / most)


def state_colours(states: Array, top_state: int) -> list[str]:
    """On a grid, and in a legend."""
    return _hex(_by_state(states, top_state)) if top_state > 1 else [FLAT_BLUE] * len(states)


def _by_state(states: Array, top_state: int) -> Array:
    return blend(GOLD, EMBER, _rounded((states - 1.0) / (top_state - 1)))


def _in_sight(sites: Array, spheres: bool, most: int) -> Array:
    """The rows that can be seen, from the farthest. If far more than `most` might be, it gives all of those."""
    rows = np.flatnonzero(open_faces(sites).any(axis=1))
    if len(rows) > _MOST_HIDDEN * most:
        return rows
    # A cube hides another only if it is no farther on any axis, so those with equal sums never overlap.
    rows = rows[np.argsort(sites[rows] @ (SOLID_VIEW[2] if spheres else NEARER), kind="stable")]
    seen: Array = rows[unhidden(sites[rows], spheres)]
    return seen


def _rounded(tones: Array) -> Array:
    """So that many cells share a colour, and with it a path."""
    rounded: Array = np.round(tones * (_TONES - 1)) / (_TONES - 1)
    return rounded


def _hex(colours: Array) -> list[str]:
    return [f"#{number:06x}" for number in (np.round(255 * colours.clip(0, 1)).astype(np.int64) @ (65536, 256, 1))]


def _groups(keys: Array) -> Iterator[Array]:
    """The rows of each key, from the least key."""
    order = np.argsort(keys, kind="stable")
    starts = [*np.flatnonzero(firsts(keys[order])).tolist(), len(keys)]
    return (order[start:stop] for start, stop in pairwise(starts))


def _repeated(points: Array, outline: str) -> str:
    """Path data: the same outline from each point."""
    return "".join(f"M{x} {y}{outline}" for x, y in points.tolist())


def _outline(first: Array, second: Array) -> str:
    """Of the parallelogram with these two sides."""
    return "l{} {} {} {} {} {}z".format(*first, *second, *-first).replace(" -", "-")


def _lines(starts: Array, way: Array, style: str) -> str:
    return f'<path d="{_repeated(starts, "l{} {}".format(*way))}" fill="none" stroke="{GREY}" {style}/>'


def _ground(sketch: Sketch, steps: Array) -> Iterator[str]:
    """A grid that reaches one site past the cells, with a dashed line wherever a stretch was shortened."""
    sides, corner = sketch.sides[:2] + 2, -steps[0] - steps[1]
    across, along = steps[:2] * sides[:, None]
    yield f'<path d="{_repeated(corner[None], _outline(across, along))}" fill="{GREY}" fill-opacity=".11"/>'
    width = max(0.3, sides.max() / 60)
    for axis, way in enumerate((along, across)):
        if sides.max() <= _MOST_LINES:
            starts = corner + np.arange(sides[axis] + 1, dtype=np.int64)[:, None] * steps[axis]
            yield _lines(starts, way, f'stroke-opacity=".28" stroke-width="{width:.1f}"')
        if 0 < len(sketch.cuts[axis]) <= _MOST_LINES:
            starts = corner + np.round((sketch.cuts[axis][:, None] / sketch.block + 1) * steps[axis]).astype(np.int64)
            yield _lines(starts, way, f'stroke-width="{1.5 * width:.1f}" stroke-dasharray="{5 * width:.1f}"')


def _box(points: Array) -> tuple[float, float, float, float]:
    (left, top), (width, height) = points.min(axis=0) - 1, np.ptp(points, axis=0) + 2
    return float(left), float(top), float(width), float(height)


def _flat(sketch: Sketch, top_state: int) -> Drawing:
    """A block is the fainter the fewer cells it has."""
    steps = np.array([(UNIT, 0), (0, -UNIT)], np.int64)
    shapes, points = list(_ground(sketch, steps)), sketch.sites[:, :2] @ steps
    strengths = np.round(0.35 + 0.65 * sketch.counts / sketch.counts.max(), 1)
    width = 2.8 if sketch.sides.max() <= _MOST_LINES else 4  # of a stroke that rounds the corners
    for rows in _groups(2.0 * sketch.states + strengths):
        (colour,) = state_colours(sketch.states[rows[:1]], top_state)
        if sketch.block > 1:
            squares = _repeated(points[rows], "h10v-10h-10z")
            style = f'fill-opacity="{strengths[rows[0]]}" shape-rendering="crispEdges"'
        else:
            squares = _repeated(points[rows] + (2, -8), "h6v6h-6z")
            style = f'stroke="{colour}" stroke-width="{width}" stroke-linejoin="round"'
        shapes.append(f'<path d="{squares}" fill="{colour}" {style}/>')
    return Drawing("".join(shapes), _box(np.array([(-1, -1), sketch.sides[:2] + 1], np.int64) @ steps), sketch)


def _solid(sketch: Sketch, shown: Array, spheres: bool, top_state: int) -> Drawing:
    sites, (width, length, _) = sketch.sites[shown], sketch.sides
    colours = _solid_colours(sketch, shown, top_state)
    shapes = [*_ground(sketch, STEPS), _shadows(sketch.sites)]
    shapes += _spheres(sites, colours) if spheres else _cubes(sites, open_faces(sketch.sites)[shown], colours)
    floor = np.array(list(product((-1, width + 1), (-1, length + 1), (0,))), np.int64)
    corners = (sites[:, None] + np.array(list(product((0, 1), repeat=3)), np.int64)).reshape(-1, 3)
    return Drawing("".join(shapes), _box(np.vstack([floor, corners]) @ STEPS), sketch)


def _solid_colours(sketch: Sketch, shown: Array, top_state: int) -> Array:
    """By state if there are several, and otherwise by height."""
    if top_state > 1:
        return _by_state(sketch.states[shown], top_state)
    top = sketch.sides[2] - 1
    return blend(BLUE, _DEEP, _rounded((top - sketch.sites[shown, 2]) / max(top, 3)))


def _shadows(sites: Array) -> str:
    """Straight below the cells, by which to tell where they are."""
    covered = np.zeros(sites.max(axis=0)[:2] + 1, bool)
    covered[sites[:, 0], sites[:, 1]] = True
    if np.count_nonzero(covered) > _MOST_SHADOWS:
        return ""
    squares = _repeated(np.argwhere(covered) @ STEPS[:2], _outline(STEPS[0], STEPS[1]))
    return f'<path d="{squares}" fill="{GREY}" fill-opacity=".3"/>'


def _cubes(sites: Array, is_open: Array, colours: Array) -> Iterator[str]:
    """One path for the faces that are equally far and of one colour."""
    cubes, axes = np.nonzero(is_open)
    fills = _hex(colours[cubes] ** _FACE_POWERS[axes, None] * _FACE_SHADES[axes, None])
    names, numbers = np.unique(fills, return_inverse=True)
    corners = (sites[cubes] + np.diag(NEARER > 0)[axes]) @ STEPS
    outlines = [_outline(STEPS[axis - 1], STEPS[axis - 2]) for axis in range(3)]
    yield f'<g {_EDGE} stroke-width=".4">'
    for rows in _groups(((sites[cubes] @ NEARER) * len(names) + numbers) * 3 + axes):
        yield f'<path d="{_repeated(corners[rows], outlines[axes[rows[0]]])}" fill="{fills[rows[0]]}"/>'
    yield "</g>"


def _spheres(sites: Array, colours: Array) -> Iterator[str]:
    """A gradient is named after its colour, so pictures that share a page agree on what a name means."""
    fills = _hex(colours)
    for fill, colour in dict(zip(fills, colours, strict=True)).items():
        light, dark = _hex(np.array([0.55 + 0.45 * colour, 0.55 * colour], float))
        stops = "".join(f'<stop offset="{at}" stop-color="{c}"/>' for at, c in ((0, light), (0.4, fill), (1, dark)))
        yield f'<radialGradient id="life3d-{fill[1:]}" cx=".38" cy=".28" r=".75">{stops}</radialGradient>'
    yield f'<g {_EDGE} stroke-width=".3">'
    for (x, y), fill in zip(((sites + 0.5) @ STEPS).tolist(), fills, strict=True):
        yield f'<circle cx="{x:g}" cy="{y:g}" r="{RADIUS}" fill="url(#life3d-{fill[1:]})"/>'
    yield "</g>"
