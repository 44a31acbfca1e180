import bpy
import pytest


@pytest.fixture(autouse=True)
def startup_file():
    """Each test begins with the default cube, camera and light."""
    bpy.ops.wm.read_homefile(use_factory_startup=True)
