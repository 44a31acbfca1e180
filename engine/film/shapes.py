"""Flat shapes and words, as triangles. Lengths are in halves of the picture's shorter side, and y is up."""

from collections.abc import Callable, Iterable, Mapping
from enum import IntEnum
from typing import NamedTuple, TypeAlias

import numpy as np

from ..lattices import Array
from .looks import Look

Paint: TypeAlias = str | float  # a name in `paints`, a colour as on the web, or a tone on the run's ramp
_ARC = np.linspace(0, np.pi / 2, 6)
_ON_DARK = {"panel": "26272b", "edge": "5c5f67", "unlit": "44464d", "muted": "bfc3cc", "area": "2f565c"}
_ON_PALE = {"panel": "ffffff", "edge": "aab1bd", "unlit": "dfe3ea", "muted": "555d6b", "area": "cdeef1"}
_ACCENTS = {"survive": "79c67e", "birth": "f0d468", "on lit": "101216"}


class Layer(IntEnum):
    """From the front."""

    TEXT = 0
    MARK = 1
    TINT = 2
    PANEL = 3
    EDGE = 4
    LEADER = 5


class Shape(NamedTuple):
    points: Array  # [point, axis]; the third is its `Layer`
    triangles: Array
    paint: Paint
    attributes: Mapping[str, Array | float] = {}  # for nodes: one value, or one for each point

    @property
    def width(self) -> float:
        return float(self.points[:, 0].max(initial=0))

    def moved(self, x: float, y: float, scale: float = 1) -> "Shape":
        return self._replace(points=self.points * (scale, scale, 1) + (x, y, 0))

    def marked(self, **attributes: Array | float) -> "Shape":
        return self._replace(attributes={**self.attributes, **attributes})


# The points and triangles of a line of text that starts at the origin, with capitals 1 high.
Font: TypeAlias = Callable[[str], tuple[Array, Array]]


def paints(look: Look) -> dict[str, str]:
    """The colours that have names."""
    return (_ON_DARK if look.ink > "808080" else _ON_PALE) | _ACCENTS | {"ink": look.ink}


def text(font: Font, words: str, capital: float, paint: Paint = "ink", widest: float = np.inf) -> Shape:
    """It starts at the origin, and is shrunk if it would be wider than `widest`."""
    points, triangles = font(words)
    shape = _on_layer(points, triangles, paint, Layer.TEXT)
    return shape.moved(0, 0, min(capital, widest / (shape.width or 1)))


def aligned(shape: Shape, x: float, y: float, share: float) -> Shape:
    """With that `share` of its width to the left of x."""
    return shape.moved(x - share * shape.width, y)


def polygon(corners: Iterable[tuple[float, float]] | Array, paint: Paint, layer: Layer = Layer.MARK) -> Shape:
    """A convex one, anticlockwise."""
    points = np.array(list(corners), float)
    fan = np.array([(0, at, at + 1) for at in range(1, len(points) - 1)], np.int64)
    return _on_layer(points, fan, paint, layer)


def box(x: float, y: float, width: float, height: float, radius: float, paint: Paint, layer: Layer) -> Shape:
    """Around the middle (x, y), with rounded corners."""
    across, up = width / 2 - radius, height / 2 - radius
    centres = (across, up), (-across, up), (-across, -up), (across, -up)
    angles = _ARC if radius else _ARC[:1]
    quarters = (angles + turn * np.pi / 2 for turn in range(4))
    arcs = [
        np.column_stack([np.cos(arc), np.sin(arc)]) * radius + at for arc, at in zip(quarters, centres, strict=True)
    ]
    return polygon(np.add(np.vstack(arcs), (x, y), dtype=float), paint, layer)


def disc(x: float, y: float, radius: float, paint: Paint, layer: Layer = Layer.MARK) -> Shape:
    angles = np.linspace(0, 2 * np.pi, 14, endpoint=False)
    return polygon(np.column_stack([np.cos(angles), np.sin(angles)]) * radius + (x, y), paint, layer)


def panel(x: float, y: float, width: float, height: float, radius: float) -> list[Shape]:
    """With a fine edge, which sets it off from a backdrop of its own colour."""
    edge = 0.004
    return [
        box(x, y, width, height, radius, "edge", Layer.EDGE),
        box(x, y, width - 2 * edge, height - 2 * edge, radius - edge, "panel", Layer.PANEL),
    ]


def quads(corners: Array, paint: Paint, layer: Layer) -> Shape:
    """From [quad, corner, axis], anticlockwise."""
    firsts = 4 * np.arange(len(corners), dtype=np.int64)[:, None, None]
    return _on_layer(
        corners.reshape(-1, 2), (firsts + np.array([(0, 1, 2), (0, 2, 3)], np.int64)).reshape(-1, 3), paint, layer
    )


def bare_points(count: int) -> Shape:
    """They show nothing, and carry a table in their attributes."""
    return Shape(np.zeros((count, 3)), np.empty((0, 3), np.int64), "ink")


def _on_layer(points: Array, triangles: Array, paint: Paint, layer: Layer) -> Shape:
    return Shape(np.column_stack([points, np.full(len(points), layer, float)]), triangles, paint)
