"""Camera moves, computed from what should be in view.

First comes the direction from which the whole action is seen best, and the camera sweeps about that. Its focus stays
put, travels in a straight line, or follows the cells, smoothed over time. Last comes the distance: the least that
holds each moment's cells in the frame, eased so that the camera starts to draw back early.
"""

from functools import partial
from itertools import product
from typing import NamedTuple

import numpy as np

from ..lattices import Array

MOMENTS = 61
_KEYFRAME_EVERY = 6  # moments
_FILL = 0.84  # of the frame, at most
_CELL_RADIUS = 0.8  # sites
_LEAST_HALF_FRAME = 3.4  # sites from the middle of the frame to its nearer edge
_MOST_STRAYING = 2.5  # sites from a straight line, for the action to be followed along it
# Degrees. Along an axis or a diagonal, cells hide one another and cubes look flat.
_AZIMUTHS = tuple(quarter + angle for quarter in range(0, 360, 90) for angle in (28, 62))
_ELEVATIONS = (14, 24, 38)


class Shot(NamedTuple):
    """One row a keyframe. The camera looks at `focus` from `distance`; angles are in radians."""

    frames: Array
    focus: Array
    azimuth: Array
    distance: Array
    elevation: float
    smooth: bool  # the camera eases between keyframes, rather than moving evenly


class Brief(NamedTuple):
    """What is asked of a shot."""

    move: str  # one of the choices for the hint `camera`
    lens: tuple[float, float]  # tangents of half the horizontal and vertical fields of view
    paths: Array  # directions that should not be foreshortened
    loop: Array | None = None  # how far the cells move in one loop
    corner: bool = False  # look into the cutaway


def compose(frames: Array, moments: list[Array], brief: Brief) -> Shot:
    """`moments` are the cells to show at each of `MOMENTS` evenly spaced `frames`."""
    moments = [_outermost(cells) for cells in moments]
    along = np.linspace(0, 1, len(frames))  # the share of the shot that has passed
    keyframed = np.arange(0, len(frames), _KEYFRAME_EVERY, dtype=np.int64)
    drift = _drift(moments, along, brief)
    steady = brief.move == "still" or brief.loop is not None or bool(drift.any())

    everything = np.concatenate([cells - drift * at for cells, at in zip(moments, along, strict=True)])
    azimuth, elevation, flat = _best_direction(everything, brief._replace(paths=np.vstack([brief.paths, drift])))
    azimuths = azimuth + _sweep(along, brief, flat, frames[-1] - frames[0])
    axes = [_camera_axes(angle, elevation) for angle in azimuths]

    if steady:
        focus = _best_focus(everything, _camera_axes(azimuth, elevation), brief.lens) + np.outer(along, drift)
    else:
        each = [_best_focus(cells, view, brief.lens) for cells, view in zip(moments, axes, strict=True)]
        focus = _smoothed(np.array(each, dtype=float), brief)
    # The distance must suit where the camera really looks between keyframes.
    focus = np.transpose([np.interp(along, along[keyframed], column[keyframed]) for column in focus.T])

    needed = [
        _fitting_distance(cells - at, view, brief.lens) for cells, at, view in zip(moments, focus, axes, strict=True)
    ]
    distance = _eased_distances(np.array(needed, dtype=float), keyframed, steady)
    if brief.move == "still":
        keyframed, distance = keyframed[:1], distance[:1]
    return Shot(frames[keyframed], focus[keyframed], azimuths[keyframed], distance, elevation, smooth=not steady)


