"""What Blender really shows, read from the evaluated scene."""

import bpy
import numpy as np
from bl_ext.user_default.life3d.addon import storage, timing
from bl_ext.user_default.life3d.addon.actions import runs
from bl_ext.user_default.life3d.engine import Pattern


def add(preset="figure-10", **options):
    assert bpy.ops.life3d.add(preset=preset, **options) == {"FINISHED"}
    return bpy.context.view_layer.objects.active


def new_scene(preset="figure-10", **options):
    assert bpy.ops.life3d.new_scene(preset=preset, **options) == {"FINISHED"}
    return runs.active(bpy.context)


def instances(run):
    """The place and the scale of each of the run's instances, in the run's own space."""
    inverse = run.matrix_world.inverted()
    matrices = np.array(
        [
            inverse @ instance.matrix_world
            for instance in bpy.context.evaluated_depsgraph_get().object_instances
            if instance.is_instance and instance.parent.original == run
        ]
    ).reshape(-1, 4, 4)
    return matrices[:, :3, 3], matrices[:, 0, 0]


def cells(run, generation=None):
    """The sites that hold an instance: now, or on the frame of a generation."""
    if generation is not None:
        bpy.context.scene.frame_set(timing.frame_of(run, generation))
    places, scales = instances(run)
    shown = Pattern(np.round(places).astype(int) + storage.origin(run))
    assert len(shown) == len(places) and (scales > 0).all()
    return shown


def expected(run, generation):
    """The engine's sites for the run's stored scenario."""
    scenario = storage.scenario(run)
    return Pattern(scenario.world.advance(scenario.pattern, generation).cells)
