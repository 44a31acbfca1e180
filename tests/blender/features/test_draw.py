"""Drawing a seed, and identifying it."""

import bpy
import seen
from bl_ext.user_default.life3d.addon.features.identify import LastAnswer
from bl_ext.user_default.life3d.engine import presets


def test_drawing_a_glider_and_identifying_it():
    bpy.ops.life3d.draw()
    run, glider = seen.active(), presets.load("4555-glider").pattern
    bpy.ops.life3d.edit_cells(cells=str([*glider, (9, 9, 9)]))
    bpy.ops.life3d.identify_seed()
    assert LastAnswer.get().text.startswith("Becomes a period-4 glider, c/4 diagonal at generation 1")
    bpy.ops.life3d.edit_cells(cells="9 9 9", erase=True)
    assert (seen.cells(run, 0), seen.cells(run, 8)) == (glider, seen.expected(run, 8))
    bpy.ops.life3d.identify_seed()
    assert LastAnswer.get().text.startswith("A period-4 glider")
