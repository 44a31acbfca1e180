import bpy
import pytest
import seen
from bl_ext.user_default.life3d.addon.run import Run, timing


@pytest.mark.parametrize("is_deleted", [False, True])
def test_a_run_of_an_earlier_release_gets_its_modifier_back_under_its_keys(is_deleted):
    block = seen.add("4555-glider", generations=4)
    assert block.modifiers.keys() == ["Life3D"]
    block.modifiers[0].name = "Life 3D"
    timing.curve(Run(block)).keyframe_points[-1].co.x = 77
    if is_deleted:
        block.modifiers.clear()
    else:
        block.modifiers[0].node_group = None
    bpy.ops.life3d.simulate()
    assert block.modifiers.keys() == ["Life 3D"]
    assert timing.curve(Run(block)).keyframe_points[-1].co.x == 77
