"""The colours of objects' faces: their materials' base colours, and the images that give those."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from bpy.types import Depsgraph, Image, Material, Mesh, NodeSocketColor, Object, ShaderNodeTexImage

from ....engine import LifeError
from ....engine.film.palettes import to_srgb
from ....engine.lattices import Array
from ...blender import arrays
from ...blender.translations import pgettext_rpt
from ...blender.triangles import read_meshes

_UNPAINTED = 0.8, 0.8, 0.8  # as Blender shows a face without a material
_KEPT_SIDE = 512  # pixels of a texture that are enough for any number of dots


class _MeshPaint(NamedTuple):
    materials: list[Material | None]
    slots: Array  # of each triangle
    uvs: Array | None


class Paint(NamedTuple):
    """Of the triangles of some objects. A plain colour is a picture of one pixel."""

    pictures: list[Array]  # [row, column, sRGB]
    numbers: Array  # of each triangle's picture
    uvs: Array  # [triangle, corner, axis]

    def colour_at(self, triangle: int, weights: Sequence[float]) -> Array:
        """`weights` tell a point of the triangle by its corners. A picture repeats beyond its edges."""
        picture = self.pictures[self.numbers[triangle]]
        u, v = np.nan_to_num(np.array(weights, float) @ self.uvs[triangle])
        colour: Array = picture[
            int(v % 1 * len(picture)) % len(picture), int(u % 1 * picture.shape[1]) % picture.shape[1]
        ]
        return colour


def paint_of(blocks: Sequence[Object], depsgraph: Depsgraph) -> Paint | None:
    """In the order of `blender.triangles`. None if no face has a material."""
    meshes = [found for block in blocks for found in read_meshes(block, depsgraph, _mesh_paint)]
    if not any(material for paint, _ in meshes for material in paint.materials):
        return None
    known: dict[tuple[Material | None, bool], int] = {}  # the number of a material's picture, with UVs or without
    numbers, uvs = [], []
    for paint, copies in meshes:
        own = [known.setdefault((material, paint.uvs is not None), len(known)) for material in paint.materials]
        numbers.append(np.tile(np.array(own, np.int32).take(paint.slots, mode="clip"), len(copies)))
        own_uvs = np.zeros((len(paint.slots), 3, 2), np.float32) if paint.uvs is None else paint.uvs
        uvs.append(np.tile(own_uvs, (len(copies), 1, 1)))
    return Paint([_picture(*key) for key in known], np.concatenate(numbers), np.concatenate(uvs))


def _mesh_paint(block: Object, mesh: Mesh) -> _MeshPaint:
    materials = [slot.material and slot.material.original for slot in block.material_slots] or [None]
    slots = arrays.read(mesh.loop_triangles, "material_index", (), np.intc)
    if not (layer := next((layer for layer in mesh.uv_layers if layer.active_render), None)):
        return _MeshPaint(materials, slots, None)
    loops = arrays.read(mesh.loop_triangles, "loops", (3,), np.intc)
    return _MeshPaint(materials, slots, arrays.read(layer.uv, "vector", (2,), np.float32)[loops])


def _picture(material: Material | None, has_uvs: bool) -> Array:
    """By the base colour of its first shader, or else the colour that Solid mode shows."""
    nodes = material.node_tree.nodes if material and material.node_tree else ()
    shader = next((node for node in nodes if node.type in ("BSDF_PRINCIPLED", "BSDF_DIFFUSE", "EMISSION")), None)
    colour = material.diffuse_color[:3] if material else _UNPAINTED
    if shader and isinstance(socket := shader.inputs[0], NodeSocketColor):
        if has_uvs and (image := _image_in(socket)):
            pixels = image_pixels(image)
            return pixels[:: 1 + len(pixels) // _KEPT_SIDE, :: 1 + pixels.shape[1] // _KEPT_SIDE, :3].copy()
        if not socket.is_linked and not np.allclose(socket.default_value[:3], _UNPAINTED):
            colour = socket.default_value[:3]
    return to_srgb(np.array([[colour]], float))


def _image_in(socket: NodeSocketColor) -> Image | None:
    """That of an Image Texture which feeds it directly, and is laid by the mesh's own UVs."""
    node = socket.links[0].from_node if socket.links else None
    if not isinstance(node, ShaderNodeTexImage) or node.inputs[0].is_linked or not node.image:
        return None
    return node.image if all(node.image.size) else None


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
