"""Runs in Blender for gallery.py: renders each preset's picture for the sidebar."""

from pathlib import Path

import bpy
from bl_ext.user_default.life3d.addon.blender import compat
from bl_ext.user_default.life3d.addon.run import timing
from bl_ext.user_default.life3d.addon.scene import staging
from bl_ext.user_default.life3d.addon.scene.new_scene import create_scene, go_to, show_scene
from bl_ext.user_default.life3d.addon.scene.staging import staged_run
from bl_ext.user_default.life3d.engine import presets
from bl_ext.user_default.life3d.engine.film.bake import bake_job
from bl_ext.user_default.life3d.engine.jobs import finish

SIDE = 192
TAILS = 6  # generations before an impact whose ribbons are in the picture


def render(folder: str, missing_only: bool) -> None:
    for name in presets.names():
        if missing_only and Path(folder, f"{name}.webp").exists():
            continue
        bpy.ops.wm.read_homefile(use_empty=True)
        scene = create_scene(finish(bake_job(presets.load(name).scenario)), (SIDE, SIDE))
        show_scene(scene, bpy.context.window)
        go_to(scene)
        # A film of one frame, so that the camera fits this moment alone.
        scene.frame_start = scene.frame_end = scene.frame_current
        run = staged_run(scene)
        ribbons, generation = run.input("Ribbons"), timing.nearest_generation(run, scene)
        if scene.life3d.camera == "collision":  # the tails may run out of so small a picture
            run.set_inputs({"Ribbons": max(1, generation - timing.impact(run)) + TAILS})
        staging.refresh(run, camera_too=True)
        run.set_inputs({"Ribbons": ribbons})
        scene.cycles.samples = 48
        compat.set_file_format(scene, "WEBP")
        scene.render.image_settings.color_mode, scene.render.image_settings.quality = "RGB", 82
        scene.render.filepath = str(Path(folder, f"{name}.webp"))
        bpy.ops.render.render(write_still=True)
