"""`life3d render`, with the Blender that it finds."""

import json
import os
import signal
import subprocess
import sys
import time

import pytest

from life3d.addon.render import locks
from life3d.addon.render.job import RenderJob, rendered
from life3d.cli import blender, main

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
        (["-o", "x.mp4", "--blend", "mine.mp4"], "exists"),
        (["-o", "x.mp4", "--blend", "x.mp4"], "same file"),
        (["-o", "x.mp4", "--resume"], "no unfinished render"),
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


@pytest.mark.parametrize("option", ["-o", "--blend"])
def test_an_empty_name_is_refused(tmp_path, monkeypatch, capsys, option):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(SystemExit):
        main(["render", "figure-10", option, ""])
    assert "the name is empty" in capsys.readouterr().err and not list(tmp_path.iterdir())


@pytest.mark.parametrize("again", [[], ["--look", "print", "--resume"], ["--look", "print", "--force"]])
def test_a_killed_render_is_resumed_or_kept_and_dropped_only_by_force(tmp_path, capsys, again):
    output, scene = tmp_path / "frames", tmp_path / "scene.blend"
    arguments = ["render", "figure-10", "-g", "1", "-o", str(output), *SMALL]
    with subprocess.Popen([sys.executable, "-m", "life3d", *arguments, "--blend", str(scene)]) as process:
        while not (render_job := RenderJob.unfinished(output)) or not (finished := rendered(render_job.take_folder)):
            assert process.poll() is None
            time.sleep(0.01)
        process.send_signal(signal.SIGSTOP)
        try:
            assert main([*arguments, "--force"]) == 1 and "Another render is writing" in capsys.readouterr().err
        finally:
            process.kill()
    written = finished[0].stat().st_mtime_ns
    assert main([*arguments, "--look", "print"]) == 1 and "unfinished render" in capsys.readouterr().err
    assert main([*arguments, "--blend", str(scene), *again]) == 0
    assert "Rendering with Workbench on " in capsys.readouterr().err
    frames = rendered(output)
    assert (frames[0].stat().st_mtime_ns == written) == ("--force" not in again)
    assert [path.name for path in frames] == [f"frame_{n:05}.png" for n in range(1, 28)]
    assert sorted(tmp_path.iterdir()) == [output, scene]


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL])
def test_a_launchers_blender_ends_with_the_command_even_within_a_frame(tmp_path, ending):
    """The launcher hides Blender's output, as the Microsoft Store's does, and notes when it has ended."""
    launcher, alive = tmp_path / "launcher", tmp_path / "alive"
    if not (application := blender.find_application()):
        pytest.skip("The bpy module has no launcher")
    launcher.write_text(f'#!/bin/sh\nflock "{alive}" "{application}" "$@" >/dev/null 2>&1\n')
    launcher.chmod(0o755)
    options = ["-g", "1", "--quality", "final", "--size", "2000x2000", "-o", str(tmp_path / "still.png")]
    command = [sys.executable, "-m", "life3d", "render", "4555-glider", *options]
    environment = os.environ | {"BLENDER": str(launcher)}
    with subprocess.Popen(command, env=environment, stderr=subprocess.PIPE, text=True) as process:
        assert any(line.startswith("Rendering with Cycles on ") for line in process.stderr)
        time.sleep(0.5)
        assert not locks.is_released(alive)
        process.send_signal(ending)
    assert subprocess.run(["flock", "--timeout", "30", alive, "true"]).returncode == 0
    assert not rendered(RenderJob.resumed(tmp_path / "still.png").take_folder)
