"""Pictures of objects and endings as Blender's icons. Each is made when it is first drawn."""

from collections.abc import Callable, Hashable
from functools import cache
from math import sqrt

import bpy.utils.previews
import numpy as np
from bpy.types import UILayout

from ...engine import Pattern, Rule
from ...engine.lab.composing import body_of
from ...engine.lab.encounters import Collision
from ...engine.lab.finds import Find
from ...engine.lab.pictures import SIDE, crowd_picture, ending_picture, object_picture
from ...engine.lattices import Array
from .entrants import entrants, pattern_of, version_of

_MENU_SCALE = 3.4  # lines of text
_MENU_ASPECT = 0.6  # rows to a column

_icons: dict[Hashable, int] = {}


@cache
def _previews() -> bpy.utils.previews.ImagePreviewCollection:
    return bpy.utils.previews.new()


def _icon(key: Hashable, draw: Callable[[], Array]) -> int:
    if key not in _icons:
        # Blender's previews have their bottom row first, and their colours multiplied by alpha.
        pixels = np.ascontiguousarray(draw()[::-1], np.float32).ravel()
        preview = _previews().new(str(len(_icons)))
        preview.image_size = SIDE, SIDE
        preview.image_pixels_float.foreach_set(pixels)  # type: ignore[attr-defined]
        _icons[key] = preview.icon_id
    return _icons[key]


def entrant_icon(key: str, rule: Rule) -> int:
    """For one of `entrants`."""

    def draw() -> Array:
        body = body_of(pattern := pattern_of(key, rule), rule)
        return object_picture(pattern, rule.lattice, glides=bool(body and any(body.displacement)))

    return _icon((rule, version_of(key)), draw)


def ending_icon(hit: Collision) -> int:
    return _icon((hit.world.rule, frozenset(hit.census.items()) or hit.outcome), lambda: ending_picture(hit))


def find_icon(find: Find) -> int:
    return _icon(
        (find.recipe.rule, find.key), lambda: object_picture(find.pattern, find.recipe.rule.lattice, find.travels)
    )


def draw_entrants(
    layout: UILayout, rule: Rule, draw_button: Callable[[UILayout, str, str], object], gliders_only: bool = False
) -> None:
    """A menu of pictures. `draw_button` gets the layout under each, and its key and name in `entrants`."""
    found, columns = list(entrants(rule, gliders_only).items()), layout.row()
    rows = max(1, round(sqrt(_MENU_ASPECT * len(found))))
    for first in range(0, len(found), rows):
        column = columns.column()
        for key, (name, _) in found[first : first + rows]:
            column.template_icon(entrant_icon(key, rule), scale=_MENU_SCALE)
            draw_button(column, key, name)


def crowd_icon(cells: Pattern, rule: Rule) -> int:
    return _icon((rule, cells), lambda: crowd_picture(cells, rule))


def forget_pictures() -> None:
    if _icons:
        bpy.utils.previews.remove(_previews())
        _previews.cache_clear()
        _icons.clear()
