"""Makes each shot look in an edit as it does alone.

Blender ignores a shot's view transform, and puts the whole edit through the edit's. So an edit whose shots share a
view takes that view, which costs nothing. Any other has the plain one, and each shot's strip applies its own: by a
compositor modifier, or before Blender 5 by a carrier. That is a scene whose sequencer holds only the shot, and works in
the colour space that the view leads to. Blender 4 takes a nested sequencer's numbers as they are.
"""

from contextlib import suppress
from itertools import pairwise
from typing import Any, NamedTuple

import bpy
from bpy.types import NodeTree, Scene

from ...blender import compat, ownership, strips
from ...blender.compat import Strip
from ...blender.context import required
from ...blender.tags import tags
from .curves import Curves

_VIEW, _CARRIER, _MODIFIER = "life3d_view", "life3d_carrier", "Life3D View"
_SPACES = {"Khronos PBR Neutral": "Khronos PBR Neutral sRGB", "AgX": "AgX Base sRGB", "Filmic": "Filmic sRGB"}


class View(NamedTuple):
    view_transform: str = "Standard"
    look: str = "None"
    exposure: float = 0.0
    gamma: float = 1.0
    white: tuple[float, float] | None = None  # the temperature and tint of its White Balance
    curves: Curves | None = None

    @staticmethod
    def of(scene: Scene) -> "View":
        view = required(scene.view_settings)
        white = (view.white_balance_temperature, view.white_balance_tint) if view.use_white_balance else None
        curves = Curves.of(view.curve_mapping) if view.use_curve_mapping else None
        return View(view.view_transform, view.look, view.exposure, view.gamma, white, curves)

    def write(self, scene: Scene) -> None:
        view: Any = scene.view_settings
        view.view_transform, view.look, view.exposure, view.gamma = self[:4]
        view.use_white_balance, view.use_curve_mapping = bool(self.white), bool(self.curves)
        if self.white:
            view.white_balance_temperature, view.white_balance_tint = self.white
        if self.curves:
            self.curves.write(view.curve_mapping)

    def can_be_carried(self) -> bool:
        is_simple = self == View(self.view_transform) and self.view_transform in (*_SPACES, View().view_transform)
        return compat.HAS_COMPOSITOR_MODIFIER or is_simple


def shot_of(strip: Strip) -> Scene | None:
    """The scene that a scene strip shows, through any carrier."""
    shot: Scene | None = (carried(strip) or strip).scene
    return shot


def carried(strip: Strip) -> Strip | None:
    """The shot's strip within the carrier that this one shows."""
    return next(iter(strips.top_level(strip.scene)), None) if strip.scene and is_carrier(strip.scene) else None


def is_carrier(scene: Scene) -> bool:
    return _CARRIER in tags(scene)


def choose(edit: Scene, shots: list[Scene]) -> None:
    """Give the edit its view, unless the user has. Pictures and movies are as they should be only in the plain one."""
    first, *others = dict.fromkeys(map(View.of, shots))
    has_footage = any(strip.type in ("IMAGE", "MOVIE", "MOVIECLIP") for strip in strips.playing(edit))
    wanted = View() if others or (has_footage and first.can_be_carried()) else first
    if ownership.claim(edit, _VIEW, repr(View.of(edit)), repr(wanted)) and View.of(edit) != wanted:
        with suppress(TypeError):  # a colour configuration of the user's may have no Standard
            wanted.write(edit)
        ownership.record(edit, _VIEW, repr(View.of(edit)))


def match(edit: Scene, strip: Strip) -> bool:
    """Make the strip apply its shot's view if it must. Whether the shot now looks as it does alone."""
    view = View.of(shot := required(shot_of(strip)))
    applies = _is_plain(edit) and view not in (View(), View.of(edit))
    if compat.HAS_COMPOSITOR_MODIFIER:
        _set_modifier(strip, view if applies else None)
    space = _SPACES.get(view.view_transform) if applies and not compat.HAS_COMPOSITOR_MODIFIER else None
    _set_carrier(edit, strip, space)
    is_keyed = any(curve.data_path.startswith("view_settings.") for curve in compat.fcurves(shot.animation_data))
    return not is_keyed and (view == View.of(edit) or (applies and view.can_be_carried()))


