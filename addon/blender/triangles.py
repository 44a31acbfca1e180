"""An object's faces as an array: after its modifiers, and with those of its instances."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar

import numpy as np
from bpy.types import Depsgraph, DepsgraphObjectInstance, Mesh, NodesModifier, Object
from mathutils import Matrix

from ...engine import LifeError
from ...engine.lattices import Array
from . import arrays
from .translations import pgettext_rpt

T = TypeVar("T")

MAX_INSTANCED = 5_000_000  # triangles in all the instances of one object
_WITH_FACES = "MESH", "FONT", "CURVE", "SURFACE", "META"
_NO_LEVEL = 2**31 - 1  # in a persistent ID, past the depth to which its instance is nested


class NoFacesError(LifeError):
    """Such an object may be passed over among others."""


def can_have_faces(block: Object) -> bool:
    return block.type in _WITH_FACES or block.instance_type == "COLLECTION"


def triangles(block: Object, depsgraph: Depsgraph, axes: Matrix) -> Array:
    """In the coordinates whose matrix to the world is `axes`."""
    to_axes, found = np.array(axes.inverted_safe(), float), []
    for corners, to_world in read_meshes(block, depsgraph, _corners):
        matrices = to_axes @ to_world
        copies = corners.reshape(-1, 3) @ matrices[:, :3, :3].swapaxes(1, 2) + matrices[:, None, :3, 3]
        copies = copies.reshape(len(matrices), -1, 3, 3)
        is_mirrored = np.linalg.det(matrices) < 0  # and so inside out, which would hollow what it overlaps
        copies[is_mirrored] = copies[is_mirrored, :, ::-1]
        found.append(copies.reshape(-1, 3, 3))
    if not found:
        raise NoFacesError(pgettext_rpt('"{name}" has no faces').format(name=block.name))
    return np.concatenate(found)


def _corners(_block: Object, mesh: Mesh) -> Array:
    places: Array = arrays.read_attribute(mesh, "position")[arrays.read(mesh.loop_triangles, "vertices", (3,), np.intc)]
    return places


def read_meshes(block: Object, depsgraph: Depsgraph, read: Callable[[Object, Mesh], T]) -> list[tuple[T, Array]]:
    """What `read` makes of each mesh that has faces, and the matrix to the world of each of its copies."""
    evaluated, own = block.evaluated_get(depsgraph), []
    if block.type in _WITH_FACES and (block.instance_type == "NONE" or block.show_instancer_for_render):
        mesh = evaluated.to_mesh()
        try:
            if mesh and len(mesh.polygons):
                own.append((read(evaluated, mesh), np.array([evaluated.matrix_world], float)))
        finally:
            evaluated.to_mesh_clear()
    if block.instance_type == "NONE" and not any(isinstance(each, NodesModifier) for each in block.modifiers):
        return own
    with _unhidden(block, depsgraph):
        return own + _read_instances(block, depsgraph, read)


@contextmanager
def _unhidden(block: Object, depsgraph: Depsgraph) -> Iterator[None]:
    """Blender lists no instances of an object whose eye is closed."""
    if is_hidden := block.hide_get(view_layer=depsgraph.view_layer):
        block.hide_set(False, view_layer=depsgraph.view_layer)
        depsgraph.update()
    try:
        yield
    finally:
        if is_hidden:
            block.hide_set(True, view_layer=depsgraph.view_layer)


def _read_instances(block: Object, depsgraph: Depsgraph, read: Callable[[Object, Mesh], T]) -> list[tuple[T, Array]]:
    """An instance is valid only until the next. One of a text or a curve is followed by one of its mesh."""
    found: dict[tuple[object, ...], tuple[T, list[Matrix]]] = {}
    count = 0
    for instance in depsgraph.object_instances:
        if not _is_instance_of(instance, block) or not (shown := instance.object):
            continue
        if isinstance(mesh := shown.data, Mesh) and len(mesh.polygons):
            if (count := count + len(mesh.loop_triangles)) > MAX_INSTANCED:
                text = pgettext_rpt('The instances of "{name}" have more than {most:,} triangles. Simplify them')
                raise LifeError(text.format(name=block.name, most=MAX_INSTANCED))
            if (key := (mesh.as_pointer(), shown.original)) not in found:
                found[key] = read(shown, mesh), []
            found[key][1].append(instance.matrix_world.copy())
    return [(result, np.array(matrices, float)) for result, matrices in found.values()]


def _is_instance_of(instance: DepsgraphObjectInstance, block: Object) -> bool:
    """Particles are not its shape, and Blender lists a curve's own mesh as an instance too."""
    if not instance.parent or instance.parent.original != block or instance.particle_system or not instance.object:
        return False
    return instance.object.original != block or instance.persistent_id[1] != _NO_LEVEL
