"""Importing and exporting patterns and tables."""

import csv
from pathlib import Path

import bpy
import numpy as np
import pytest
import seen
from bl_ext.user_default.life3d.addon import storage
from bl_ext.user_default.life3d.addon.actions import runs
from bl_ext.user_default.life3d.engine import Pattern, Rule, presets
from bl_ext.user_default.life3d.engine.formats import read

GOLLY = Path("/usr/share/golly/Patterns/Life")


@pytest.fixture
def glider(tmp_path):
    path = tmp_path / "gl\u00efder.rle"
    path.write_text("#N Glider\n#O Richard Guy\n#CXRLE Pos=5000,-7001\nx = 3, y = 3, rule = B3/S23\nbo$2bo$3o!")
    return path


def imported(path, **options):
    assert bpy.ops.life3d.import_pattern(filepath=str(path), **options) == {"FINISHED"}
    return runs.active(bpy.context)


def test_a_pattern_arrives_named_centred_and_the_right_way_round(glider):
    run = imported(glider, generations=8)
    assert (run.name, run.life3d.rule, storage.scenario(run).credit) == ("Glider", "B3/S23", "Richard Guy")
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
    assert (len(seen.cells(run, 0)), storage.scenario(run).world.rule) == (32, Rule.parse("FCC 3333"))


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


@pytest.mark.skipif(not GOLLY.is_dir(), reason="Golly is not installed")
@pytest.mark.parametrize("name", ["Signal-Circuitry/Turing-Machine-3-state.rle", "Puffers/line-puffer-unstable.rle"])
def test_large_patterns_import_and_animate(name):
    run = imported(GOLLY / name, generations=20)
    assert seen.cells(run, 20) == seen.expected(run, 20) != storage.scenario(run).pattern
