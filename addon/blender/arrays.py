"""Copies numpy arrays to and from Blender, always in the one format that it copies quickly.

Blender compares a buffer's format letter with its own, and on a mismatch converts item by item, a thousand times
slower. On Windows `np.int32` has the letter of C's long, so only `np.intc` will do.
"""

from typing import Any

import numpy as np
from bpy.types import Image, Mesh
from numpy.typing import DTypeLike

from ...engine.lattices import Array

# By an attribute's data type: the field of its items, the shape of one, and the type of its numbers.
_LAYOUTS = {
    "INT": ("value", (), np.intc),
    "FLOAT": ("value", (), np.float32),
    "FLOAT_VECTOR": ("vector", (3,), np.float32),
    "FLOAT_COLOR": ("color", (4,), np.float32),
}


def read_attribute(mesh: Mesh, name: str) -> Array:
    attribute: Any = mesh.attributes[name]
    field, shape, dtype = _LAYOUTS[attribute.data_type]
    return read(attribute.data, field, shape, dtype)


def write_attribute(mesh: Mesh, name: str, data_type: Any, values: Array, domain: Any = "POINT") -> None:
    """Make the attribute, if the mesh lacks it."""
    attribute: Any = mesh.attributes.get(name) or mesh.attributes.new(name, data_type, domain)
    field, _, dtype = _LAYOUTS[data_type]
    write(attribute.data, field, values, dtype)


def read(items: Any, field: str, shape: tuple[int, ...], dtype: DTypeLike) -> Array:
    """One field of each item of a collection."""
    values = np.empty((len(items), *shape), dtype)
    items.foreach_get(field, values.ravel())
    return values


def write(items: Any, field: str, values: Array, dtype: DTypeLike) -> None:
    # Converting leaves the letter alone where the two types are the same size, and the view changes it.
    items.foreach_set(field, np.ascontiguousarray(values, dtype).view(dtype).ravel())


def read_pixels(image: Image) -> Array:
    """[row, column, RGBA]"""
    floats: Any = image.pixels  # its stubs say that it is one number
    pixels = np.empty((image.size[1], image.size[0], image.channels), np.float32)
    floats.foreach_get(pixels.ravel())
    return pixels


def write_pixels(image: Image, pixels: Array) -> None:
    floats: Any = image.pixels  # its stubs say that it is one number
    floats.foreach_set(np.ascontiguousarray(pixels, np.float32).ravel())
