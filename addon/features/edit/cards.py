"""Title cards: a meta strip of plain colour and text strips, which the user can open and retype."""

from math import sqrt
from pathlib import Path
from typing import Any, NamedTuple

import bpy
import numpy as np
from bpy.types import Scene, VectorFont

from ....engine.film.looks import LOOKS
from ....engine.film.palettes import USUAL_BRAND, linear, to_srgb
from ....engine.lattices import Array
from ...blender import compat, strips
from ...blender.compat import Strip
from ...run.materials import surface
from ...scene import captions
from ...scene.settings import scene_settings
from ...scene.staging import staged_run

_GLIDER = ((1, 1), (2, 0), (0, -1), (1, -1), (2, -1))  # columns from the left, and rows up from the middle
_CELL = 0.88  # of the distance between two
_TITLE, _SUBTITLE = 0.118, 0.046  # font sizes, as shares of the picture's shorter side
_ADVANCE, _LEADING = 0.6, 1.25  # of a font size: a wide average letter, and a line


class _Layout(NamedTuple):
    """In shares of the picture's width or height, from its bottom left."""

    left: float
    width: float  # of the text
    rule: float  # the height of the line between the title and the subtitle
    above: float  # the room for the title
    below: float  # and for the subtitle
    glider: tuple[float, float]  # the middle of its left edge
    pitch: float  # from cell to cell, as a share of the shorter side


_WIDE = _Layout(0.09, 0.54, 0.46, 0.4, 0.28, (0.69, 0.5), 0.125)
_TALL = _Layout(0.1, 0.76, 0.47, 0.2, 0.12, (0.1, 0.77), 0.075)  # clear of what phones cover
_SQUARE = _Layout(0.1, 0.8, 0.34, 0.28, 0.2, (0.1, 0.79), 0.07)


class _Card(NamedTuple):
    meta: Strip
    size: tuple[int, int]

    def add(self, name: str, kind: str) -> Strip:
        inside = compat.strips_in(self.meta)
        strip = compat.new_effect(inside, name, kind, len(inside) + 1, strips.frames(self.meta))
        strip.blend_type = "ALPHA_OVER"
        return strip

    def block(self, name: str, colour: Array, left: float, middle: float, width: float, height: float) -> None:
        """In pixels."""
        strip = self.add(name, "COLOR")
        strip.color, place = colour, strip.transform
        place.scale_x, place.scale_y = width / self.size[0], height / self.size[1]
        place.offset_x, place.offset_y = left + (width - self.size[0]) / 2, middle - self.size[1] / 2
        place.filter = "NEAREST"


def add_card(edit: Scene, shot: Scene, span: range, title: str, subtitle: str) -> Strip:
    """In the colours and the font of the shot that it introduces."""
    size = width, height = edit.render.resolution_x, edit.render.resolution_y
    layout = _WIDE if width > 1.5 * height else _TALL if height > 1.5 * width else _SQUARE
    meta = compat.strips(edit).new_meta(f"Title: {title or subtitle}", strips.free_channel(edit, span), span.start)
    strips.set_length(meta, len(span))
    card, side, (paper, ink, accents) = _Card(meta, size), min(size), _colours(shot)
    card.add("Backdrop", "COLOR").color = paper
    pitch, (x, y) = round(layout.pitch * side), layout.glider
    for (column, row), colour in zip(_GLIDER, accents, strict=True):
        cell = round(pitch * _CELL)
        card.block("Cell", colour, round(x * width) + column * pitch, round(y * height) + row * pitch, cell, cell)
    card.block("Rule", accents[2], layout.left * width, layout.rule * height, 0.09 * side, max(2, 0.007 * side))
    font, gap = scene_settings(shot).caption_font or _interface_font(), 0.04 * side / height
    for name, words, usual, room, anchor, level, colour in (
        ("Title", title, _TITLE, layout.above, "BOTTOM", layout.rule + gap, ink),
        ("Subtitle", subtitle, _SUBTITLE, layout.below, "TOP", layout.rule - gap, 0.75 * ink + 0.25 * paper),
    ):
        if words:
            text = card.add(name, "TEXT")
            text.text, text.font, text.color, text.use_shadow = words, font, (*colour, 1), False
            text.location, text.wrap_width = (layout.left, level), layout.width
            text.font_size = _fitting_size(words, usual * side, layout.width * width, room * height)
            compat.anchor_text(text, anchor)
    return meta


def _fitting_size(words: str, usual: float, width: float, height: float) -> float:
    """Small enough for the longest word to fit a line, and for all the lines, a quarter empty, to fit the height."""
    longest = max(map(len, words.split()))
    by_area = sqrt(0.75 * width * height / (len(words) * _ADVANCE * _LEADING))
    return min(usual, width / (longest * _ADVANCE), by_area, height / (len(words.splitlines()) * _LEADING))


def _colours(shot: Scene) -> tuple[Array, Array, list[Array]]:
    """The backdrop, the text and each of the glider's cells, in sRGB as strips take them."""
    run = staged_run(shot)
    look, ramp = LOOKS[run.settings.look if run else "studio"], surface.ramp(run) if run else None
    places = np.linspace(0.1, 0.9, len(_GLIDER))
    cells = [ramp.evaluate(place)[:] if ramp else linear(USUAL_BRAND) for place in places]
    paper, ink, *accents = to_srgb(np.array([linear(look.centre), linear(look.ink), *cells], np.float64)[:, :3])
    return paper, ink, accents


def _interface_font() -> VectorFont:
    """Blender's own Inter, packed so that the file renders anywhere. A strip with no font is monospaced in 4.3."""
    utils: Any = bpy.utils  # its stubs lack this function
    font = captions.load_font(str(Path(utils.system_resource("DATAFILES", path="fonts"), "Inter.woff2")))
    if not font.packed_file:
        font.pack()
    return font
