import bpy
import pytest
import seen


@pytest.mark.main_flow
def test_new_scene_shows_the_engines_cells():
    run = seen.new_scene()
    for generation in (17, 0, 40, 3):
        assert seen.cells(run, generation) == seen.expected(run, generation)
    assert bpy.context.scene.camera
