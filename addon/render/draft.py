"""Makes the Workbench engine, which ignores lamps and shaders, come near to a look."""

from typing import Any

import bpy
import numpy as np
from bpy.types import Material, Scene
from mathutils import Vector

from ...engine import LifeError
from ...engine.film.looks import LOOKS, Look, linear
from ..blender import arrays, compat
from ..blender.context import required
from ..blender.nodes import Tree
from ..run import Run
from ..run.materials import surface
from ..scene import guide, lighting, roles
from ..scene.staging import staged_run

_DETAILED, _SHADOWED = 400, 4000  # cells; without a graphics card, faces and their shadows are what takes time
# Direction from the camera's point of view, diffuse, specular, and how far the light wraps around.
_LIGHTS = (
    ((-0.38, 0.8, 0.46), (0.92, 0.89, 0.84), 0.35, 0.1),
    ((-0.55, 0.05, 0.83), (0.3, 0.3, 0.3), 0.04, 0.2),
    ((0.85, -0.1, 0.5), (0.1, 0.12, 0.17), 0.02, 0.5),
    ((0.6, 0.6, -0.5), (0.12, 0.14, 0.18), 0.25, 0.0),
)


def prepare(scene: Scene) -> None:
    compat.set_engine(scene, "BLENDER_WORKBENCH")
    scene.render.use_persistent_data = True
    display = required(scene.display)
    shading = required(display.shading)
    shading.light, shading.color_type, shading.shadow_intensity = "STUDIO", "TEXTURE", 0.35
    _light(bpy.context.preferences)
    runs = Run.among(scene.objects)
    for run in runs:
        surface.match_swatches(run)
        run.set_inputs({"Render Limit": _DETAILED})
    cells = sum(map(_most_cells, runs))
    shading.show_shadows, display.render_aa = cells < _SHADOWED, "5" if cells < _DETAILED else "FXAA"
    key_light = roles.find(scene, lighting.SUNS[0])
    x, y, z = key_light.matrix_world.col[2].xyz.normalized()[:] if key_light else (-0.35, -0.35, 0.87)
    display.light_direction = Vector((x, z, -y))  # Workbench takes it with Y up
    staged, modifier = staged_run(scene), roles.modifier_of(roles.find(scene, guide.GUIDE))
    if staged and modifier and (floor := compat.get_input(modifier, "Floor")):
        _fade(floor, LOOKS[staged.settings.look])


def _most_cells(run: Run) -> int:
    try:
        populations = run.table.history.populations
    except LifeError:  # a run that we cannot read may still play
        return len(run.mesh.vertices)
    return int(populations.sum(dtype=np.int64) if run.input("Stack") else populations.max())


def _light(preferences: Any) -> None:
    """Custom studio lights are a preference, which this Blender must therefore never save."""
    preferences.use_preferences_save, preferences.system.use_studio_light_edit = False, True
    preferences.system.light_ambient = (0.11, 0.11, 0.13)
    for light, (direction, diffuse, specular, wrap) in zip(preferences.system.solid_lights, _LIGHTS, strict=True):
        light.use, light.direction, light.smooth = True, direction, wrap
        light.diffuse_color, light.specular_color = diffuse, (specular,) * 3


def _fade(floor: Material, look: Look, side: int = 128) -> None:
    """Workbench shows a material's active image, so the floor's fade is painted into one."""
    x, y = np.meshgrid(*[np.linspace(-guide.FADE, guide.FADE, side)] * 2)
    outward = np.clip(np.hypot(x, y) / guide.FADE, 0, 1)[..., None]
    outward = outward**2 * (3 - 2 * outward)
    image = bpy.data.images.new("Floor", side, side, float_buffer=True)
    pixels = (1 - outward) * linear(look.floor) + outward * linear(look.corner)
    arrays.write_pixels(image, pixels)
    nodes = required(floor.node_tree)
    nodes.nodes.active = Tree(nodes).add("ShaderNodeTexImage", image=image, extension="EXTEND").node
