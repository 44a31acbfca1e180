"""What is past a stated limit is refused quickly, in little memory, and nothing changes."""

import gc
import gzip
import mmap
import sys
import time
import tracemalloc
from pathlib import Path

import bpy
import moves
import numpy as np
import pytest
import seen
from bl_ext.user_default.life3d.addon.blender.objects import select_only
from bl_ext.user_default.life3d.addon.features.presets import catalogue
from bl_ext.user_default.life3d.addon.scene.runs import add_run
from bl_ext.user_default.life3d.engine import Pattern, Rule, World
from bl_ext.user_default.life3d.engine.film.bake import bake_job
from bl_ext.user_default.life3d.engine.jobs import finish
from bl_ext.user_default.life3d.engine.scenario import Part, Scenario

MEGABYTES, SECONDS = 600, 5  # of processor time, which a busy machine does not stretch
life3d = bpy.ops.life3d
BLOCK = Pattern([(0, 0, 0), (0, 1, 0), (1, 0, 0), (1, 1, 0)])


def refused(operator, fault, **options):
    before, started = (moves.snapshot(), seen.datablocks()), time.process_time()
    tracemalloc.start()  # numpy reports to it too
    try:
        message = moves.call(operator, **options)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert fault in (message or "")
    assert peak < MEGABYTES * 2**20 and time.process_time() - started < SECONDS
    assert (moves.snapshot(), seen.datablocks()) == before


def solid(*sides):
    return Pattern.from_grid(np.ones(sides, bool))


@pytest.mark.parametrize(
    ("name", "text", "fault"),
    [
        ("cells.rle", "x = 1, y = 1, rule = B3/S23\n999999999o!", "20,000,000"),
        ("wide.rle", "x = 1, y = 1, rule = B3/S23\no99999999bo!", "8,388,608"),
        ("far.txt", f"{10**19} 0 0", "10^18"),
        ("states.rle", "x = 1, y = 1, rule = 23/3/999\no!", "256"),
        ("torus.rle", "x = 1, y = 1, rule = B3/S23:T9999999,9999999\no!", "1,000,000"),
        ("long.toml", 'format = 1\nrule = "4555"\ngenerations = 100001\n[[parts]]\ncells = [[0, 0, 0]]', "100,000"),
        ("newer.toml", "format = 2", "format 2"),
    ],
)
def test_files(tmp_path, name, text, fault):
    (tmp_path / name).write_text(text)
    refused(life3d.import_pattern, fault, filepath=str(tmp_path / name), staged=True)


def test_files_of_too_many_bytes(tmp_path):
    with (tmp_path / "large.rle").open("wb") as file:
        file.truncate(2**28 + 1)
    (tmp_path / "zipped.rle.gz").write_bytes(gzip.compress(bytes(2**20)) * 2000)
    for path in tmp_path.iterdir():
        refused(life3d.import_pattern, "MB", filepath=str(path))


def test_soups(monkeypatch):
    monkeypatch.setattr("bl_ext.user_default.life3d.engine.film.budget.machine_memory", lambda: 4 * 10**9)
    soup = bpy.context.window_manager.life3d_soup
    soup.rule, soup.size = "4555", (4000, 4000, 4000)
    refused(life3d.soup, "134,217,728")
    soup.size, soup.automatic, soup.density = (320, 320, 320), False, 90
    refused(life3d.soup, "20,000,000. Make it smaller")
    for name in ("size", "automatic", "density"):  # they outlast the file
        soup.property_unset(name)


def test_spaces_and_drawn_cells():
    run = seen.add("4555-glider")
    refused(life3d.edit_cells, "8,388,608", cells=f"[({10**8}, 0, 0)]")
    run.life3d.space = "torus 1000001"
    refused(life3d.simulate, "1,000,000")
    run.life3d.space, bpy.data.objects["Cube"].scale = "unbounded", (5000,) * 3
    refused(life3d.bound_by_object, "512", shape="Cube")


def test_a_seed_of_more_cells_than_the_budget():
    select_only(bpy.data.objects["Cube"], bpy.context.view_layer)
    refused(life3d.seed_from_object, "5,000,000", resolution=256)


def test_parts():
    many = tuple(Part("Block", BLOCK.shift(5 * n, 0, 0)) for n in range(501))
    add_run(bpy.context, finish(bake_job(Scenario(parts=many, world=World(Rule.parse("B3/S23")), generations=0))))
    refused(life3d.edit_parts, "500")


def test_barriers_and_the_span_of_a_solid(tmp_path):
    seen.add_scenario(BLOCK | BLOCK.shift(60_000, 0, 0), World(Rule.parse("B3/S23")), 2)
    refused(life3d.lift, "2,000", barriers="finite")
    refused(life3d.make_solid, "50,000")
    refused(life3d.export_stl, "50,000", filepath=str(tmp_path / "out"))


def test_frames_of_an_animation(tmp_path):
    seen.add("blinker", generations=20).life3d.frames = 1000
    refused(life3d.export_gltf, "10,000", filepath=str(tmp_path / "out"))
    assert not list(tmp_path.iterdir())


def test_a_million_cells(tmp_path):
    run = seen.add_scenario(solid(101, 100, 100), World(Rule.parse("4555")), 0, colour="age", shape="sphere")
    refused(life3d.make_solid, "1,000,000")
    refused(life3d.make_mesh, "10,000,000")
    refused(life3d.export_gltf, "10,000", filepath=str(tmp_path / "out"))
    refused(life3d.save_preset, "200,000")
    refused(life3d.collide, "5,000", rule="4555", glider="Glider", target=run.name)
    assert not list(tmp_path.iterdir()) and not catalogue.read_own_presets().found


@pytest.mark.skipif(sys.platform != "linux", reason="Reads /proc")
def test_fifty_simulations_take_no_more_memory_than_the_first_few():
    def resident():
        gc.collect()
        return int(Path("/proc/self/statm").read_text().split()[1]) * mmap.PAGESIZE / 2**20

    run, sizes = seen.add_scenario(solid(30, 30, 30), World(Rule.parse("4555")), 1, shape="points"), []
    for count in (5, 45, 5):
        for _ in range(count):
            life3d.simulate()
            bpy.context.view_layer.update()
        sizes.append(resident())
    table = len(run.data.vertices) * 56 / 2**20  # a leak of it would come to fifty of these
    assert min(sizes[1:]) - sizes[0] < 20 * table
