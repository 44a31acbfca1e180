"""The dots of the user's objects and images. Those are only read."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from bpy.types import Depsgraph, Image, Material, NodeSocketColor, Object
from mathutils import Matrix, Vector
from mathutils.bvhtree import BVHTree

from ....engine import LifeError
from ....engine.film.palettes import to_srgb
from ....engine.jobs import Job
from ....engine.lattices import Array
from ....engine.seeds import dots
from ....engine.seeds.dots import Dots
from ...blender import arrays
from ...blender.translations import pgettext_rpt
from ...blender.triangles import triangles

_USUAL_DOTS, _TRIAL_ACROSS, _MOST_ACROSS = 450, 24, 96  # enough to read, and few enough to plan in moments
_UNPAINTED = 0.8, 0.8, 0.8  # as Blender shows a face without a material


class Faces(NamedTuple):
    """Of some objects, along `axes`. `colours` are linear, and None if no face has a material."""

    triangles: Array
    colours: Array | None
    axes: Matrix


def faces_of(blocks: Sequence[Object], depsgraph: Depsgraph) -> Faces:
    """Along the first one's own axes. An object without faces is passed over, unless all are."""
    location, rotation, _ = blocks[0].matrix_world.decompose()
    axes, found, faults = Matrix.LocRotScale(location, rotation, None), [], []
    for block in blocks:
        try:
            found.append((triangles(block, depsgraph, axes), _face_colours(block, depsgraph)))
        except LifeError as error:
            faults.append(error)
    if not found:
        raise faults[0]
    shapes, colours = map(np.concatenate, zip(*found, strict=True))
    is_painted = any(slot.material for block in blocks for slot in block.material_slots)
    return Faces(shapes, colours if is_painted else None, axes)


def solid_dots_job(faces: Faces, across: int, part: str) -> Job[Dots]:
    """`across` may be 0, for about `_USUAL_DOTS`."""
    found = yield from dots.from_solid_job(faces.triangles, across or _TRIAL_ACROSS, part)
    if not across:
        power = {"outline": 1.5, "volume": 3}.get(part, 2)
        found = yield from dots.from_solid_job(faces.triangles, _across_for(len(found.points), power), part)
    if faces.colours is None:
        return found
    if not np.ptp(faces.colours, axis=0).any():
        return found._replace(colours=to_srgb(faces.colours[:1]).repeat(len(found.points), axis=0))
    make_tree: Callable[..., Any] = BVHTree.FromPolygons  # its stubs say that it returns nothing
    tree = make_tree(faces.triangles.reshape(-1, 3).tolist(), _corners(len(faces.triangles)))
    inward = Vector(found.axes[:, 1].tolist()).normalized()
    reach = float(np.ptp(faces.triangles)) * 2 if part in ("silhouette", "outline") else 0
    numbers = [_seen_face(tree, Vector(place), inward, reach) for place in found.places]
    return found._replace(colours=to_srgb(faces.colours[numbers]))


def image_pixels(image: Image | None) -> Array:
    """[row, column, sRGB and alpha]"""
    if not image:
        raise LifeError("Choose an image")
    if not all(image.size):
        raise LifeError(pgettext_rpt('The image "{name}" cannot be read. Is its file missing?').format(name=image.name))
    pixels = arrays.read_pixels(image)
    if image.is_float:  # Blender keeps those linear, and times their alpha
        pixels[..., :3] = to_srgb(pixels[..., :3] / np.maximum(pixels[..., 3:], 1e-6))
    return pixels


def image_dots(pixels: Array, across: int) -> Dots:
    """`across` may be 0, for about `_USUAL_DOTS`."""
    return dots.from_picture(pixels, across or _across_for(len(dots.from_picture(pixels, _TRIAL_ACROSS).points), 2))


def _across_for(trial_dots: int, power: float) -> int:
    return min(_MOST_ACROSS, int(_TRIAL_ACROSS * (_USUAL_DOTS / trial_dots) ** (1 / power)))


def _corners(count: int) -> list[list[int]]:
    corners: list[list[int]] = np.arange(3 * count, dtype=np.int64).reshape(-1, 3).tolist()
    return corners


def _seen_face(tree: BVHTree, place: Vector, inward: Vector, reach: float) -> int:
    """The first that a ray from `reach` in front of the place hits, or else the nearest."""
    hit = tree.ray_cast(place - inward * reach, inward)[2] if reach else None
    number = tree.find_nearest(place)[2] if hit is None else hit
    return int(number or 0)


def _face_colours(block: Object, depsgraph: Depsgraph) -> Array:
    evaluated = block.evaluated_get(depsgraph)
    mesh = evaluated.to_mesh()
    try:
        slots = arrays.read(mesh.loop_triangles, "material_index", (), np.intc)
    finally:
        evaluated.to_mesh_clear()
    colours = [_base_colour(slot.material) for slot in evaluated.material_slots] or [_UNPAINTED]
    return np.array(colours, float).take(slots, axis=0, mode="clip")


def _base_colour(material: Material | None) -> tuple[float, ...]:
    """That of its first shader, or else the one that Solid mode shows."""
    if not material:
        return _UNPAINTED
    nodes = material.node_tree.nodes if material.node_tree else ()
    shader = next((node for node in nodes if node.type in ("BSDF_PRINCIPLED", "BSDF_DIFFUSE", "EMISSION")), None)
    socket = shader.inputs[0] if shader else None
    if (
        isinstance(socket, NodeSocketColor)
        and not socket.is_linked
        and not np.allclose(socket.default_value[:3], _UNPAINTED)
    ):
        return tuple(socket.default_value[:3])
    return tuple(material.diffuse_color[:3])
