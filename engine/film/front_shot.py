"""The move that opens among a construction's gliders, and ends square on what they build."""

import numpy as np

from ..lattices import Array
from .shots import Brief, Shot
from .viewpoints import Direction, camera_axes, fitting_distance, lies_flat

_OPENING_TURN, _OPENING_TILT = np.radians([-52, 14])  # from square on
_OPENING_NEARNESS, _NEAREST = 0.26, 45  # the share of the last distance, and sites
_FILL = 1.06  # closer than other moves come, since nothing here swings about
_KEYFRAME_EVERY = 3  # moments
_WHOLE = 0.93  # of its most cells, with which the subject counts as built
_FIRST_CELLS = 0.12  # the share of them by which to tell where building starts
_EARLIEST_ARRIVAL, _LATEST_ARRIVAL = 0.2, 0.9  # shares of the shot


def compose(frames: Array, moments: list[Array], subject: Array, brief: Brief) -> Shot:
    """`moments` are the cells within the `subject`, which is the corners of a box. In a loop, the camera goes back."""
    counts, along = np.array([len(cells) for cells in moments], np.int64), np.linspace(0, 1, len(frames))
    last = Direction(0, np.pi / 2 * lies_flat(subject))
    middle = (subject.min(axis=0) + subject.max(axis=0)) / 2
    distance = fitting_distance(subject - middle, camera_axes(*last), brief.lens) / _FILL
    begun = moments[int((counts >= counts.min() + _FIRST_CELLS * np.ptp(counts)).argmax())]
    start = (begun.mean(axis=0) + middle) / 2 if len(begun) else middle

    whole = along[counts >= _WHOLE * counts.max()]
    arrival = np.clip(whole[0], _EARLIEST_ARRIVAL, _LATEST_ARRIVAL if brief.loop is None else 0.6)
    progress = along / arrival
    if brief.loop is not None:
        progress = np.minimum(progress, (1 - along) / (1 - np.clip((whole[-1] + 1) / 2, arrival, _LATEST_ARRIVAL)))
    rows = np.arange(0, len(frames), _KEYFRAME_EVERY, dtype=np.int64)
    away = (1 + np.cos(np.pi * progress.clip(0, 1)))[rows] / 2
    nearness = min(1, max(_OPENING_NEARNESS, _NEAREST / distance))
    elevations = last.elevation + away * (-3 if last.elevation else 1) * _OPENING_TILT
    focus = middle + np.outer(away, start - middle)
    return Shot(frames[rows], focus, away * _OPENING_TURN, distance * nearness**away, elevations, True, last)