def _is_plain(edit: Scene) -> bool:
    """But for any grade that the user has given the whole film."""
    view = View.of(edit)
    was_plain = ownership.recorded(edit, _VIEW) in (None, repr(View()))
    return view == View() or (was_plain and View(view.view_transform, view.look) == View())


def _set_carrier(edit: Scene, strip: Strip, space: str | None) -> None:
    shot, inner = required(shot_of(strip)), carried(strip)
    if space and not inner:
        carrier = bpy.data.scenes.new(f"{shot.name} (View)")
        carrier[_CARRIER] = True
        inner = compat.strips(carrier).new_scene(shot.name, shot, 1, 1)
        inner.blend_type = "REPLACE"  # or Blender would render the shot twice, first to see whether it is opaque
        strip.scene, strip.scene_input = carrier, "SEQUENCER"
    if space and inner:
        strip.scene.sequencer_colorspace_settings.name = space
        strip.scene.frame_end = shot.frame_end - shot.frame_start + 1
        inner.scene_camera = strip.scene_camera
        strips.reload(inner)
        for name in ("resolution_x", "resolution_y", "resolution_percentage", "fps", "fps_base"):
            setattr(strip.scene.render, name, getattr(edit.render, name))
    elif inner:
        carrier, strip.scene, strip.scene_input = strip.scene, shot, "CAMERA"
        users = bpy.data.user_map(subset=[carrier], key_types={"SCENE"}, value_types={"SCENE"})[carrier]
        if not users - {carrier}:  # the strip may have been split
            bpy.data.scenes.remove(carrier)


def _set_modifier(strip: Strip, view: View | None) -> None:
    modifier = strip.modifiers.get(_MODIFIER)
    if view:
        (modifier or strip.modifiers.new(_MODIFIER, "COMPOSITOR")).node_group = _group(view)
    elif modifier:
        strip.modifiers.remove(modifier)


def _grading_nodes(tree: Any, view: View) -> list[Any]:
    """For what comes before the view transform, in Blender's order."""
    nodes = []
    for step in view.curves.in_two_steps() if view.curves else ():
        nodes.append(curves := tree.nodes.new("CompositorNodeCurveRGB"))
        step.write(curves.mapping)
        curves.inputs["Black Level"].default_value = *step.black_level, 1
        curves.inputs["White Level"].default_value = *step.white_level, 1
    if view.white:
        nodes.append(balance := tree.nodes.new("CompositorNodeColorBalance"))
        balance.inputs["Type"].default_value = "White Point"
        sockets = {socket.identifier: socket for socket in balance.inputs}
        sockets["Input Temperature"].default_value, sockets["Input Tint"].default_value = view.white
    return nodes


def _group(view: View) -> NodeTree:
    """Nodes that apply a view, and then undo what the edit's plain one is about to do."""
    if made := next((group for group in bpy.data.node_groups if tags(group).get(_VIEW) == repr(view)), None):
        return made
    group = compat.new_group(f"{_MODIFIER} {view.view_transform}", "CompositorNodeTree")
    group[_VIEW] = repr(view)
    tree: Any = group  # the stubs are of a Blender that lacks these nodes
    for side in ("INPUT", "OUTPUT"):
        tree.interface.new_socket("Image", in_out=side, socket_type="NodeSocketColor")
    kinds = "CompositorNodeExposure", "CompositorNodeConvertToDisplay", "ShaderNodeGamma"
    nodes = [tree.nodes.new(kind) for kind in ("NodeGroupInput", *kinds, "CompositorNodeConvertColorSpace")]
    nodes.append(tree.nodes.new("NodeGroupOutput"))
    _, exposure, display, gamma, back, _ = nodes
    nodes[1:1] = _grading_nodes(tree, view)
    exposure.inputs["Exposure"].default_value, gamma.inputs["Gamma"].default_value = view.exposure, 1 / view.gamma
    exposure.mute, gamma.mute = view.exposure == 0, view.gamma == 1
    display.view_settings.view_transform, display.view_settings.look = view.view_transform, view.look
    back.from_color_space, back.to_color_space = "sRGB", "scene_linear"
    for number, (before, after) in enumerate(pairwise(nodes), 1):
        tree.links.new(before.outputs[0], after.inputs[0])
        after.location.x = 240 * number
    return group
