"""`life3d design`."""

import json
import shlex
import signal
import sys
import threading
import time

import pytest

from life3d.cli import main
from life3d.engine import presets

HARD = "glider 4555 --period 5 --move 1,0,0 --box 6 --symmetry C2v"


@pytest.fixture
def design(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(line, code=0):
        assert main(["design", *shlex.split(line)]) == code
        return capsys.readouterr()[bool(code)]

    return run


def test_a_glider_is_saved_on_its_course(design, tmp_path):
    assert "Glider" in design("glider B3/S23 --period 4 --move=-1,1 --box 4x4 -o g.toml")
    saved = presets.parse((tmp_path / "g.toml").read_text("utf-8"), "g")
    assert saved.world.advance(saved.pattern, 4) == saved.pattern.shift(-1, 1, 0)
    assert "--force" in design("glider B3/S23 --period 4 --move 1,1 -o g.toml", 1)


def test_a_still_life_keeps_the_shape_as_a_part(design, tmp_path):
    assert "more cells hold these 5 still" in design("still conway-glider --rule 4555 -o s.toml")
    saved = presets.parse((tmp_path / "s.toml").read_text("utf-8"), "s")
    assert saved.scenario.parts[0].pattern == presets.load("conway-glider").pattern
    assert saved.world.advance(saved.pattern) == saved.pattern


def test_none_and_out_of_time_are_told_apart(design, tmp_path):
    none = "glider 4555 --period 1 --move 1,0,0 --box 2"
    assert design(none) == "There is none in this box\n"
    assert "with that --max-cells" in design(f"{none} --max-cells 9")
    assert json.loads(design(f"{none} --json"))["verdict"] == json.loads(design(f"--json {none}"))["verdict"] == "none"
    assert "Ran out of time" in design(f"{HARD} --seconds 0.1")
    assert json.loads(design(f"{HARD} --seconds 0.1 --json"))["verdict"] == "out of time"
    assert "no other in this box" in design("oscillator B3/S23 --period 2 --box 3 --count 2")
    assert "Nothing was saved. There is none" in design(f"{none} -o g.toml", 1)
    assert not list(tmp_path.iterdir())


def test_ctrl_c_stops_the_solver(design):
    timer, started = threading.Timer(0.7, signal.raise_signal, [signal.SIGINT]), time.monotonic()
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    timer.start()
    try:
        assert design(HARD, 130).endswith("life3d: stopped\n")
    finally:
        timer.cancel()
        signal.signal(signal.SIGINT, before)
    assert time.monotonic() - started < 30


def test_only_designing_needs_the_solver(design, monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "pysat.solvers", None)
    monkeypatch.delitem(sys.modules, "life3d.cli.sat", raising=False)
    monkeypatch.delitem(sys.modules, "life3d.cli.commands.design", raising=False)
    with pytest.raises(SystemExit, match="0"):
        main(["--help"])
    assert "design" in capsys.readouterr().out
    assert "pip install" in design(HARD, 1)
