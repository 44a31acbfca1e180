"""Importing and exporting patterns and tables."""

import csv

import bpy
import numpy as np
import pytest
import seen
from bl_ext.user_default.life3d.addon.run import Run
from bl_ext.user_default.life3d.engine import SQUARE, Pattern, Rule, World, presets, soup
from bl_ext.user_default.life3d.engine.formats import read, write


@pytest.fixture
def glider(tmp_path):
    path = tmp_path / "gl\u00efder.rle"
    path.write_text("#N Glider\n#O Richard Guy\n#CXRLE Pos=5000,-7001\nx = 3, y = 3, rule = B3/S23\nbo$2bo$3o!")
    return path


def imported(path, **options):
    assert bpy.ops.life3d.import_pattern(filepath=str(path), **options) == {"FINISHED"}
    return seen.active()


def test_a_pattern_arrives_named_centred_and_the_right_way_round(glider):
    run = imported(glider, generations=8)
    assert (run.name, run.life3d.rule, Run(run).scenario.credit) == ("Glider", "Conway's Life", "Richard Guy")
    places = Pattern(np.round(seen.instances(run)[0]))
    assert np.abs(np.sum(places.bounds, axis=0)).max() <= 2
    assert places.shift(np.negative(places.bounds[0])) == Pattern(
        [(1, 2, 0), (2, 1, 0), (0, 0, 0), (1, 0, 0), (2, 0, 0)]
    )
    assert seen.cells(run, 8) == read(glider).pattern.shift(2, -2, 0)


def test_a_flat_pattern_may_be_stacked_or_go_between_barriers(glider):
    tower = imported(glider, generations=8, flat="stack", staged=True)
    assert bpy.context.scene.camera
    assert len(seen.cells(tower, 8)) == 9 * 5
    later = read(glider).pattern.shift(2, -2, 0)
    for way in ("finite", "endless"):
        run = imported(glider, generations=8, flat=way)
        Run(run).set_inputs({"Sheets": False})
        cells = seen.cells(run, 8)
        assert run.life3d.rule == "5766"
        assert cells.where(cells.cells[:, 2] >> 1 == 0) == later | later.shift(0, 0, 1)
        assert (len(cells) > 10) == (way == "finite")


def test_a_presets_file_keeps_its_length_and_look():
    run = imported(presets.FOLDER / "445.toml")
    assert (run.life3d.generations, run.life3d.look) == (120, "neon")


def test_a_bad_file_changes_nothing(glider):
    glider.write_text("x = 3, y = 3\nbo$\n2b?o!")
    before = [len(blocks) for blocks in (bpy.data.objects, bpy.data.meshes, bpy.data.scenes, bpy.data.materials)]
    with pytest.raises(RuntimeError, match=r"der\.rle, line 3"):
        imported(glider, staged=True)
    assert [
        len(blocks) for blocks in (bpy.data.objects, bpy.data.meshes, bpy.data.scenes, bpy.data.materials)
    ] == before


@pytest.mark.parametrize("suffix", [".rle3", ".vox"])
def test_the_generation_on_screen_is_exported_and_carries_on(tmp_path, suffix):
    run = seen.add("445", generations=24)
    last = seen.cells(run, 24)
    seen.cells(run, 20)
    bpy.ops.life3d.export_pattern(filepath=str(tmp_path / f"a{suffix}"))
    assert seen.cells(imported(tmp_path / f"a{suffix}", generations=4), 4) == last


def test_a_model_takes_the_rule_that_is_typed(tmp_path):
    np.save(tmp_path / "cube.npy", np.ones((4, 4, 4), bool))
    run = imported(tmp_path / "cube.npy", rule="FCC 3333", generations=2)
    assert (len(seen.cells(run, 0)), Run(run).scenario.world.rule) == (32, Rule.parse("FCC 3333"))


def test_tables(tmp_path):
    seen.add("4555-glider", generations=3)
    for table in ("populations", "census"):
        bpy.ops.life3d.export_table(filepath=str(tmp_path / f"{table}.csv"), table=table)
    assert (tmp_path / "populations.csv").read_text().split() == [
        "generation,population",
        "0,10",
        "1,10",
        "2,10",
        "3,10",
    ]
    (row,) = csv.DictReader((tmp_path / "census.csv").read_text().splitlines())
    assert (row["count"], row["kind"], row["period"]) == ("1", "glider", "4")


@pytest.mark.parametrize("kind", ["dense", "wide"])
def test_large_patterns_import_and_animate(tmp_path, kind):
    gun = presets.load("gosper-gun")
    pattern = soup((300, 300, 1), 0.35, 1, SQUARE)
    if kind == "wide":
        pattern = Pattern.union(gun.pattern.shift(400 * x, 250 * y, 0) for x in range(25) for y in range(25))
    write(tmp_path / "large.rle", pattern, gun.rule)
    run = imported(tmp_path / "large.rle", generations=20)
    assert len(pattern) > 20_000
    assert seen.cells(run, 20) == World(gun.rule).advance(pattern, 20) != pattern


def test_generations_that_are_asked_for_replace_a_presets_own():
    assert imported(presets.FOLDER / "445.toml", generations=100).life3d.generations == 100
    assert imported(presets.FOLDER / "445.toml").life3d.generations == 120


def test_the_seed_settles_a_typed_rule(glider):
    assert imported(presets.FOLDER / "4555-glider.toml", rule="B6/S567", generations=1).life3d.rule == "5766"
    assert imported(glider, rule="Coral", generations=1).life3d.rule == "2D Coral"
    with pytest.raises(RuntimeError, match="2D B45/S5 or, in 3D"):
        imported(glider, rule="B45/S5")


@pytest.mark.parametrize(("operator", "name"), [("export_pattern", "a.rle3"), ("export_table", "a.csv")])
def test_a_script_replaces_no_file_unasked(tmp_path, operator, name):
    seen.add("4555-glider", generations=3)
    export, path = getattr(bpy.ops.life3d, operator), tmp_path / name
    path.write_text("mine")
    with pytest.raises(RuntimeError, match="exists"):
        export(filepath=str(path))
    assert path.read_text() == "mine"
    export(filepath=str(path), overwrite=True)
    written = path.read_text()
    assert written.startswith(("3D version", "generation,population"))
    with pytest.raises(RuntimeError, match="exists"):
        export(filepath=str(path))


def test_a_script_may_name_the_format(tmp_path):
    seen.add("4555-glider", generations=3)
    bpy.ops.life3d.export_pattern(filepath=str(tmp_path / "a"), format=".vox")
    assert (tmp_path / "a.vox").read_bytes().startswith(b"VOX ")
    with pytest.raises(RuntimeError, match=r"format is \.vox"):
        bpy.ops.life3d.export_pattern(filepath=str(tmp_path / "b.rle3"), format=".vox")
    bpy.ops.life3d.export_pattern(filepath=str(tmp_path / "b.npy"))
    assert len(read(tmp_path / "b.npy").pattern) == 10
