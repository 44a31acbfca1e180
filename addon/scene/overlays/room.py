"""The part of the picture that cards leave, in which a staged scene's camera keeps the action."""

from typing import NamedTuple

from bpy.types import Scene

from ....engine.film.cards import GAP, WIDTH
from ...blender import compat, ownership
from .. import roles
from ..lens import MARGIN
from ..settings import scene_settings

OVERLAYS = "Overlays"  # their object's role
WAYS = "wide", "tall"  # of arranging cards
IN_LANDSCAPE, IN_PORTRAIT = 1.13, 1.4  # the scale of cards of the usual size, where they fit
WIDEST = 0.3  # the share of a landscape picture's width that cards of the usual size may take
COVERED = 0.16  # the share at the foot of a portrait picture that is left to a phone's controls
BLOCK = "block"  # as recorded: the width and height of the cards in a portrait picture
_HEADING = 0.42  # what captions take of a portrait picture's upper half


class Room(NamedTuple):
    width: float = 1.0  # shares of the picture's
    height: float = 1.0
    shift_x: float = 0.0  # of the camera, which brings what it looks at to the room's middle
    shift_y: float = 0.0


def left_by_cards(scene: Scene) -> Room:
    if not (block := roles.find(scene, OVERLAYS)) or not (modifier := roles.modifier_of(block)):
        return Room()
    width, height = ownership.recorded(block, BLOCK) or (0, 0)
    size = width and compat.get_input(modifier, "Card Size")
    render = scene.render
    aspect = render.resolution_x * render.pixel_aspect_x / (render.resolution_y * render.pixel_aspect_y)
    if not size:
        return Room()
    if aspect >= 1:
        taken = min((size * min(WIDTH * IN_LANDSCAPE, 2 * aspect * WIDEST) + MARGIN) / (2 * aspect), 0.6)
        return Room(width=1 - taken, shift_x=taken / 2)
    below = min(COVERED + (height * min(size * IN_PORTRAIT, 2 * (1 - MARGIN) / width) + GAP) * aspect / 2, 0.6)
    above = _HEADING / 2 * scene_settings(scene).captions
    return Room(height=1 - below - above, shift_y=(above - below) / 2)
