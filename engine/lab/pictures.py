"""Small shaded pictures of objects and endings, for menus and lists.

A picture is a square of [row, column, RGBA] from 0 to 1, with its top row first, a clear background, and its colours
multiplied by alpha. One cell is drawn once, as a sprite, and pasted for each cell from the farthest to the nearest.
"""

from collections import Counter
from functools import lru_cache
from math import ceil, sqrt

import numpy as np

from ..analysis.species import Species
from ..display.shading import BLUE, EMBER, GOLD, SOLID_VIEW, blend, view
from ..lattices import Array, Lattice
from ..pattern import Pattern
from ..rules import Rule
from .encounters import Collision, Outcome

SIDE = 128  # pixels
GLIDER, DEBRIS, GREY = GOLD, BLUE, (0.62, 0.62, 0.62)
MAX_OBJECTS = 9  # in the picture of an ending

_MAX_CELLS = 500  # a larger pattern is drawn with a cell for each block of sites
_LARGEST_CELL = 0.26  # as a share of the side, so that a block does not look as large as a pulsar
_MARGIN = 0.025
_SAMPLES = 3  # across each pixel of a sprite
_CUBE = 0.44  # half its side, which leaves gaps by which to count the cells
_LIGHT = np.array([-0.35, 0.75, 0.56], float)  # to the right, up, and towards the eye
_VIEWS = {False: SOLID_VIEW, True: view(0, 72)}  # a flat pattern is seen from above


def object_picture(pattern: Pattern, lattice: Lattice, glides: bool = False, side: int = SIDE) -> Array:
    """A glider is gold, and anything else is blue."""
    canvas = np.zeros((side, side, 4), np.float32)
    if pattern:
        _draw(canvas, _cells_to_draw(pattern), lattice, GLIDER if glides else DEBRIS)
    return canvas


def crowd_picture(pattern: Pattern, rule: Rule, side: int = SIDE) -> Array:
    """Every one of a few thousand cells, from gold to red as they decay or, with two states, lie further out."""
    canvas, cells = np.zeros((side, side, 4), np.float32), pattern.cells
    if not pattern:
        return canvas
    distances = np.linalg.norm(cells - cells.mean(axis=0), axis=1)
    tones = (distances / max(distances.max(), 1)) ** 3
    if rule.states > 2:
        tones = (pattern.states.astype(float) - 1) / (rule.states - 2)
    _draw(canvas, cells, rule.lattice, blend(GOLD, EMBER, tones))
    return canvas


def ending_picture(hit: Collision, side: int = SIDE) -> Array:
    """What is left, side by side: gliders first, in gold and with an arrow, then debris in blue."""
    canvas, lattice = np.zeros((side, side, 4), np.float32), hit.world.rule.lattice
    if not hit.relics:
        _draw_sign(canvas, is_open=hit.outcome is Outcome.UNRESOLVED)
        return canvas
    # If there are too many, each species is shown once before any is shown twice.
    census = Counter(dict(sorted(hit.census.items(), key=lambda item: (-item[0].population, item[0].code))))
    copies = sorted(((copy, species) for species in census for copy in range(census[species])), key=_precedence)
    shown = sorted((species for _, species in copies[:MAX_OBJECTS]), key=lambda s: (not s.speed, -s.population, s.code))
    for species, (top, left, size) in zip(shown, _tiles(len(shown), side), strict=True):
        tile = canvas[top : top + size, left : left + size]
        if species.speed:
            strip = size // 6
            _draw_arrow(tile[-strip:])
            tile = tile[:-strip]
        _draw(tile, _cells_to_draw(species.pattern), lattice, GLIDER if species.speed else DEBRIS)
    return canvas


def _precedence(copy: tuple[int, Species]) -> tuple[int, bool]:
    return copy[0], not copy[1].speed


def _tiles(count: int, side: int) -> list[tuple[int, int, int]]:
    """The top, left and size of each. Two lie on a diagonal, where they can be larger."""
    if count == 2:
        size = round(0.6 * side)
        return [(0, 0, size), (side - size, side - size, size)]
    across = ceil(sqrt(count))
    size, rows = side // across, ceil(count / across)
    places = [divmod(index, across) for index in range(count)]
    return [
        (
            row * size + (side - rows * size) // 2,
            column * size + (side - min(across, count - row * across) * size) // 2,
            size,
        )
        for row, column in places
    ]


