"""Camera moves, computed from what should be in view."""

from itertools import product
from typing import NamedTuple

import numpy as np

from ..lattices import Array

MOMENTS = 61
_KEY_EVERY = 6  # moments
_FILL = 0.84  # of the frame, at most
_CELL = 0.8  # radius
_LEAST = 3.4  # sites from the middle of the frame to its nearer edge


class Shot(NamedTuple):
    """One row a key. The camera looks at `focus` from `distance`; angles are in radians."""

    frames: Array
    focus: Array
    azimuth: Array
    distance: Array
    elevation: float
    smooth: bool


class Brief(NamedTuple):
    move: str
    lens: tuple[float, float]  # tangents of half the horizontal and vertical fields of view
    paths: Array  # directions that should not be foreshortened
    loop: Array | None = None  # how far the cells move in one loop
    corner: bool = False  # look into the cutaway


def compose(frames: Array, moments: list[Array], brief: Brief) -> Shot:
    """`moments` are the cells to show at each of `MOMENTS` evenly spaced `frames`."""
    moments = [_outline(cells) for cells in moments]
    along = np.linspace(0, 1, len(frames))
    centres = np.array([cells.mean(axis=0) for cells in moments], dtype=float)
    drift = _drift(centres, along, brief)
    everything = np.concatenate([cells - drift * at for cells, at in zip(moments, along, strict=True)])
    azimuth, elevation, flat = _direction(everything, brief._replace(paths=np.vstack([brief.paths, drift])))
    azimuths = azimuth + _sweep(along, brief, flat, frames[-1] - frames[0])
    axes = [_axes(angle, elevation) for angle in azimuths]

    steady = brief.move == "still" or brief.loop is not None or bool(drift.any())
    if steady:
        focus = _centred(everything, _axes(azimuth, elevation), brief.lens) + np.outer(along, drift)
    else:
        focus = _blurred(
            np.array([_centred(*view, brief.lens) for view in zip(moments, axes, strict=True)], dtype=float), brief
        )
    keyed = np.arange(0, len(frames), _KEY_EVERY, dtype=np.int64)
    focus = np.transpose([np.interp(along, along[keyed], line[keyed]) for line in focus.T])
    needed = np.array(
        [_distance(cells - at, view, brief.lens) for cells, at, view in zip(moments, focus, axes, strict=True)],
        dtype=float,
    )
    distance = _zoom(needed, keyed, steady)
    if brief.move == "still":
        keyed = keyed[:1]
    return Shot(frames[keyed], focus[keyed], azimuths[keyed], distance[: len(keyed)], elevation, not steady)


