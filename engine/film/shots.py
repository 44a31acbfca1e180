"""Camera moves, computed from what should be in view.

First comes the direction from which the whole action is seen best, and the camera sweeps about that. Its focus stays
put, travels in a straight line, or follows the cells, smoothed over time. Last comes the distance: the least that
holds each moment's cells in the frame, eased so that the camera starts to draw back early.
"""

from itertools import product
from typing import NamedTuple

import numpy as np

from ..lattices import Array
from ..seeds.phases import ALONG_ROWS, ELEVATION
from . import viewpoints
from .viewpoints import Direction, Lens, best_focus, camera_axes, fitting_distance

MOMENTS = 61
CLOSE_UP = "close-up"  # a move that no hint names: on an explained site. Its paths lead to the live neighbours
_KEYFRAME_EVERY = 6  # moments
_MOST_STRAYING = 2.5  # sites from a straight line, for the action to be followed along it
_CORNER = Direction(*np.radians([42, 27]))
_RISEN = Direction(*np.radians([14, 30]))
_CLOSER = 0.8  # of the usual distance, which keeps a few sites around even one cell
_STREAM_SWEEP = 36  # degrees, which fit between two streams at right angles
_DIRECTIONS = np.array(list(product((-2, -1, 0, 1, 2), repeat=3))[:63], np.float32)  # one of each opposite pair, and 0
_EDGE_ON, _RISING = 0.1, 0.6  # shares of the shot
_GAIN, _MOST_GAIN = 0.45, 2.6  # the power of its growth by which a subject gains on the frame, and the limit to that


class Shot(NamedTuple):
    """One row a keyframe. The camera looks at `focus` from `distance`; angles are in radians."""

    frames: Array
    focus: Array
    azimuth: Array
    distance: Array
    elevation: Array
    smooth: bool  # the camera eases between keyframes, rather than moving evenly
    direction: Direction  # that it sweeps about


class Brief(NamedTuple):
    """What is asked of a shot."""

    move: str  # one of the choices for the hint `camera`
    lens: Lens
    paths: Array  # directions that should not be foreshortened
    loop: Array | None = None  # how far the cells move in one loop
    corner: bool = False  # look into the cutaway
    direction: Direction | None = None  # one to keep to
    streams: Array = np.empty((0, 3))  # lines that the camera should never look along


def compose(frames: Array, moments: list[Array], brief: Brief) -> Shot:
    """`moments` are the cells to show at each of `MOMENTS` evenly spaced `frames`."""
    moments, lens = [outermost(cells) for cells in moments], brief.lens
    along = np.linspace(0, 1, len(frames))  # the share of the shot that has passed
    keyframed = np.arange(0, len(frames), _KEYFRAME_EVERY, dtype=np.int64)
    drift = _drift(moments, along, brief)
    stands = brief.move in ("still", "figure")
    steady = stands or brief.loop is not None or bool(drift.any())

    everything = np.concatenate([cells - drift * at for cells, at in zip(moments, along, strict=True)])
    direction = brief.direction or _best_direction(moments, everything, drift, brief)
    azimuths = direction.azimuth + _sweep(along, brief, viewpoints.lies_flat(everything), frames[-1] - frames[0])
    elevations = direction.elevation * _risen(along, brief, frames[-1] - frames[0])
    axes = [camera_axes(*angles) for angles in zip(azimuths, elevations, strict=True)]

    if steady:
        focus = best_focus(everything, camera_axes(*direction), lens) + np.outer(along, drift)
    else:
        each = [best_focus(cells, view, lens) for cells, view in zip(moments, axes, strict=True)]
        focus = _smoothed(np.array(each, dtype=float), brief)
    # The distance must suit where the camera really looks between keyframes.
    focus = np.transpose([np.interp(along, along[keyframed], column[keyframed]) for column in focus.T])

    fitting = [fitting_distance(cells - at, view, lens) for cells, at, view in zip(moments, focus, axes, strict=True)]
    needed = np.array(fitting, dtype=float) * (_CLOSER if brief.move == CLOSE_UP else 1)
    distance = _eased_distances(_with_room_to_grow(needed) if brief.move == "orbit" else needed, keyframed, steady)
    if stands:
        keyframed, distance = keyframed[:1], distance[:1]
    places = frames[keyframed], focus[keyframed], azimuths[keyframed], distance, elevations[keyframed]
    return Shot(*places, smooth=not steady, direction=direction)


