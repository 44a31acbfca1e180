"""What each format saved in Blender 4.3, every later release must open, play and simulate again.

Never save the files in tests/fixtures anew: a new format gets new ones beside them.
"""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import bpy
import moves
import pytest
import seen
from bl_ext.user_default.life3d.addon.blender.user_folder import user_folder
from bl_ext.user_default.life3d.addon.run import Run, composition, storage, timing
from bl_ext.user_default.life3d.addon.run.composition import PartsState
from bl_ext.user_default.life3d.addon.run.parts import parts_of
from bl_ext.user_default.life3d.engine import Pattern
from mathutils import Vector

FIXTURES = Path(__file__).parents[2] / "fixtures"
PRESET = FIXTURES / "my-composed.toml"
# By scene, which is also its run's name: {generation: cells}.
POPULATIONS = {"Collision": {0: 17, 14: 19, 40: 10}, "Composed": {0: 30, 14: 38, 17: 7}}
WITHOUT = """
import bpy, json, os
assert not hasattr(bpy.types.Object, "life3d")
bpy.ops.wm.open_mainfile(filepath={blend!r}, use_scripts=False)
shown = []
for name, frame in {moments!r}:
    bpy.context.window.scene = bpy.data.scenes[name]
    bpy.context.scene.frame_set(frame)
    instances = bpy.context.evaluated_depsgraph_get().object_instances
    places = [i.matrix_world.translation.copy() for i in instances if i.is_instance and i.parent.name == name]
    shown.append([[*place] for place in places])
with open({answer!r}, "w") as file:
    json.dump(shown, file)
os._exit(0)
"""


@pytest.fixture(params=range(1, storage.FORMAT + 1))
def opened(request):
    """From format 2, the composed run has had a turn and a scale applied."""
    bpy.ops.wm.open_mainfile(filepath=(blend := str(FIXTURES / f"format-{request.param}.blend")))
    storage.clear_cache()
    return blend


def visit(name):
    bpy.context.window.scene = bpy.data.scenes[name]
    bpy.context.view_layer.update()
    return seen.active()


def assert_plays(run, name):
    for generation, population in POPULATIONS[name].items():
        assert seen.cells(run, generation) == seen.expected(run, generation)
        assert len(seen.cells(run)) == population


def caption_faces():
    return len(bpy.data.objects["Captions"].evaluated_get(bpy.context.evaluated_depsgraph_get()).data.polygons)


def test_the_collision_plays_with_its_captions_and_simulates_again(opened):
    run = visit("Collision")
    assert_plays(run, "Collision")
    end, before = bpy.context.scene.frame_end, seen.datablocks()["objects"]
    assert caption_faces() > 100
    run.life3d.generations = 50
    assert bpy.ops.life3d.simulate() == {"FINISHED"}
    assert_plays(run, "Collision")
    assert seen.cells(run, 50) == seen.expected(run, 50) and caption_faces() > 100
    assert bpy.context.scene.frame_end > end and seen.datablocks()["objects"] == before
    seen.assert_action_in_view(run, bpy.context.scene.frame_end)
    seen.assert_well_exposed(run, timing.frame_of(Run(run), 14))


def test_the_composed_run_plays_and_its_parts_still_move_it(opened):
    run = visit("Composed")
    assert_plays(run, "Composed")
    assert composition.state(Run(run)) is PartsState.CURRENT and bpy.ops.life3d.simulate_parts() == {"FINISHED"}
    assert_plays(run, "Composed")
    first, second, third = (part.pattern for part in Run(run).scenario.parts)
    parts_of(Run(run))[2].matrix_world.translation += Run(run).to_world.col[2].xyz * 9
    assert bpy.ops.life3d.simulate_parts() == {"FINISHED"}
    assert seen.cells(run, 0) == first | second | third.shift(0, 0, 9)


def test_the_file_plays_without_the_extension_and_with_scripts_disabled(opened, tmp_path):
    moments, wanted, to_sites, answer = [], [], [], tmp_path / "shown.json"
    for name, generations in POPULATIONS.items():
        run = visit(name)
        moments += [(name, timing.frame_of(Run(run), generation)) for generation in generations]
        wanted += [seen.expected(run, g).shift([-at for at in Run(run).origin]) for g in generations]
        to_sites += [Run(run).to_world.inverted()] * len(generations)
    plain = [bpy.app.binary_path, "--background", "--factory-startup", "--disable-autoexec", "--python-expr"]
    code = WITHOUT.format(blend=opened, moments=moments, answer=str(answer))
    subprocess.run(
        [*(plain if bpy.app.binary_path else [sys.executable, "-P", "-c"]), code],
        check=True,
        env=os.environ | {"BLENDER_USER_RESOURCES": str(tmp_path)},
    )
    shown = zip(json.loads(answer.read_text()), to_sites, strict=True)
    assert [Pattern([[*map(round, matrix @ Vector(at))] for at in places]) for places, matrix in shown] == wanted


@moves.own_presets_removed()
def test_the_preset_plays_and_simulates_again_and_a_newer_one_is_left_alone():
    folder = user_folder("presets")
    folder.mkdir(parents=True, exist_ok=True)
    shutil.copy(PRESET, folder)
    (folder / "my-newer.toml").write_text(newer := PRESET.read_text().replace("format = 1\n", "format = 99\n"))
    run = seen.new_scene("my-composed")
    assert (run.life3d.palette, run.life3d.colour, len(Run(run).scenario.parts)) == ("lagoon", "part", 3)
    assert_plays(run, "Composed")
    assert bpy.ops.life3d.simulate() == {"FINISHED"}
    assert_plays(run, "Composed")
    assert "format 99" in moves.call(bpy.ops.life3d.add, preset="my-newer")
    assert bpy.ops.life3d.save_preset(title="Newer") == {"FINISHED"}
    assert (folder / "my-newer.toml").read_text() == newer
