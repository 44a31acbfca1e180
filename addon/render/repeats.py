"""Finds the frames that must equal an earlier one, without rendering either.

Time reaches a picture through keyframes, or through something that reads the clock itself, such as a simulation or a
movie. If nothing that a scene uses reads the clock, two frames on which all its keyframes give the same values are the
same picture. An edit's frame is told by the strips that play on it. Whatever is in doubt counts as changing.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from hashlib import sha256
from typing import Any

import bpy
from bpy.types import ID, CacheFile, Driver, FCurve, Image, Mask, MovieClip, NodeTree, Object, Scene

from ..blender import compat, strips
from ..blender.compat import Strip

_ENGINES = {"BLENDER_WORKBENCH", compat.EEVEE, "CYCLES"}
_TIMELESS_OBJECTS = {
    *("MESH", "CURVE", "SURFACE", "META", "FONT", "CURVES", "POINTCLOUD", "ARMATURE", "LATTICE", "EMPTY"),
    *("LIGHT", "LIGHT_PROBE", "CAMERA", "SPEAKER"),
}
_TIMELESS_MODIFIERS = {
    *("NODES", "ARRAY", "BEVEL", "BOOLEAN", "DECIMATE", "EDGE_SPLIT", "MASK", "MIRROR", "MULTIRES", "REMESH", "SCREW"),
    *("SKIN", "SOLIDIFY", "SUBSURF", "TRIANGULATE", "WELD", "WIREFRAME", "WEIGHTED_NORMAL", "ARMATURE", "CAST"),
    *("CURVE", "DISPLACE", "HOOK", "LATTICE", "SHRINKWRAP", "SIMPLE_DEFORM", "SMOOTH"),
}
_TIMED_NODES = re.compile("Time|Simulation|Bake|Script|Sound|Strip|VecBlur")  # in the names of their types
_TIMED_PASSES = ("Vector", "Speed")  # which look at the frames before and after
_SWITCHES = re.compile(r"^(render|cycles)\.|\.(strobe|use_reverse_frames)$")  # which are read only once here
_HANDLERS = ("frame_change", "depsgraph_update", "render_pre", "render_post", "render_init", "render_complete")
_OUR_PACKAGE = __name__.rsplit(".", 2)[0]


class Repeats:
    """Of one film. The file must not change while this is in use."""

    def __init__(self, film: Scene) -> None:
        self._film, self._is_scripted = film, _has_foreign_handlers()
        self._first: dict[bytes, int] = {}
        self._known: dict[tuple[Scene, bool], list[FCurve] | None] = {}
        self._uses: dict[ID, list[ID]] = defaultdict(list)
        data: Any = bpy.data  # its stubs demand the optional arguments
        for block, users in data.user_map().items():
            for user in users:
                self._uses[user].append(block)

    def original(self, frame: int) -> int:
        """The first frame, of those asked about so far, that has this one's picture."""
        state = None if self._is_scripted else self._state(self._film, frame, strips.is_edit(self._film))
        return frame if state is None else self._first.setdefault(sha256(repr(state).encode()).digest(), frame)

    def _state(self, scene: Scene, frame: int, as_edit: bool) -> list[object] | None:
        """All that decides a picture, or None if that cannot be told."""
        if (scene, as_edit) not in self._known:
            blocks = self._blocks(scene, as_edit)
            others_cut = any(_cuts(block) for block in blocks - {scene} if isinstance(block, Scene))
            self._known[scene, as_edit] = None if others_cut else _curves(blocks)
        if (curves := self._known[scene, as_edit]) is None:
            return None
        state: list[object] = [[cut <= frame for cut in _cuts(scene)], [curve.evaluate(frame) for curve in curves]]
        for strip in strips.top_level(scene) if as_edit else ():
            if strip.type != "SOUND" and frame in strips.frames(strip):
                if (shown := self._strip_state(strip, frame)) is None:
                    return None
                state.append((strip.name, shown))
        return state

    def _strip_state(self, strip: Strip, frame: int) -> list[object] | None:
        if _is_still(strip):
            return []
        if strip.type != "SCENE" or not strip.scene or not _plays_plainly(strip):
            return None
        time = strip.scene.frame_start + frame - int(getattr(strip, compat.STRIP_ORIGIN))
        if not strip.scene.frame_start <= time <= strip.scene.frame_end:
            return None
        return self._state(strip.scene, time, strip.scene_input == "SEQUENCER")

    def _blocks(self, scene: Scene, as_edit: bool) -> set[ID]:
        """The scene and all that it uses. An edit's shots keep their own time, and are left to their strips."""
        shots = {strip.scene for strip in strips.top_level(scene) if as_edit and strip.type == "SCENE"}
        found: set[ID] = {scene}
        waiting: list[ID] = [scene]
        while waiting:
            user = waiting.pop()
            new = set(self._uses[user]) - found - (shots if user == scene and not _drivers(scene) else set())
            found |= new
            waiting += new
        return found