def _outermost(cells: Array) -> Array:
    """The outermost cells in many directions, and a sample of the rest."""
    if len(cells) < 300:
        return cells.astype(float)
    directions = np.array(list(product((-2, -1, 0, 1, 2), repeat=3)), np.float32)
    outermost = cells[(directions @ cells.T).argmax(axis=1)]
    return np.concatenate([outermost, cells[:: len(cells) // 150]]).astype(float)


def _drift(moments: list[Array], along: Array, brief: Brief) -> Array:
    """How far the action travels, if the camera is to follow it in a straight line."""
    if brief.move != "follow":
        return np.zeros(3)
    if brief.loop is not None:
        return brief.loop
    centres = np.array([cells.mean(axis=0) for cells in moments], dtype=float)
    line: Array = np.polyfit(along, centres, 1)
    travel, start = line
    straying = np.abs(centres - np.outer(along, travel) - start).max()
    drift: Array = travel if straying < _MOST_STRAYING else np.zeros(3)
    return drift


def _camera_axes(azimuth: float, elevation: float) -> Array:
    """The camera's right, up and forward. At azimuth 0 it looks along +Y."""
    right = np.array([np.cos(azimuth), np.sin(azimuth), 0], dtype=float)
    forward = np.array([-right[1] * np.cos(elevation), right[0] * np.cos(elevation), -np.sin(elevation)], dtype=float)
    return np.array([right, np.cross(right, forward), forward], dtype=float)


def _best_focus(cells: Array, axes: Array, lens: tuple[float, float]) -> Array:
    """The point to look at so that the cells' picture has equal margins."""
    local = cells @ axes.T
    depth = local[:, 2]
    slack = np.outer(depth, lens) * _FILL
    middle = ((local[:, :2] - slack).max(axis=0) + (local[:, :2] + slack).min(axis=0)) / 2
    focus: Array = np.append(middle, (depth.min() + depth.max()) / 2) @ axes
    return focus


def _fitting_distance(cells: Array, axes: Array, lens: tuple[float, float]) -> float:
    """How far from the origin a camera that looks at it must stand to hold the cells."""
    local = cells @ axes.T
    fitting = ((np.abs(local[:, :2]) + _CELL_RADIUS) / np.multiply(lens, _FILL, dtype=float) - local[:, 2:]).max()
    return float(max(fitting, _LEAST_HALF_FRAME / min(lens)))


def _best_direction(cells: Array, brief: Brief) -> tuple[float, float, bool]:
    """The azimuth and elevation from which the cells are seen best, and whether they lie flat."""
    width, depth, height = np.ptp(cells, axis=0)
    if height <= 0.12 * max(width, depth) or (height < 2 and max(width, depth) > 5):
        turned_to_fit = brief.lens[0] < brief.lens[1] and width > 1.5 * depth
        return np.radians(90 if turned_to_fit else 0), np.radians(54), True
    if brief.corner:
        return np.radians(42), np.radians(27), False
    lengths = np.linalg.norm(brief.paths, axis=1)
    moving = lengths > max(2, 0.55 * lengths.max(initial=0))  # a target only seems to move, as the centre shifts
    merit = partial(_merit, cells[:: 1 + len(cells) // 500], brief.paths[moving] / lengths[moving, None], brief.lens)
    azimuth, elevation = max(product(_AZIMUTHS, _ELEVATIONS), key=merit)
    return np.radians(azimuth), np.radians(elevation), False


def _merit(cells: Array, paths: Array, lens: tuple[float, float], degrees: tuple[int, int]) -> float:
    """Of an azimuth and elevation: the cells should look large, and `paths` clear. Near ties go to the usual view."""
    axes = _camera_axes(*np.radians(degrees))
    usual = 1 + 0.04 * np.cos(np.radians(degrees[0] - 28)) - 0.008 * abs(degrees[1] - 24)
    return float(_apparent_size(cells, axes, lens) * _clearness(paths, axes) ** 3 * usual)


def _apparent_size(cells: Array, axes: Array, lens: tuple[float, float]) -> float:
    """How widely the cells spread over the picture, once the camera stands far enough to hold them."""
    picture = (cells - cells.mean(axis=0)) @ axes[:2].T
    area = np.sqrt(np.linalg.det(picture.T @ picture / len(cells) + 0.3 * np.eye(2)))
    return float(np.sqrt(area) / _fitting_distance(cells - _best_focus(cells, axes, lens), axes, lens))


def _clearness(paths: Array, axes: Array) -> float:
    """1 if in the picture no unit vector is foreshortened, and no two point closer together than they do. Else less."""
    seen = paths @ axes[:2].T
    lengths = np.linalg.norm(seen, axis=1, keepdims=True)
    apart = (_gaps(seen / (lengths + 1e-9)) + 0.3) / (_gaps(paths) + 0.3)
    return float(lengths.min(initial=1) * apart.min(initial=1))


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


def _smoothed(focus: Array, brief: Brief) -> Array:
    """Each point as a mean of those around it in time, weighted by a bell curve."""
    steps = np.arange(len(focus), dtype=np.int64)
    weights = np.exp(-(((steps[:, None] - steps) / (5 if brief.move == "follow" else 9)) ** 2))
    smoothed: Array = weights @ focus / weights.sum(axis=1, keepdims=True, dtype=float)
    return smoothed


def _eased_distances(needed: Array, keyframed: Array, steady: bool) -> Array:
    """A distance for each keyframe that covers the moments on both sides of it, and changes slowly."""
    if steady or needed.max() < 1.2 * needed.min():
        return np.full(len(keyframed), needed.max(), dtype=float)
    steps = np.abs(keyframed[:, None] - np.arange(len(needed), dtype=np.int64))
    eased: Array = (needed * np.exp(-0.045 * np.maximum(steps - _KEYFRAME_EVERY // 2, 0))).max(axis=1)
    # Where a straight line between two keyframes still falls short, lift both.
    short = needed / np.interp(np.arange(len(needed), dtype=np.int64), keyframed, eased)
    lifted: Array = eased * np.where(steps < _KEYFRAME_EVERY, short, 1).max(axis=1, initial=1)
    return lifted
