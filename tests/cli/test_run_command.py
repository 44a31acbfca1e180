"""`life3d run`, and the SOURCE that it shares with other commands."""

import json
import os
import subprocess
import sys
from functools import partialmethod
from pathlib import Path

import numpy as np
import pytest

from life3d.cli import main
from life3d.engine import World, presets
from life3d.engine.formats import read

GLIDER = "#N Glider\n#CXRLE Pos=-50,-50\nx = 3, y = 3\nbo$2bo$3o!"


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    """The result as data, or the error as text."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "glider.rle").write_text(GLIDER)

    def call(*words):
        failed = main(["run", *map(str, words), "--json"])
        printed = capsys.readouterr()
        return printed.err if failed else json.loads(printed.out) | {"notes": printed.err}

    return call


@pytest.mark.parametrize("name", ["out.rle3", "out.vox", "OUT.RLE3.GZ"])
def test_a_saved_run_carries_on(run, name):
    run("445", "-g", 20, "-o", name)
    assert run(name, "-g", 30) | {"generations": 50} == run("445", "-g", 50)
    assert read(name).credit == presets.load("445").credit


def test_no_file_is_replaced_unasked(run, tmp_path):
    assert "--force" in run("glider.rle", "-o", "glider.rle")
    assert "one plane" in run("4555-glider", "-o", "glider.rle", "--force")
    assert (tmp_path / "glider.rle").read_text() == GLIDER
    before = read("glider.rle").pattern
    run("glider.rle", "-g", 8, "-o", "glider.rle", "--force")
    assert read("glider.rle").pattern == before.shift(2, -2, 0)


def test_populations_are_whole_past_the_cell_budget(run, tmp_path, monkeypatch):
    preset = presets.load("445")
    expected = [f"{g},{n}" for g, n in enumerate(preset.world.run(preset.pattern, 60).populations)]
    monkeypatch.setattr(World, "running", partialmethod(World.running, budget=4000))
    run("445", "-g", 60, "-o", "out.csv")
    assert (tmp_path / "out.csv").read_text().split() == ["generation,population", *expected]


def test_a_pattern_moves_into_another_space(run):
    assert run("glider.rle", "--space", "torus 9x9", "-g", 36)["bounds"] == [[3, 3, 0], [5, 5, 0]]
    assert "too large for the box" in run("glider.rle", "--space", "box 2x9")
    assert run("fcc-little-glider", "--space", "torus 4x4x6", "-g", 0)["population"] == 7


def test_conways_life_goes_between_barriers(run):
    result = run("glider.rle", "--space", "slab 4")
    assert (result["rule"], result["population"]) == ("5766", 10)


def test_a_model_takes_the_rule_it_is_given(run):
    np.save("cube.npy", np.ones((4, 4, 4), bool))
    assert "names no rule, so it runs under 4555" in run("cube.npy")["notes"]
    assert run("cube.npy", "--rule", "FCC 3333", "-g", 0)["population"] == 32
    np.save("states.npy", np.full((4, 4, 4), 3))
    assert "multi-state rule" in run("states.npy")
    assert run("states.npy", "--rule", "445", "-g", 1)["population"] == 64


def test_a_preset_may_be_a_file(run, tmp_path):
    (tmp_path / "mine.toml").write_text((presets.FOLDER / "445.toml").read_text(), "utf-8-sig")
    assert run("mine.toml") == run("445")


def test_what_is_missing_is_named(run):
    assert "Did you mean 4555-glider" in run("4555-glidr")
    assert "lost.rle: No such file" in run("lost.rle")
    assert "one of .rle3" in run("445", "-o", "out.png")
    assert "no folder" in run("445", "-o", "lost/out.rle3")


def test_a_rule_is_read_with_the_seed_in_hand(run):
    assert run("4555-glider", "--rule", "B6/S567", "-g", 0)["rule"] == "5766"
    assert run("glider.rle", "--rule", "Coral", "-g", 0)["rule"] == "B3/S45678"
    assert "2D B45/S5 or, in 3D" in run("glider.rle", "--rule", "B45/S5")
    assert "three dimensions" in run("glider.rle", "--rule", "4555")["notes"]
    assert run("glider.rle", "--rule", "5766", "--space", "slab 4")["notes"] == ""


def test_a_title_that_the_terminal_cannot_show():
    path = Path(__file__).parents[1] / "fixtures" / "inputs" / "title-ja.rle"
    environment = os.environ | {"PYTHONIOENCODING": "cp1252"}
    done = subprocess.run([sys.executable, "-m", "life3d", "run", path], env=environment, capture_output=True)
    assert (done.returncode, done.stderr) == (0, b"")
    assert done.stdout.startswith(b"??, rule Conway's Life, unbounded: 3 cells")


def test_running_out_of_memory_is_a_plain_error(run, monkeypatch):
    monkeypatch.setattr(World, "advancing", lambda *_: np.empty(2**60, np.uint8))
    assert run("glider.rle") == "life3d: There is not enough memory for this. Try fewer cells or generations\n"


@pytest.mark.parametrize("space", ["torus 64", "box 20x20x20"])
def test_a_flat_pattern_stays_in_its_plane_in_a_deep_space(run, space):
    assert run("glider.rle", "--space", space, "-g", 4)["population"] == 5


@pytest.mark.parametrize("word", ["--help", "presets"])
def test_listing_commands_and_presets_does_not_load_numpy(word):
    done = subprocess.run([sys.executable, "-X", "importtime", "-m", "life3d", word], capture_output=True, text=True)
    assert "glider" in done.stdout and "life3d.cli" in done.stderr and "numpy" not in done.stderr