def _cuts(scene: Scene) -> list[int]:
    return [marker.frame for marker in scene.timeline_markers if marker.camera]


def _curves(blocks: set[ID]) -> list[FCurve] | None:
    """Their keyframes, or None if time reaches them in any other way."""
    parts = [part for block in blocks for part in (block, getattr(block, "node_tree", None)) if part]
    if any(map(_reads_clock, parts)):
        return None
    return [curve for part in parts for curve in compat.fcurves(getattr(part, "animation_data", None))]


def _reads_clock(block: Any) -> bool:
    data = getattr(block, "animation_data", None)
    if (data and data.nla_tracks) or any(_driver_reads_clock(curve.driver) for curve in _drivers(block)):
        return True
    match block:
        case Scene():
            return _scene_reads_clock(block)
        case Object():
            kinds = {modifier.type for modifier in block.modifiers}
            return block.type not in _TIMELESS_OBJECTS or not kinds <= _TIMELESS_MODIFIERS or bool(block.rigid_body)
        case NodeTree():
            return any(map(_node_reads_clock, block.nodes))
        case Image():
            return block.source in ("SEQUENCE", "MOVIE")
    return isinstance(block, MovieClip | Mask | CacheFile)


def _drivers(block: Any) -> list[Any]:
    data = getattr(block, "animation_data", None)
    return list(data.drivers) if data else []


def _driver_reads_clock(driver: Driver) -> bool:
    if driver.type == "SCRIPTED" and (not driver.is_simple_expression or re.search(r"\bframe\b", driver.expression)):
        return True
    return any("frame" in target.data_path for variable in driver.variables for target in variable.targets)


def _node_reads_clock(node: Any) -> bool:
    if node.type == "R_LAYERS":
        return any(output.is_linked and output.name in _TIMED_PASSES for output in node.outputs)
    return bool(_TIMED_NODES.search(node.bl_idname))


def _scene_reads_clock(scene: Any) -> bool:
    render = scene.render
    curves = [*compat.fcurves(scene.animation_data), *_drivers(scene)]
    reasons = (
        render.engine not in _ENGINES,
        render.use_stamp or render.use_freestyle or render.frame_map_old != render.frame_map_new,
        render.use_motion_blur and render.engine != "BLENDER_WORKBENCH",
        render.engine == "CYCLES" and scene.cycles.use_animated_seed,
        any(_SWITCHES.search(curve.data_path) for curve in curves),
    )
    return any(reasons)


def _is_still(strip: Strip) -> bool:
    """But for its keyframes, which are its scene's."""
    if any(modifier.input_mask_strip for modifier in getattr(strip, "modifiers", ())):
        return False
    if strip.type == "META":
        return all(_is_still(each) and strips.frames(each) == strips.frames(strip) for each in compat.strips_in(strip))
    return strip.type in ("COLOR", "TEXT") or (strip.type == "IMAGE" and len(strip.elements) == 1)


def _plays_plainly(strip: Strip) -> bool:
    """One frame of its scene for each of the edit's, from the scene's first, through its own camera."""
    # Blender 4.3 does not tell of a scene strip's retiming.
    is_retimed = strip.use_reverse_frames or strip.strobe > 1 or getattr(strip, "retiming_keys", True)
    is_masked = any(modifier.input_mask_strip for modifier in strip.modifiers)
    return not (is_retimed or is_masked or strip.scene_camera or getattr(strip, compat.STRIP_TRIM_START))


def _has_foreign_handlers() -> bool:
    """A script or another add-on can change anything on any frame."""
    return any(not (getattr(handler, "__module__", "") or "").startswith(_OUR_PACKAGE) for handler in _handlers())


def _handlers() -> Iterator[object]:
    for name in dir(bpy.app.handlers):
        if name.startswith(_HANDLERS):
            yield from getattr(bpy.app.handlers, name)
