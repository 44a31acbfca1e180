"""Whatever users do around a run, it keeps working and their own work stays."""

import addon_utils
import bpy
import pytest
import seen
from bl_ext.user_default.life3d.addon.blender import compat
from bl_ext.user_default.life3d.addon.run import Run, storage, timing

EXTENSION = "bl_ext.user_default.life3d"


def works(run, generation=7):
    return seen.cells(run, generation) == seen.expected(run, generation)


def state(scene):
    render = scene.render
    objects = {(o.name, tuple(o.location)) for o in scene.objects if not Run.of(o)}
    return objects, scene.camera, scene.world, scene.frame_end, scene.frame_current, render.engine, render.fps


def test_neither_button_changes_the_users_scene():
    mine = bpy.context.scene
    before = state(mine)
    seen.new_scene()
    assert bpy.context.scene != mine and state(mine) == before and len(mine.objects) == 3
    bpy.context.window.scene, mine.cursor.location = mine, (3, 4, 5)
    run = seen.add()
    assert state(mine) == before and len(mine.objects) == 4 and tuple(run.location) == (3, 4, 5)


def test_simulating_keeps_the_users_materials_keys_and_modifiers():
    run = seen.add("4555-glider")
    gold, tin = bpy.data.materials.new("Gold"), bpy.data.materials.new("Tin")
    run.life3d.material = gold
    run.data.materials.append(tin)
    Run(run).set_inputs({"Swatch 2": tin, "Size": 0.5})
    run.keyframe_insert("location", frame=5)
    timing.curve(Run(run)).keyframe_points[-1].co = 50, 20
    run.modifiers.new("Mine", "TRIANGULATE")
    run.life3d.generations = 60
    bpy.ops.life3d.simulate()
    assert [Run(run).input(name) for name in ("Swatch 1", "Swatch 2", "Size")] == [gold, tin, 0.5]
    assert (
        list(run.data.materials) == [tin] and len(compat.fcurves(run.animation_data)) == 4 and len(run.modifiers) == 2
    )
    assert timing.generation_at(Run(run), 50) == 20
    bpy.ops.life3d.reset_timing()
    assert works(run, 60) and len(compat.fcurves(run.animation_data)) == 4


@pytest.mark.parametrize("linked", [False, True])
def test_a_duplicate_changes_apart_from_its_original(linked):
    first = seen.add("4555-glider")
    bpy.ops.object.duplicate(linked=linked)
    second = bpy.context.object
    colour = tuple(Run(first).input("Swatch 1").diffuse_color)
    second.name, second.life3d.rule, second.life3d.palette, second.life3d.frames = "Other", "5766", "lagoon", 3
    bpy.ops.life3d.simulate()
    storage.clear_cache()
    assert works(first) and works(second) and timing.frame_of(Run(first), 7) != timing.frame_of(Run(second), 7)
    assert tuple(Run(first).input("Swatch 1").diffuse_color) == colour
    assert tuple(Run(second).input("Swatch 1").diffuse_color) != colour


@pytest.mark.parametrize("link", [False, True])
def test_a_run_from_another_file_plays_and_changes_only_if_appended(tmp_path, link):
    name = seen.add("4555-glider").name
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "library.blend"), copy=True)
    bpy.ops.wm.read_homefile(use_factory_startup=True)
    storage.clear_cache()
    with bpy.data.libraries.load(str(tmp_path / "library.blend"), link=link) as (_, taken):
        taken.objects = [name]
    run = taken.objects[0]
    bpy.context.collection.objects.link(run)
    bpy.context.view_layer.objects.active = run
    assert works(run)
    if link:
        with pytest.raises(RuntimeError, match="linked"):
            bpy.ops.life3d.simulate()
    else:
        run.life3d.generations = 50
        bpy.ops.life3d.simulate()
        assert works(run, 50)
    assert works(seen.add("figure-10"))


