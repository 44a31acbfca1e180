"""The backdrop and the lamps. Suns light a run of any size alike, and turn with the camera."""

from math import radians
from typing import Any

import bpy

from .. import compat
from ..looks import Look, linear
from ..materials.finishes import blend
from ..nodes import TAG, Socket, Tree
from . import crew

SUNS = ("Key Light", "Fill Light", "Rim Light")


def build(scene: Any, focus: Any) -> None:
    scene.world = bpy.data.worlds.new("Life3D Backdrop")
    scene.world[TAG] = True
    for role in SUNS:
        sun = crew.hire(scene, role, bpy.data.lights.new(role, "SUN"), focus)
        sun.location.z = 10_000  # a sun's place changes nothing, and its icon would hide the cells
    scene.world.cycles.sampling_method = "NONE"  # an even sky has no bright spots to look for
    scene.eevee.use_raytracing = True
    cycles = scene.cycles
    cycles.samples, cycles.adaptive_threshold, cycles.use_denoising = 128, 0.01, compat.has_denoiser()
    cycles.diffuse_bounces, cycles.glossy_bounces, cycles.transparent_max_bounces = 2, 3, 16
    cycles.caustics_reflective = cycles.caustics_refractive = False
    cycles.sample_clamp_indirect, cycles.use_light_tree = 3, False
    scene.render.use_persistent_data = True


def apply(scene: Any, look: Look) -> None:
    for role, sun in zip(SUNS, look.suns, strict=True):
        if lamp := crew.find(scene, role):
            lamp.hide_render = not sun.strength
            lamp.rotation_euler = radians(90 - sun.elevation), 0, radians(sun.azimuth)
            lamp.data.energy, lamp.data.color, lamp.data.angle = (
                sun.strength,
                linear(sun.colour)[:3],
                radians(sun.softness),
            )
    if scene.world and scene.world.get(TAG):
        if scene.world.users > 1:
            scene.world = scene.world.copy()
        _backdrop(scene.world, look)
    scene.view_settings.view_transform = look.view_transform
    if look.bloom and not compat.compositor(scene):
        compat.add_bloom(scene)
        compat.compositor(scene)[TAG] = True
    if (tree := compat.compositor(scene)) and tree.get(TAG):
        scene.render.use_compositing = look.bloom


def backdrop_colour(tree: Tree, look: Look) -> Socket:
    with tree.frame("What the camera sees"):
        window = tree.add("ShaderNodeTexCoord")["Window"]
        outward = tree.math("DISTANCE", window, (0.5, 0.55, 0)).remap(0.05, 0.8, curve="SMOOTHSTEP")
        return blend(outward, linear(look.centre), linear(look.corner))


def _backdrop(world: Any, look: Look) -> None:
    world.color = linear(look.centre)[:3]
    with Tree(compat.node_tree(world)) as tree:
        seen = tree.add("ShaderNodeBackground", backdrop_colour(tree, look))
        with tree.frame("What lights the cells"):
            height = tree.add("ShaderNodeSeparateXYZ", tree.add("ShaderNodeTexCoord")["Generated"])["Z"]
            sky = tree.add("ShaderNodeBackground", (1, 1, 1, 1), height.remap(-0.4, 0.9, 0.45, 1.3) * look.ambient)
        tree.add("ShaderNodeOutputWorld", tree.add("ShaderNodeMixShader", tree.add("ShaderNodeLightPath"), sky, seen))
