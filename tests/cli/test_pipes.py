"""Standard input and output, pictures, and the options that every command shares."""

import gzip
import io
import subprocess
import sys
import tomllib

import pytest
from build import ROOT

from life3d import __version__
from life3d.cli import main
from life3d.engine import parse, presets, read

GLIDER = b"bo$2bo$3o!"


@pytest.fixture
def life3d(capsysbinary, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)

    def run(line, given=b"", status=0):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(given)))
        assert main(line.split()) == status
        out, err = capsysbinary.readouterr()
        return err if status else out

    return run


def test_a_pipe_keeps_the_cells_the_rule_and_the_space(life3d):
    halfway = life3d("run 445 -g 5 -o -")
    preset, document = presets.load("445"), parse(life3d("run - -g 7 -o -", halfway))
    assert (document.pattern, document.rule) == (preset.world.advance(preset.pattern, 12), preset.rule)
    assert document.space == preset.space


def test_standard_input_is_any_source(life3d):
    assert b"xq4_153" in life3d("identify -", gzip.compress(GLIDER))
    assert life3d("census - -o -", GLIDER).splitlines()[1].endswith(b",xq4_153")
    assert life3d("collide - - --rule B3/S23 --limit 9", GLIDER).count(b"distinct collisions") == 1
    assert len(parse(life3d("lift - --barriers none -o -", GLIDER)).pattern) == 10
    text = (presets.FOLDER / "b-heptomino.toml").read_text("utf-8")
    assert life3d("census -", text.encode("utf-16")) == life3d("census b-heptomino")
    assert b"standard input: There is no pattern" in life3d("run -", status=1)


@pytest.mark.parametrize(
    ("line", "caption"),
    [
        ("run blinker -g 3", "Blinker, generation 3"),
        ("lift blinker --barriers none", "6 cells in"),
        ("collide conway-glider blinker --limit 9", "Glider and Blinker"),
        ("survey 4555 --pick 3", "cells in"),
    ],
)
def test_commands_draw_pictures(life3d, tmp_path, line, caption):
    life3d(f"{line} -o a.svg")
    assert caption in (tmp_path / "a.svg").read_text("utf-8")
    assert b"is a picture" in life3d("run a.svg", status=1)


def test_a_list_carries_on_a_run(life3d):
    life3d("run 445 -g 5 -o a.xyz")
    assert read("a.xyz").pattern == parse(life3d("run 445 -g 5 -o -")).pattern


def test_options_that_would_do_nothing_or_clash_are_refused(life3d, tmp_path):
    assert b"needs -o" in life3d("run blinker --force", status=1)
    assert b"Choose one" in life3d("run blinker -o - --json", status=1)
    with pytest.raises(SystemExit):
        life3d("render blinker -o -")
    assert not list(tmp_path.iterdir())


def test_the_version_is_the_manifests_and_needs_no_numpy():
    command = [sys.executable, "-X", "importtime", "-m", "life3d", "--version"]
    done = subprocess.run(command, capture_output=True, text=True)
    version = tomllib.loads((ROOT / "blender_manifest.toml").read_text("utf-8"))["version"]
    assert done.stdout == f"life3d {version}\n" and "numpy" not in done.stderr and __version__ == version