def _cells_to_draw(pattern: Pattern) -> Array:
    """The cells, few enough to draw, and laid on their broadest side, where they hide each other least."""
    cells: Array = pattern.cells[:: max(1, len(pattern) // 50_000)] - np.array(pattern.bounds[0], np.int64)
    if pattern.size[2] > 1:
        cells = cells[:, np.argsort(pattern.size, kind="stable")[::-1]]
    while len(cells) > _MAX_CELLS:
        cells = Pattern(cells // 2).cells
    return cells


def _draw(canvas: Array, cells: Array, lattice: Lattice, colour: tuple[float, float, float] | Array) -> None:
    """As large as fits, in the middle. `colour` is that of all cells, or of each."""
    height, width = canvas.shape[:2]
    across, up, depth = _VIEWS[lattice.flat] @ cells.T
    cell = 2 * _half_extent(lattice)
    room = 1 - 2 * _MARGIN
    scale = min(room * width / (np.ptp(across) + cell), room * height / (np.ptp(up) + cell), _LARGEST_CELL * width)
    sprite = _sprite(lattice, max(1.5, int(2 * scale) / 2))
    size = len(sprite)
    lefts = np.round((width - size) / 2 + scale * (across - (across.min() + across.max()) / 2)).astype(np.int64)
    tops = np.round((height - size) / 2 - scale * (up - (up.min() + up.max()) / 2)).astype(np.int64)
    lefts, tops = lefts.clip(0, width - size), tops.clip(0, height - size)
    dimming = 1 - (0 if lattice.flat else 0.32) * (depth.max() - depth) / max(np.ptp(depth), 3)
    tints = np.column_stack([dimming[:, None] * np.array(colour, float), np.ones(len(cells), float)]).astype(np.float32)
    for index in np.argsort(depth, kind="stable"):
        _paste(canvas[tops[index] : tops[index] + size, lefts[index] : lefts[index] + size], sprite * tints[index])


def _half_extent(lattice: Lattice) -> float:
    """Of a cell on the screen, in sites."""
    return 0.68 if lattice.is_fcc else _CUBE * float(abs(_VIEWS[lattice.flat][:2]).sum(axis=1, dtype=float).max())


@lru_cache(maxsize=256)
def _sprite(lattice: Lattice, scale: float) -> Array:
    """One white cell at so many pixels to a site, with its colour multiplied by its alpha."""
    size = ceil(2 * _half_extent(lattice) * scale)
    steps = ((np.arange(size * _SAMPLES, dtype=float) + 0.5) / _SAMPLES - size / 2) / scale
    across, up = np.meshgrid(steps, -steps)
    inside, shade = _sphere(across, up, _half_extent(lattice)) if lattice.is_fcc else _cube(across, up, lattice)
    shade, alpha = (
        samples.reshape(size, _SAMPLES, size, _SAMPLES).mean(axis=(1, 3)) for samples in (shade * inside, inside)
    )
    return np.dstack([shade, shade, shade, alpha]).astype(np.float32)


def _sphere(across: Array, up: Array, radius: float) -> tuple[Array, Array]:
    """For each sample, whether it is on the cell, and how bright."""
    facing = 1 - (across**2 + up**2) / radius**2
    normals = np.dstack([across / radius, up / radius, np.sqrt(facing.clip(0))])
    return facing > 0, _lit(normals) * np.where(facing < 0.12, 0.55, 1)


def _cube(across: Array, up: Array, lattice: Lattice) -> tuple[Array, Array]:
    """Likewise. A ray from the eye enters by the last of the three near faces' planes that it crosses."""
    right, upward, towards = axes = _VIEWS[lattice.flat]
    towards = np.where(abs(towards) < 1e-6, 1e-6, towards)
    starts = across[..., None] * right + up[..., None] * upward
    depths = (_CUBE * np.sign(towards) - starts) / towards
    points = abs(starts + depths.min(axis=2, keepdims=True) * towards)
    shades = _lit((axes * np.sign(towards)).T)[depths.argmin(axis=2)]
    on_edge = np.median(points, axis=2) > _CUBE - 0.035
    return points.max(axis=2) <= _CUBE + 1e-6, shades * np.where(on_edge, 0.72, 1)


def _lit(normals: Array) -> Array:
    shade: Array = (0.46 + 0.62 * (normals @ _LIGHT).clip(0)).clip(0, 1)
    return shade


def _draw_arrow(canvas: Array) -> None:
    height, width = canvas.shape[:2]
    y, x = np.indices((height, width), float) + 0.5
    x, y = (x - width / 2) / height, abs(y - height / 2) / height
    shaft = np.minimum(0.13 - y, 1 - abs(x + 0.4))
    head = np.minimum(x - 0.5, 0.5 * (1.4 - x) - y)
    _fill(canvas, np.maximum(shaft, head) * height, GLIDER)


def _draw_sign(canvas: Array, is_open: bool) -> None:
    """Three dots for an ending that is still open, and a ring with a stroke through it for nothing."""
    side = len(canvas)
    y, x = (np.indices((side, side), float) + 0.5) / side - 0.5
    if is_open:
        inside = 0.06 - np.hypot(np.minimum(abs(x), abs(abs(x) - 0.22)), y)
    else:
        radius = np.hypot(x, y)
        inside = np.maximum(0.022 - abs(radius - 0.24), np.minimum(0.022 - abs(x + y) / sqrt(2), 0.33 - radius))
    _fill(canvas, inside * side, GREY)


def _fill(canvas: Array, inside: Array, colour: tuple[float, float, float]) -> None:
    """A flat shape, given as how many pixels inside it each pixel lies."""
    _paste(canvas, (inside + 0.5).clip(0, 1)[..., None] * (*colour, 1))


def _paste(canvas: Array, layer: Array) -> None:
    canvas *= 1 - layer[..., 3:]
    canvas += layer
