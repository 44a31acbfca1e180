"""The backdrop and the lamps. Suns light a run of any size alike, and turn with the camera."""

from math import radians
from typing import Any

import bpy
from bpy.types import NodeSocketColor, NodeTree, Object, Scene, SunLight, World

from ...engine.film.looks import Look
from ...engine.film.palettes import linear
from ..blender import compat, ownership
from ..blender.context import required
from ..blender.nodes import TAG, Socket, Tree, tag_of
from ..blender.objects import is_shared
from ..run.materials.finishes import blend
from . import roles

SUNS = ("Key Light", "Fill Light", "Rim Light")
_PLAIN_IN_ACES = "Un-tone-mapped"  # the view that keeps a palette's colours there


def build(scene: Scene, focus: Object) -> None:
    scene.world = bpy.data.worlds.new("Life3D Backdrop")
    scene.world[TAG] = True
    _backdrop(scene.world)
    for role in SUNS:
        sun = roles.create(scene, role, bpy.data.lights.new(role, "SUN"))
        _turn_with(sun, focus)
        # Its place changes nothing. Its icon would hide the cells, and off the ground it gets a line down to it.
        sun.location.xy = 10_000, 10_000
    compat.tune_cycles(scene.world, sampling_method="NONE")  # an even sky has no bright spots to look for
    compat.tune_cycles(scene, device="GPU")  # which is the CPU where the preferences name no card
    compat.tune_cycles(scene, samples=128, adaptive_threshold=0.01, use_denoising=compat.has_denoiser())
    compat.tune_cycles(scene, diffuse_bounces=2, glossy_bounces=3, transparent_max_bounces=16, sample_clamp_indirect=3)
    compat.tune_cycles(scene, caustics_reflective=False, caustics_refractive=False, use_light_tree=False)
    required(scene.eevee).use_raytracing = scene.render.use_persistent_data = True


def _turn_with(sun: Object, focus: Object) -> None:
    """By a driver that runs no script. A parent or a constraint would draw a line across the camera's view."""
    fcurve: Any = sun.driver_add("delta_rotation_euler", 2)
    fcurve.keyframe_points.clear()
    fcurve.driver.type = "SUM"
    target = fcurve.driver.variables.new().targets[0]
    target.id, target.data_path = focus, "rotation_euler[2]"


def apply(scene: Scene, look: Look) -> None:
    for role, sun in zip(SUNS, look.suns, strict=True):
        if (lamp := roles.find(scene, role)) and isinstance(lamp.data, SunLight):
            turn = radians(90 - sun.elevation), 0, radians(sun.azimuth)
            ownership.write(lamp, {"hide_render": not sun.strength, "rotation_euler": turn})
            colour, angle = linear(sun.colour)[:3], radians(sun.softness)
            ownership.write(lamp.data, {"energy": sun.strength, "color": colour, "angle": angle})
    if scene.world and tag_of(scene.world):
        if is_shared(scene.world):
            scene.world = scene.world.copy()
        ownership.write(scene.world, {"color": linear(look.centre)[:3]})
        ownership.write_sockets(required(scene.world.node_tree), "MATH", {"Value_001": look.ambient})
        paint_backdrop(required(scene.world.node_tree), look)
    _choose_view(scene, look.view_transform)
    if (tree := compat.compositor(scene)) and tag_of(tree):
        ownership.write(scene.render, {"use_compositing": look.bloom})


def add_bloom(scene: Scene, look: Look) -> None:
    """Unless the scene has a compositor tree of its own."""
    if look.bloom and not compat.compositor(scene):
        compat.add_bloom(scene)[TAG] = True


def _choose_view(scene: Scene, wanted: str) -> None:
    """A colour configuration of the user's has its own views, and Blender tells which only by refusing the rest."""
    view = required(scene.view_settings)
    for name in (wanted, _PLAIN_IN_ACES):
        before = view.view_transform
        try:
            ownership.write(view, {"view_transform": name})
        except TypeError:
            ownership.record(scene, "view_transform", before)
        else:
            return


def backdrop_colour(tree: Tree) -> Socket:
    with tree.frame("What the camera sees"):
        window = tree.add("ShaderNodeTexCoord")["Window"]
        outward = tree.math("DISTANCE", window, (0.5, 0.55, 0)).remap(0.05, 0.8, curve="SMOOTHSTEP")
        return blend(outward, None, None)


def paint_backdrop(nodes: NodeTree, look: Look) -> None:
    """Give the nodes of `backdrop_colour` a look's colours."""
    ownership.write_sockets(nodes, "MIX", {"A_Color": linear(look.centre), "B_Color": linear(look.corner)})


def corner_colour(nodes: NodeTree) -> tuple[float, ...] | None:
    """That of the nodes of `backdrop_colour`, unless they were deleted."""
    mix = ownership.first_node(nodes, "MIX")
    socket = next((each for each in mix.inputs if each.identifier == "B_Color"), None) if mix else None
    return tuple(socket.default_value) if isinstance(socket, NodeSocketColor) else None


def _backdrop(world: World) -> None:
    with Tree(compat.cleared_node_tree(world)) as tree:
        seen = tree.add("ShaderNodeBackground", backdrop_colour(tree))
        with tree.frame("What lights the cells"):
            height = tree.add("ShaderNodeSeparateXYZ", tree.add("ShaderNodeTexCoord")["Generated"])["Z"]
            sky = tree.add("ShaderNodeBackground", (1, 1, 1, 1), height.remap(-0.4, 0.9, 0.45, 1.3) * 1.0)
        tree.add("ShaderNodeOutputWorld", tree.add("ShaderNodeMixShader", tree.add("ShaderNodeLightPath"), sky, seen))