def _outline(cells: Array) -> Array:
    """The outermost cells in many directions, and a sample of the rest."""
    if len(cells) < 300:
        return cells.astype(float)
    directions = np.array(list(product((-2, -1, 0, 1, 2), repeat=3)), np.float32)
    outermost = cells[(directions @ cells.T).argmax(axis=1)]
    return np.concatenate([outermost, cells[:: len(cells) // 150]]).astype(float)


def _drift(centres: Array, along: Array, brief: Brief) -> Array:
    """How far the action travels, if the camera is to follow it in a straight line."""
    if brief.move != "follow":
        return np.zeros(3)
    if brief.loop is not None:
        return brief.loop
    line: Array = np.polyfit(along, centres, 1)
    straying = np.abs(centres - np.outer(along, line[0]) - line[1]).max()
    travel: Array = line[0] * (straying < 2.5)
    return travel


def _axes(azimuth: float, elevation: float) -> Array:
    """The camera's right, up and forward. At azimuth 0 it looks along +Y."""
    right = np.array([np.cos(azimuth), np.sin(azimuth), 0], dtype=float)
    forward = np.array([-right[1] * np.cos(elevation), right[0] * np.cos(elevation), -np.sin(elevation)], dtype=float)
    return np.array([right, np.cross(right, forward), forward], dtype=float)


def _centred(cells: Array, axes: Array, lens: tuple[float, float]) -> Array:
    """The point to look at so that the cells' picture has equal margins."""
    local = cells @ axes.T
    depth = local[:, 2]
    slack = np.outer(depth, lens) * _FILL
    middle = ((local[:, :2] - slack).max(axis=0) + (local[:, :2] + slack).min(axis=0)) / 2
    focus: Array = np.append(middle, (depth.min() + depth.max()) / 2) @ axes
    return focus


def _distance(cells: Array, axes: Array, lens: tuple[float, float]) -> float:
    """How far from the origin a camera that looks at it must stand to hold the cells."""
    local = cells @ axes.T
    fitting = ((np.abs(local[:, :2]) + _CELL) / np.multiply(lens, _FILL, dtype=float) - local[:, 2:]).max()
    return float(max(fitting, _LEAST / min(lens)))


def _direction(cells: Array, brief: Brief) -> tuple[float, float, bool]:
    """The azimuth and elevation from which the cells spread widest and no path is foreshortened."""
    sides = np.ptp(cells, axis=0)
    if sides[2] <= max(0.0, 0.12 * sides[:2].max()) or (sides[2] < 2 and sides[:2].max() > 5):
        upright = brief.lens[0] < brief.lens[1] and sides[0] > 1.5 * sides[1]
        return np.radians(90 * upright), np.radians(54), True
    if brief.corner:
        return np.radians(42), np.radians(27), False
    cells = cells[:: 1 + len(cells) // 500]
    lengths = np.linalg.norm(brief.paths, axis=1)
    moving = lengths > max(2, 0.55 * lengths.max(initial=0))  # a target only seems to move, as the centre shifts
    paths = brief.paths[moving] / lengths[moving, None]

    def merit(angles: tuple[int, int]) -> float:
        axes = _axes(*np.radians(angles))
        picture = (cells - cells.mean(axis=0)) @ axes[:2].T
        spread = np.sqrt(np.linalg.det(picture.T @ picture / len(cells) + 0.3 * np.eye(2)))
        size = np.sqrt(spread) / _distance(cells - _centred(cells, axes, brief.lens), axes, brief.lens)
        seen = paths @ axes[:2].T
        lengths = np.linalg.norm(seen, axis=1, keepdims=True)
        clear = lengths.min(initial=1) * ((_gaps(seen / (lengths + 1e-9)) + 0.3) / (_gaps(paths) + 0.3)).min(initial=1)
        usual = 1 + 0.04 * np.cos(np.radians(angles[0] - 28)) - 0.008 * abs(angles[1] - 24)
        return float(size * clear**3 * usual)

    # Along an axis or a diagonal, cells hide one another and cubes look flat.
    azimuth, elevation = max(
        product([turn + a for turn in range(0, 360, 90) for a in (28, 62)], (14, 24, 38)), key=merit
    )
    return np.radians(azimuth), np.radians(elevation), False


def _gaps(directions: Array) -> Array:
    """How far apart each pair of the first few unit vectors point."""
    gaps: Array = np.linalg.norm(directions[:4, None] - directions[:4], axis=2)
    return gaps


def _sweep(along: Array, brief: Brief, flat: bool, frames: float) -> Array:
    """The turn about the chosen direction at each moment."""
    degrees: float = {"still": 0, "follow": 36, "collision": 26, "orbit": 44 if brief.corner else 76}[brief.move]
    degrees *= (0.4 if flat else 1) * min(1, frames / 150)
    turn: Array = degrees * (along - 0.5)
    if brief.loop is not None:
        whole = brief.move == "orbit" and frames > 240 and not flat
        turn = 360 * along if whole else degrees / 3 * -np.cos(2 * np.pi * along)
    radians: Array = np.radians(turn)
    return radians


def _blurred(focus: Array, brief: Brief) -> Array:
    steps = np.arange(len(focus), dtype=np.int64)
    weights = np.exp(-(((steps[:, None] - steps) / (5 if brief.move == "follow" else 9)) ** 2))
    blurred: Array = weights @ focus / weights.sum(axis=1, keepdims=True, dtype=float)
    return blurred


def _zoom(needed: Array, keyed: Array, steady: bool) -> Array:
    """A distance for each key that covers the moments on both sides of it, and changes slowly."""
    if steady or needed.max() < 1.2 * needed.min():
        return np.full(len(keyed), needed.max(), dtype=float)
    steps = np.abs(keyed[:, None] - np.arange(len(needed), dtype=np.int64))
    eased: Array = (needed * np.exp(-0.045 * np.maximum(steps - _KEY_EVERY // 2, 0))).max(axis=1)
    # Where a straight line between two keys still falls short, lift both.
    short = needed / np.interp(np.arange(len(needed), dtype=np.int64), keyed, eased)
    lifted: Array = eased * np.where(steps < _KEY_EVERY, short, 1).max(axis=1, initial=1)
    return lifted
