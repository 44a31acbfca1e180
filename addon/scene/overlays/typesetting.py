"""Words as triangles, by Blender's own text objects."""

from functools import cache, lru_cache, partial

import bpy
import numpy as np
from bpy.types import TextCurve, VectorFont

from ....engine.film.shapes import Font
from ....engine.lattices import Array
from ...blender import arrays
from ...blender.context import required


def typeset(font: VectorFont | None) -> Font:
    """None for Blender's own. The result is good for as long as the font is."""
    outline = partial(_outline, font=font) if font else _usual_outline
    capital = outline("H")[0][:, 1].max(initial=0) or 0.7

    @cache
    def line(words: str) -> tuple[Array, Array]:
        points, triangles = outline(words)
        return points / capital, triangles

    return line


@lru_cache(maxsize=512)
def _usual_outline(words: str) -> tuple[Array, Array]:
    """Blender's own font never changes."""
    return _outline(words, None)


def _outline(words: str, font: VectorFont | None) -> tuple[Array, Array]:
    curve = bpy.data.curves.new("Words", "FONT")
    assert isinstance(curve, TextCurve)
    curve.body, curve.resolution_u, curve.font = " ".join(words.split()), 3, font or curve.font
    block = bpy.data.objects.new("Words", curve)
    mesh = required(block.to_mesh())
    points = arrays.read(mesh.vertices, "co", (3,), np.float32)[:, :2].astype(float)
    triangles = arrays.read(mesh.loop_triangles, "vertices", (3,), np.intc).astype(np.int64)
    bpy.data.objects.remove(block)
    bpy.data.curves.remove(curve)
    return points, triangles
