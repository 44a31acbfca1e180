"""Where a camera must stand to hold some cells, and the direction from which they are seen best."""

from itertools import product
from typing import NamedTuple

import numpy as np

from ..lattices import Array

_FILL = 0.84  # of the frame, at most
_CELL_RADIUS = 0.8  # sites
_LEAST_HALF_FRAME = 3.4  # sites from the middle of the frame to its nearer edge
# Degrees. Along an axis or a diagonal, cells hide one another and cubes look flat.
_USUAL = tuple(product([quarter + angle for quarter in range(0, 360, 90) for angle in (28, 62)], (14, 24, 38)))
_ACROSS = tuple(
    product([quarter + angle for quarter in range(0, 360, 90) for angle in (16, 34, 56, 74)], (16, 27, 40, 54))
)
_CLEAR = tuple(product([quarter + angle for quarter in range(0, 360, 90) for angle in (20, 28, 62, 70)], (16, 24)))
_BETWEEN_AXES = tuple(product([quarter + angle for quarter in range(0, 360, 90) for angle in (10, 45, 80)], (20, 28)))
_FLAT_ELEVATION = 54
# The turns of a run that put each of its axes upright.
UPRIGHTS = tuple(np.roll(np.eye(3), shift, axis=0) for shift in range(3))


class Lens(NamedTuple):
    """Tangents of half the fields of view. An orthographic camera's picture is as large as that one's at the focus."""

    width: float
    height: float
    orthographic: bool = False

    @property
    def filled(self) -> Array:
        return np.array([self.width * _FILL, self.height * _FILL], float)


class Direction(NamedTuple):
    """Of the camera from its focus, in radians. At azimuth 0 it looks along +Y."""

    azimuth: float
    elevation: float


def camera_axes(azimuth: float, elevation: float) -> Array:
    """The camera's right, up and forward."""
    x, y, level, rise = np.cos(azimuth), np.sin(azimuth), np.cos(elevation), np.sin(elevation)
    return np.array([(x, y, 0), (-y * rise, x * rise, level), (-y * level, x * level, -rise)], dtype=float)


def best_focus(cells: Array, axes: Array, lens: Lens) -> Array:
    """The point to look at so that the cells' picture has equal margins."""
    local = cells @ axes.T
    depth = local[:, 2]
    slack = np.outer(depth * (not lens.orthographic), lens.filled)
    middle = ((local[:, :2] - slack).max(axis=0) + (local[:, :2] + slack).min(axis=0)) / 2
    focus: Array = np.append(middle, (depth.min() + depth.max()) / 2) @ axes
    return focus


def fitting_distance(cells: Array, axes: Array, lens: Lens) -> float:
    """How far from the origin a camera that looks at it must stand to hold the cells."""
    local = cells @ axes.T
    fitting = ((np.abs(local[:, :2]) + _CELL_RADIUS) / lens.filled - local[:, 2:] * (not lens.orthographic)).max()
    return float(max(fitting, _LEAST_HALF_FRAME / min(lens.width, lens.height), -1.2 * local[:, 2].min()))


def picture(points: Array, axes: Array, distance: float, lens: Lens) -> Array:
    """Where points fall, from -1 to 1 across the frame and up it, for a camera that looks at the origin."""
    local = points @ axes.T
    depths = np.maximum(distance + local[:, 2:] * (not lens.orthographic), 1e-6)
    places: Array = local[:, :2] / depths / (lens.width, lens.height)
    return places


def lies_flat(cells: Array) -> bool:
    width, depth, height = np.ptp(cells, axis=0)
    return bool(height <= 0.12 * max(width, depth) or (height < 2 and max(width, depth) > 5))


