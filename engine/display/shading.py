"""The viewpoint and the colours that pictures of cells share."""

from math import cos, radians, sin

import numpy as np

from ..lattices import Array

GOLD, EMBER, BLUE = (1.0, 0.72, 0.22), (0.72, 0.16, 0.36), (0.42, 0.74, 1.0)


def view(azimuth: float, elevation: float) -> Array:
    """Rows: the directions to the right, up, and towards the eye."""
    a, e = radians(azimuth), radians(elevation)
    right, towards = (cos(a), sin(a), 0), (sin(a) * cos(e), -cos(a) * cos(e), sin(e))
    return np.array([right, np.cross(towards, right), towards], float)


# Not quite isometric, in which a cell would hide the one diagonally behind it.
SOLID_VIEW = view(30, 36)


def blend(first: tuple[float, ...], last: tuple[float, ...], tones: Array) -> Array:
    """A colour for each tone, from `first` at 0 to `last` at 1."""
    colours: Array = np.outer(1 - tones, first) + np.outer(tones, last)
    return colours
