"""Starting from a later generation."""

import bpy
import seen
from bl_ext.user_default.life3d.addon.run import Run


def test_a_later_generation_becomes_the_seed():
    run = seen.add("445", generations=24)
    assert not bpy.ops.life3d.take_generation.poll()
    last, middle = seen.cells(run, 24), seen.cells(run, 20)
    run.life3d.generations = 4
    bpy.ops.life3d.take_generation()
    assert (seen.cells(run), seen.cells(run, 4), Run(run).table.generations) == (middle, last, 4)