def is_in_frame(shot: Shot, lens: Lens, points: Array, margin: float) -> Array:
    """For each point, whether the shot's first picture shows any of a ball of radius `margin` around it."""
    axes, distance = camera_axes(shot.azimuth[0], shot.elevation[0]), float(shot.distance[0])
    inward = -np.sign((points - shot.focus[0]) @ axes[:2].T) @ axes[:2] * margin
    inside: Array = np.abs(viewpoints.picture(points + inward - shot.focus[0], axes, distance, lens)).max(axis=1) < 1
    return inside


def figure_direction(is_flat: bool) -> Direction:
    """From which the rows of `seeds.phases` are level."""
    return Direction(0, np.pi / 2) if is_flat else Direction(np.arctan2(ALONG_ROWS[1], ALONG_ROWS[0]), ELEVATION)


def outermost(cells: Array) -> Array:
    """The outermost cells in many directions, and a sample of the rest."""
    if len(cells) < 300:
        return cells.astype(float)
    reach = _DIRECTIONS @ np.ascontiguousarray(cells.T, np.float32)
    furthest = cells[np.concatenate([reach.argmax(axis=1), reach[-2::-1].argmin(axis=1)])]
    return np.concatenate([furthest, cells[:: len(cells) // 150]]).astype(float)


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


def _best_direction(moments: list[Array], cells: Array, drift: Array, brief: Brief) -> Direction:
    if brief.move == CLOSE_UP:
        return viewpoints.clearest_direction(brief.paths)
    if brief.move == "figure":
        return figure_direction(not np.ptp(cells[:, 2]))
    if brief.move == "rise":
        width, depth, _ = np.ptp(cells, axis=0)
        turned_to_fit = (depth > 1.2 * width) if brief.lens.width >= brief.lens.height else (width > 1.2 * depth)
        return _RISEN._replace(azimuth=_RISEN.azimuth + np.pi / 2 * turned_to_fit)
    if brief.corner and not viewpoints.lies_flat(cells):
        return _CORNER
    if brief.move == "collision":
        return viewpoints.best_direction_across(moments, brief.paths, brief.lens)[1]
    if len(brief.streams) and not viewpoints.lies_flat(cells):
        return viewpoints.best_direction_for_streams(moments[0], brief.streams, _STREAM_SWEEP, brief.lens)
    return viewpoints.best_direction(cells, drift[None], brief.lens)


def _risen(along: Array, brief: Brief, frames: float) -> Array:
    """The share of its elevation that the camera has at each moment. In a loop it comes down again."""
    if brief.move != "rise" or frames < 1:
        return np.ones(len(along))
    outward = along if brief.loop is None else 1 - np.abs(2 * along - 1)
    risen: Array = (1 - np.cos(np.pi * np.clip((outward - _EDGE_ON) / _RISING, 0, 1))) / 2
    return risen


def _with_room_to_grow(needed: Array) -> Array:
    """A camera that kept a growing subject at one size would hide its growth."""
    yet_to_come = np.maximum.accumulate(needed[::-1], dtype=float)[::-1]
    roomy: Array = needed * np.minimum((yet_to_come / needed) ** _GAIN, _MOST_GAIN)
    return roomy


def _sweep(along: Array, brief: Brief, flat: bool, frames: float) -> Array:
    """The turn about the chosen direction at each moment."""
    sweeps = {
        "still": 0,
        "figure": 0,
        CLOSE_UP: 8,
        "follow": 36,
        "collision": 16,
        "rise": 24,
        "orbit": 44 if brief.corner else 76,
    }
    if len(brief.streams) and not flat:
        sweeps["orbit"] = _STREAM_SWEEP
    degrees = sweeps[brief.move] * (0.4 if flat and brief.move != "rise" else 1) * min(1, frames / 150)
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
