"""New Scene and the looks, in a Blender that is not set up as it came."""

import os
import subprocess
import sys

import addon_utils
import bpy
import moves
import numpy as np
import pytest
import seen
from bl_ext.user_default.life3d.addon.blender import arrays
from bl_ext.user_default.life3d.engine.hints import CHOICES

# As in the ACES configurations, no view is called Standard.
OCIO = """ocio_profile_version: 2
roles: {default: linear, scene_linear: linear, reference: linear, data: raw, color_picking: display,
        default_byte: display, default_float: linear, default_sequencer: display}
displays:
  sRGB - Display:
    - !<View> {name: ACES 1.0 - SDR Video, colorspace: display}
    - !<View> {name: %s, colorspace: display}
colorspaces:
  - !<ColorSpace> {name: linear}
  - !<ColorSpace> {name: raw, isdata: true}
  - !<ColorSpace> {name: display, to_scene_reference: !<ExponentWithLinearTransform> {gamma: 2.4, offset: 0.055}}
"""
STAGE = """
import addon_utils, bpy, os
addon_utils.enable("bl_ext.user_default.life3d", default_set=True)
bpy.ops.life3d.new_scene(preset="4555-glider")
bpy.context.object.life3d.look = "print"
print("view:", bpy.context.scene.view_settings.view_transform, bpy.context.scene.world.color[0], flush=True)
os._exit(0)
"""


@pytest.mark.parametrize(("other", "chosen"), [("Un-tone-mapped",) * 2, ("Other", "ACES 1.0 - SDR Video")])
def test_another_colour_configuration(other, chosen, tmp_path):
    (tmp_path / "config.ocio").write_text(OCIO % other)
    program = [bpy.app.binary_path, "-b", "--python-expr"] if bpy.app.binary_path else [sys.executable, "-P", "-c"]
    variables = os.environ | {"OCIO": str(tmp_path / "config.ocio")}
    done = subprocess.run([*program, STAGE], env=variables, capture_output=True, text=True, timeout=120)
    assert f"view: {chosen} 1.0" in done.stdout and "Traceback" not in done.stdout + done.stderr, done


def test_with_cycles_switched_off():
    addon_utils.disable("cycles", default_set=True)
    try:
        with moves.no_traceback():
            run = seen.new_scene("4555-glider")
            bpy.context.scene.life3d.captions = True
            for run.life3d.look in CHOICES["look"]:
                assert seen.cells(run, 5) == seen.expected(run, 5)
        assert "EEVEE" in bpy.context.scene.render.engine
    finally:
        addon_utils.enable("cycles", default_set=True)


@pytest.mark.main_flow
@pytest.mark.parametrize("dtype", ["int8", "i", "l", "q"])
def test_integers_reach_blender_in_its_own_format(dtype):
    class Items(list):
        def foreach_set(self, _field, values):
            self.append(memoryview(values).format)

    arrays.write(formats := Items(), "value", np.arange(3, dtype=dtype), np.intc)
    assert formats == ["i"]