@pytest.mark.parametrize("kind", ["node_groups", "materials", "Life3D Moment", "Life3D Studio", "modifier"])
def test_simulate_restores_what_was_deleted(kind):
    run = seen.new_scene("4555-glider")
    if kind == "modifier":
        run.modifiers.clear()
    else:
        bpy.data.batch_remove([bpy.data.node_groups[kind]] if " " in kind else getattr(bpy.data, kind))
    bpy.ops.life3d.simulate()
    assert works(run)
    red, _, blue = seen.picture("CYCLES").reshape(-1, 3).T
    assert (red > blue + 0.3).sum() > 50


def test_edit_mode_is_refused_and_its_damage_is_undone():
    run = seen.add("4555-glider")
    bpy.ops.object.mode_set(mode="EDIT")
    for operator in (bpy.ops.life3d.simulate, bpy.ops.life3d.add):
        with pytest.raises(RuntimeError, match="Object Mode"):
            operator()
    bpy.ops.mesh.select_all(action="SELECT")
    bpy.ops.mesh.delete()
    bpy.ops.object.mode_set(mode="OBJECT")
    bpy.ops.life3d.simulate()
    assert works(run)


def test_a_newer_format_is_refused_by_name_and_left_alone():
    run = seen.add()
    run.life3d.format, stamp = storage.FORMAT + 1, run.life3d.stamp
    with pytest.raises(RuntimeError, match=f"format {storage.FORMAT + 1}"):
        bpy.ops.life3d.simulate()
    run.life3d.shape = "sphere"
    assert (run.life3d.stamp, Run(run).input("Shape")) == (stamp, 0)


def test_a_run_plays_while_the_extension_is_off_and_carries_on_after():
    run = seen.add("4555-glider")
    frame, cells = timing.frame_of(Run(run), 5), seen.cells(run, 5)
    bpy.context.scene.frame_set(1)
    start = seen.matrices(run).mean(axis=0)
    addon_utils.disable(EXTENSION, default_set=True)
    try:
        assert not hasattr(run, "life3d")
        bpy.context.scene.frame_set(frame)
        assert (seen.matrices(run).mean(axis=0) != start).any()
    finally:
        addon_utils.enable(EXTENSION, default_set=True)
    assert seen.cells(run) == cells and bpy.ops.life3d.simulate() == {"FINISHED"}


def test_another_language():
    view = bpy.context.preferences.view
    view.language, view.use_translate_new_dataname = "ja_JP", True
    try:
        run = seen.new_scene()
        run.life3d.look, bpy.context.scene.life3d.captions = "neon", True
        assert bpy.ops.life3d.simulate() == {"FINISHED"} and works(run)
    finally:
        view.language = "en_US"


def test_fifty_simulations_leave_nothing_behind():
    run = seen.new_scene("4555-glider")
    bpy.data.orphans_purge(do_recursive=True)
    before = seen.datablocks()
    for turn in range(50):
        run.life3d.generations, run.life3d.look = 20 + turn, "studio"
        bpy.ops.life3d.simulate()
    assert seen.datablocks() == before and bpy.data.orphans_purge() == 0


def test_every_setting_and_operator_has_a_tooltip():
    classes = [cls for base in (bpy.types.Operator, bpy.types.PropertyGroup) for cls in descendants(base)]
    ours = [cls for cls in classes if cls.__module__.startswith(EXTENSION) and cls.is_registered]
    assert len(ours) > 10
    for cls in ours:
        operator = issubclass(cls, bpy.types.Operator)
        rna = getattr(bpy.ops.life3d, cls.bl_idname.partition(".")[2]).get_rna_type() if operator else cls.bl_rna
        assert not operator or "undocumented" not in rna.description
        assert [p.identifier for p in rna.properties if p.is_runtime and not p.is_hidden and not p.description] == []


def descendants(cls):
    return {found for child in cls.__subclasses__() for found in (child, *descendants(child))}