def best_direction(cells: Array, paths: Array, lens: Lens) -> Direction:
    """The cells should look large, and `paths` clear and not running away. Near ties go to the usual view."""
    if lies_flat(cells):
        width, depth, _ = np.ptp(cells, axis=0)
        turned_to_fit = lens.width < lens.height and width > 1.5 * depth
        return Direction(*np.radians([90 * turned_to_fit, _FLAT_ELEVATION]))
    sample, ways = cells[:: 1 + len(cells) // 500], _unit_vectors(paths)

    def merit(degrees: tuple[int, int]) -> float:
        axes = camera_axes(*np.radians(degrees))
        oncoming = 1 - 0.5 * float((ways @ axes[2]).sum(dtype=float))
        return _apparent_size(sample, axes, lens) * _clearness(ways, axes) ** 3 * _usualness(*degrees) * oncoming

    return Direction(*np.radians(max(_USUAL, key=merit)))


def best_direction_across(moments: list[Array], paths: Array, lens: Lens) -> tuple[float, Direction]:
    """For a collision, with its merit. Its paths should show their true angles, and its first and last moments should
    reach along the frame's long side.
    """
    ways, along, ends = _unit_vectors(paths), int(lens.width < lens.height), (moments[0], moments[-1])

    def span(cells: Array, axes: Array) -> float:
        centred = cells - best_focus(cells, axes, lens)
        return float(np.ptp(picture(centred, axes, fitting_distance(centred, axes, lens), lens)[:, along]))

    def merit(degrees: tuple[int, int]) -> float:
        axes = camera_axes(*np.radians(degrees))
        first_from_left = 1 - 0.03 * np.sign(ways[:1] @ axes[0]).sum(dtype=float)
        spans = sorted(span(cells, axes) for cells in ends)
        return float(spans[0] * spans[1] ** 0.5 * _clearness(ways, axes) ** 2 * _usualness(*degrees) * first_from_left)

    choices = product(range(0, 360, 15), [_FLAT_ELEVATION]) if lies_flat(np.vstack(moments)) else _ACROSS
    best, degrees = max((merit(degrees), degrees) for degrees in choices)
    return best, Direction(*np.radians(degrees))


def best_direction_for_streams(seed: Array, lines: Array, sweep: float, lens: Lens) -> Direction:
    """Through a sweep of so many degrees, no line should be foreshortened, or come near another in the picture.

    Guns that are apart in the `seed` should be side by side, and not behind one another.
    """
    ways, along = _unit_vectors(lines), int(lens.width < lens.height)
    pairs = np.triu_indices(len(ways), 1)

    def clearness(azimuth: float, elevation: float) -> float:
        seen = ways @ camera_axes(*np.radians([azimuth, elevation]))[:2].T
        lengths, (x, y) = np.linalg.norm(seen, axis=1), seen.T
        sines = np.abs(np.outer(x, y) - np.outer(y, x)) / (np.outer(lengths, lengths) + 1e-9)
        return float(lengths.min() * sines[pairs].min(initial=1) * (1 + 0.1 * np.abs(seen[:, along]).mean()))

    def merit(degrees: tuple[int, int]) -> float:
        azimuth, elevation = degrees
        width = np.ptp(seed @ camera_axes(*np.radians(degrees))[along]) / (1 + np.linalg.norm(np.ptp(seed, axis=0)))
        least = min(clearness(azimuth + share * sweep, elevation) for share in (-0.5, 0, 0.5))
        return least * (1 + 0.3 * float(width)) * _usualness(*degrees)

    return Direction(*np.radians(max(_BETWEEN_AXES, key=merit)))


def best_upright(moments: list[Array], paths: Array, lens: Lens) -> Array:
    """The one of `UPRIGHTS` under which a collision is seen best. Near ties go to no turn."""
    turned = (([cells @ turn.T for cells in moments], paths @ turn.T) for turn in UPRIGHTS)
    merits = [best_direction_across(*action, lens)[0] for action in turned]
    return UPRIGHTS[int(np.argmax(np.multiply(merits, (1.04, 1, 1), dtype=float)))]


def _usualness(azimuth: float, elevation: float) -> float:
    return float(1 + 0.04 * np.cos(np.radians(azimuth - 28)) - 0.008 * abs(elevation - 24))


def _unit_vectors(paths: Array) -> Array:
    lengths = np.linalg.norm(paths, axis=1)
    ways: Array = paths[lengths > 0] / lengths[lengths > 0, None]
    return ways


def _apparent_size(cells: Array, axes: Array, lens: Lens) -> float:
    """How widely the cells spread over the picture, once the camera stands far enough to hold them."""
    flat = (cells - cells.mean(axis=0)) @ axes[:2].T
    area = np.sqrt(np.linalg.det(flat.T @ flat / len(cells) + 0.3 * np.eye(2)))
    return float(np.sqrt(area) / fitting_distance(cells - best_focus(cells, axes, lens), axes, lens))


def _clearness(ways: Array, axes: Array) -> float:
    """1 if in the picture no unit vector is foreshortened, and each two are as far apart as they are. Else less."""
    seen = ways @ axes[:2].T
    lengths = np.linalg.norm(seen, axis=1, keepdims=True)
    errors = np.abs(_angles(seen / (lengths + 1e-9)) - _angles(ways))
    return float(lengths.min(initial=1) * np.exp(-errors.max(initial=0) / 2))


def _angles(ways: Array) -> Array:
    """Between each pair of the first few unit vectors."""
    angles: Array = np.arccos(np.clip(ways[:4] @ ways[:4].T, -1, 1))
    return angles


def clearest_direction(steps: Array) -> Direction:
    """From which a site and its neighbours, at those steps from it, hide one another least. The site counts most."""
    places, weights = np.unique(steps.round(3), axis=0, return_counts=True)
    places, weights = np.vstack([np.zeros(3), places]), np.append(3 * weights.max(initial=1), weights)

    def hidden(direction: Direction) -> float:
        local = places @ camera_axes(*direction).T
        apart = np.linalg.norm(local[:, None, :2] - local[:, :2], axis=2) / (np.abs(places).max() or 1)
        return float(weights @ (np.clip(0.7 - apart, 0, None) * (local[:, None, 2] > local[:, 2])) @ weights)

    is_flat = len(places) > 1 and not places[:, 2].any()
    angles = [(14, _FLAT_ELEVATION)] if is_flat else _CLEAR
    return min((Direction(*np.radians(each)) for each in angles), key=hidden)
