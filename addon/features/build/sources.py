"""The dots of the user's objects and images. Those are only read."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from bpy.types import Depsgraph, Object
from mathutils import Matrix, Vector
from mathutils.bvhtree import BVHTree
from mathutils.interpolate import poly_3d_calc

from ....engine.jobs import Job
from ....engine.lattices import Array
from ....engine.seeds import dots
from ....engine.seeds.dots import Dots
from ...blender.triangles import NoFacesError, triangles
from .paints import Paint, paint_of

_USUAL_DOTS, _TRIAL_ACROSS, _MOST_ACROSS = 450, 24, 96  # enough to read, and few enough to plan in moments


class Faces(NamedTuple):
    """Of some objects, along `axes`."""

    triangles: Array
    paint: Paint | None
    axes: Matrix


def faces_of(blocks: Sequence[Object], depsgraph: Depsgraph, with_paint: bool) -> Faces:
    """Along the first one's own axes. An object without faces is passed over, unless all are."""
    location, rotation, _ = blocks[0].matrix_world.decompose()
    axes, found, faults = Matrix.LocRotScale(location, rotation, None), [], []
    for block in blocks:
        try:
            found.append(triangles(block, depsgraph, axes))
        except NoFacesError as error:
            faults.append(error)
    if not found:
        raise faults[0]
    return Faces(np.concatenate(found), paint_of(blocks, depsgraph) if with_paint else None, axes)


def solid_dots_job(faces: Faces, across: int, part: str) -> Job[Dots]:
    """`across` may be 0, for about `_USUAL_DOTS`."""
    found = yield from dots.from_solid_job(faces.triangles, across or _TRIAL_ACROSS, part)
    if not across:
        power = {"outline": 1.5, "volume": 3}.get(part, 2)
        found = yield from dots.from_solid_job(faces.triangles, _across_for(len(found.points), power), part)
    if not (paint := faces.paint):
        return found
    if len(paint.pictures) == 1 and paint.pictures[0].size == 3:
        return found._replace(colours=paint.pictures[0][0].repeat(len(found.points), axis=0))
    make_tree: Callable[..., Any] = BVHTree.FromPolygons  # its stubs say that it returns nothing
    tree = make_tree(faces.triangles.reshape(-1, 3).tolist(), _corners(len(faces.triangles)))
    inward = Vector(found.axes[:, 1].tolist()).normalized()
    reach = float(np.ptp(faces.triangles)) * 2 if part in ("silhouette", "outline") else 0
    seen = (_seen_point(tree, Vector(place), inward, reach) for place in found.places)
    colours = [paint.colour_at(number, poly_3d_calc(faces.triangles[number].tolist(), at)) for at, number in seen]
    return found._replace(colours=np.array(colours, float))


def image_dots(pixels: Array, across: int) -> Dots:
    """`across` may be 0, for about `_USUAL_DOTS`."""
    return dots.from_picture(pixels, across or _across_for(len(dots.from_picture(pixels, _TRIAL_ACROSS).points), 2))


def _across_for(trial_dots: int, power: float) -> int:
    return min(_MOST_ACROSS, int(_TRIAL_ACROSS * (_USUAL_DOTS / trial_dots) ** (1 / power)))


def _corners(count: int) -> list[list[int]]:
    corners: list[list[int]] = np.arange(3 * count, dtype=np.int64).reshape(-1, 3).tolist()
    return corners


def _seen_point(tree: BVHTree, place: Vector, inward: Vector, reach: float) -> tuple[Vector, int]:
    """And its triangle: where a ray from `reach` in front of the place first hits, or else the nearest."""
    point, _, number, _ = tree.ray_cast(place - inward * reach, inward, 2 * reach)
    if number is None:
        point, _, number, _ = tree.find_nearest(place)
    return point or place, number or 0
