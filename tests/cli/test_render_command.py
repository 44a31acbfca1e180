"""`life3d render`, with the Blender that it finds."""

import json
import subprocess
import sys
import time

import pytest

from life3d.addon.render.order import Order, rendered
from life3d.cli import main

SMALL = ["--size", "96x54"]


def test_a_draft_mp4_and_its_scene(tmp_path, capsys):
    film, scene = tmp_path / "-é #1.mp4", tmp_path / "scene.blend"
    assert main(["render", "figure-10", "-g", "1", "-o", str(film), "--blend", str(scene), "--json", *SMALL]) == 0
    assert json.loads(capsys.readouterr().out) == {"written": [str(film), str(scene)]}
    assert b"avc1" in film.read_bytes() and sorted(tmp_path.iterdir()) == [film, scene]


@pytest.mark.parametrize(
    ("options", "fault"),
    [
        ([], "Say what to write"),
        (["-o", "x.avi"], "use .mp4"),
        (["-o", "x.mp4", "--size", "641x360"], "even"),
        (["-o", "x.mp4", "--size", "big"], "1280x720"),
        (["-o", "x.mp4", "--transparent"], "cannot be transparent"),
        (["-o", "x.mp4", "--trails", "-1"], "trails"),
        (["-o", "x.mp4", "-g", "-1"], "enerations"),
        (["-o", "x.mp4", "--stack"], "2D"),
        (["-o", "x.png", "--at", "99"], "0 to 40"),
        (["-o", "mine.mp4"], "exists"),
        (["--blend", "mine.mp4"], "exists"),
    ],
)
def test_bad_requests_are_refused_and_write_nothing(tmp_path, monkeypatch, capsys, options, fault):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine.mp4").write_text("mine")
    assert main(["render", "figure-10", *options]) == 1
    assert fault in capsys.readouterr().err
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


def test_a_wrong_blender_is_named(monkeypatch, capsys, tmp_path):
    monkeypatch.setenv("BLENDER", str(tmp_path / "nothing"))
    assert main(["render", "figure-10", "-o", str(tmp_path / "x.mp4")]) == 1
    assert "$BLENDER" in capsys.readouterr().err


@pytest.mark.parametrize("change", [[], ["--look", "print"]])
def test_a_killed_render_resumes_only_if_nothing_changed(tmp_path, change):
    arguments = ["render", "figure-10", "-g", "1", "-o", str(tmp_path / "frames"), *SMALL]
    with subprocess.Popen([sys.executable, "-m", "life3d", *arguments]) as process:
        while not (order := Order.unfinished(tmp_path / "frames")) or len(finished := rendered(order.frames)) < 2:
            assert process.poll() is None
            time.sleep(0.01)
        process.kill()
    written = finished[0].stat().st_mtime_ns
    assert main([*arguments, *change]) == 0
    frames = rendered(tmp_path / "frames")
    assert (frames[0].stat().st_mtime_ns == written) == (not change)
    assert [path.name for path in frames] == [f"frame_{n:05}.png" for n in range(1, 28)]
