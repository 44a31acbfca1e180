import bpy
import pytest
from bl_ext.user_default.life3d.addon.run.instancing.cells import cells


@pytest.fixture(scope="session")
def file_with_nodes(tmp_path_factory):
    """Building the cells' node groups takes longer than most tests do, so it is done once."""
    bpy.ops.wm.read_homefile(use_factory_startup=True)
    cells().use_fake_user = True
    path = str(tmp_path_factory.mktemp("startup") / "startup.blend")
    bpy.ops.wm.save_as_mainfile(filepath=path, copy=True, compress=False)
    return path


@pytest.fixture(autouse=True)
def startup_file(request):
    """Each test begins with the default cube, camera and light. One of the main flow builds every node itself."""
    bpy.context.preferences.system.use_studio_light_edit = False  # a draft's brighter lights outlast its file
    if request.node.get_closest_marker("main_flow"):
        bpy.ops.wm.read_homefile(use_factory_startup=True)
    else:
        bpy.ops.wm.read_homefile(filepath=request.getfixturevalue("file_with_nodes"), load_ui=False)
        cells().use_fake_user = False
