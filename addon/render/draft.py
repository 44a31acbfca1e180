"""Makes the Workbench engine, which ignores lamps and shaders, come near to a look."""

from collections.abc import Sequence
from typing import Any

import bpy
import gpu
import numpy as np
from bpy.types import Material, Scene
from mathutils import Vector

from ...engine import LifeError
from ..blender import arrays, compat, ownership
from ..blender.context import required
from ..blender.nodes import Tree, tag_of
from ..run import Run
from ..run.instancing.modifier import is_for_huge_run
from ..run.materials import surface
from ..run.styling import most_cells
from ..scene import guide, lighting, roles
from ..scene.overlays import upkeep
from ..scene.settings import scene_settings
from ..scene.staging import staged_run
from . import draft_colours

_DETAILED, _SHADOWED = 400, 4000  # cells; without a graphics card, faces and their shadows are what takes time
# Direction from the camera's point of view, diffuse, specular, and how far the light wraps around.
_LIGHTS = (
    ((-0.38, 0.8, 0.46), (1.0, 0.97, 0.93), 0.25, 0.1),
    ((-0.55, 0.05, 0.83), (0.34, 0.33, 0.32), 0.04, 0.2),
    ((0.85, -0.1, 0.5), (0.13, 0.13, 0.17), 0.02, 0.5),
    ((0.85, 0.25, -0.45), (0.3, 0.35, 0.45), 0.25, 0.0),
)
_FRONT_FILL = (-0.25, 0.1, 0.96), (0.68, 0.67, 0.65), 0.04, 0.2
# Highlights take a fifth of a frame on the CPU. From this roughness on they are little more than an even sheen.
_MATT = 0.34
_REFLECTED, _SHEEN = 0.045, (0.0125, 0.0125, 0.014)  # measured on the floor, in dark looks and light ones


def is_on_cpu() -> bool:
    """Blender knows its OpenGL only once it has drawn something."""
    trial = bpy.data.scenes.new("Trial")
    trial.camera = bpy.data.objects.new("Trial", bpy.data.cameras.new("Trial"))
    compat.set_engine(trial, "BLENDER_WORKBENCH")
    trial.render.resolution_x = trial.render.resolution_y = 4
    required(trial.display).render_aa = "OFF"
    bpy.ops.render.render(scene=trial.name)
    bpy.data.batch_remove([trial.camera.data, trial.camera, trial])
    return gpu.platform.device_type_get() == "SOFTWARE"


def prepare(*scenes: Scene, on_cpu: bool = False) -> None:
    """All that one film shows. They may share runs. `on_cpu` leaves out highlights that are too faint to miss."""
    for scene in scenes:
        scene.view_layers[0].update()  # until then, only the scene that the file opened on has its objects in place
    blocks = dict.fromkeys(run.object for scene in scenes for run in Run.among(scene.objects))
    cells = {block: _prepare_run(Run(block)) for block in blocks}
    is_matt = on_cpu and all(map(staged_run, scenes)) and not any(map(_is_glossy, bpy.data.materials))
    for material in bpy.data.materials if is_matt else ():
        material.diffuse_color = _with_sheen(material.diffuse_color[:])
    for scene in scenes:
        _prepare_scene(scene, sum(cells[run.object] for run in Run.among(scene.objects)), is_matt)
        _light_for(scene)
    if len(set(map(_is_square_on, scenes))) > 1:  # the lights are a preference, and a cross-fade needs both sets
        bpy.app.handlers.render_pre.append(lambda scene, *_: _light_for(scene))


def _is_glossy(material: Material) -> bool:
    return material.metallic > 0 or material.roughness < _MATT


def _with_sheen(colour: Sequence[float]) -> tuple[float, ...]:
    """About as bright without highlights as the colour is with them."""
    return (*(own * (1 - _REFLECTED) + sheen for own, sheen in zip(colour, _SHEEN, strict=False)), colour[3])


def _is_square_on(scene: Scene) -> bool:
    return staged_run(scene) is not None and scene_settings(scene).camera == "front"


def _light_for(scene: Scene) -> None:
    _light(bpy.context.preferences, (_LIGHTS[0], _FRONT_FILL, *_LIGHTS[2:]) if _is_square_on(scene) else _LIGHTS)


def _prepare_scene(scene: Scene, cells: int, is_matt: bool) -> None:
    compat.set_engine(scene, "BLENDER_WORKBENCH")
    scene.render.use_persistent_data = True
    display = required(scene.display)
    shading = required(display.shading)
    shading.light, shading.color_type, shading.shadow_intensity = "STUDIO", "TEXTURE", 0.3
    shading.show_specular_highlight &= not is_matt
    runs = Run.among(scene.objects)
    has_tints = any(map(_has_tints, runs))
    shading.show_shadows = cells < _SHADOWED and not has_tints
    has_fine_lines = has_tints or upkeep.is_wanted(scene) or any(run.input("Counts") for run in runs)
    display.render_aa = "5" if cells < _DETAILED or has_fine_lines else "FXAA"
    if huge := [run for run in runs if is_for_huge_run(run.object)]:  # without dark hollows, it is a flat silhouette
        shading.show_cavity, shading.cavity_type = True, "WORLD"
        shading.cavity_ridge_factor, shading.cavity_valley_factor = 0, 2
        display.matcap_ssao_distance = 20 * huge[0].to_world.median_scale
        display.matcap_ssao_attenuation, display.matcap_ssao_samples = 0, 32
    key_light = roles.find(scene, lighting.SUNS[0])
    x, y, z = key_light.matrix_world.col[2].xyz.normalized()[:] if key_light else (-0.35, -0.35, 0.87)
    display.light_direction = Vector((x, z, -y))  # Workbench takes it with Y up
    modifier = roles.modifier_of(roles.find(scene, guide.GUIDE))
    if staged_run(scene) and modifier and (floor := compat.get_input(modifier, "Floor")) and tag_of(floor):
        corner = lighting.corner_colour(required(floor.node_tree))
        beyond = corner or floor.diffuse_color[:]
        _fade(floor, _with_sheen(corner) if corner and is_matt else beyond)
        if scene.world and tag_of(scene.world) and guide.has_floor(modifier):  # or there would be a horizon
            ownership.write(scene.world, {"color": beyond[:3]})


def _has_tints(run: Run) -> bool:
    """Sheets or ghosts, which would cast shadows as dark as a cell's."""
    return bool((run.input("Sheets") and run.input("Sheet")) or run.input("Explain") or run.settings.colour == "fate")


def _prepare_run(run: Run) -> int:
    """Returns the most cells that it shows."""
    surface.match_swatches(run)
    run.set_inputs({"Render Limit": _DETAILED})
    try:
        draft_colours.paint(run)
        return most_cells(run)
    except LifeError:  # a run that we cannot read may still play
        return len(run.mesh.vertices)


def _light(preferences: Any, lights: Sequence[tuple[Any, ...]]) -> None:
    """Custom studio lights are a preference, which this Blender must therefore never save."""
    preferences.use_preferences_save, preferences.system.use_studio_light_edit = False, True
    preferences.system.light_ambient = (0.11, 0.11, 0.13)
    for light, (direction, diffuse, specular, wrap) in zip(preferences.system.solid_lights, lights, strict=True):
        light.use, light.direction, light.smooth = True, direction, wrap
        light.diffuse_color, light.specular_color = diffuse, (specular,) * 3


def _fade(floor: Material, beyond: Sequence[float], side: int = 512) -> None:
    """Workbench shows a material's active image, so the floor's fade is painted into one."""
    x, y = np.meshgrid(*[np.linspace(-guide.FADE, guide.FADE, side)] * 2)
    outward = np.clip(np.hypot(x, y) / guide.FADE, 0, 1)[..., None]
    outward = outward**2 * (3 - 2 * outward)
    image = bpy.data.images.new("Floor", side, side, float_buffer=True)
    pixels = (1 - outward) * floor.diffuse_color[:] + outward * beyond
    arrays.write_pixels(image, pixels)
    nodes = required(floor.node_tree)
    texture = Tree(nodes).add("ShaderNodeTexImage", image=image, extension="EXTEND", interpolation="Closest")
    nodes.nodes.active = texture.node
