"""`life3d edit`, with the Blender that it finds."""

import subprocess
import wave

import pytest

from life3d.addon.render.job import rendered
from life3d.cli import blender, main

SHORT = ["--size", "96x54", "--duration", "4"]


def test_a_saved_scene_and_a_preset_become_a_film_and_a_file_that_plain_blender_renders(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with wave.open("music.wav", "wb") as file:
        file.setparams((1, 2, 8000, 0, "NONE", ""))
        file.writeframes(bytes(range(250)) * 64)
    assert main(["render", "4555-glider", "-g", "2", "--look", "print", "--blend", "first.blend", *SHORT]) == 0
    shot = (tmp_path / "first.blend").read_bytes()
    words = ["--title", "", "--title", "Blinker", "--hold", "0.1", "--fade", "0.04", "--sound", "music.wav"]
    assert main(["edit", "first.blend", "blinker", *words, "-o", "film.mp4", "--blend", "film.blend", *SHORT]) == 0
    assert all(codec in (tmp_path / "film.mp4").read_bytes() for codec in (b"avc1", b"mp4a"))
    assert (tmp_path / "first.blend").read_bytes() == shot and len(list(tmp_path.iterdir())) == 4
    if program := blender.find():
        (tmp_path / "first.blend").unlink()
        command = [program, "-b", "--factory-startup", "film.blend", "-o", "//plain/frame_#####", "-f", "2,5,9"]
        subprocess.run(command, check=True, capture_output=True)
        first, card, second = (path.stat().st_size for path in rendered(tmp_path / "plain"))
        assert 800 < card < min(first, second) / 2  # a blank frame packs smaller, and one with cells far less well


@pytest.mark.parametrize(
    ("options", "fault"),
    [
        ([], "Say what to write"),
        (["gone.blend", "-o", "x.mp4"], "gone.blend does not exist"),
        (["mine.blend", "--blend", "mine.blend", "--force"], "one of the shots"),
        (["mine.blend", "-o", "x.mp4"], "mine.blend"),
        (["-o", "x.mp4", "--title", "A", "--title", "B"], "more titles"),
        (["-o", "x.mp4", "--fade", "nan"], "--fade"),
        (["-o", "x.mp4", "--sound", "gone.wav"], "gone.wav does not exist"),
        (["-o", "x.png"], "still"),
    ],
)
def test_bad_requests_are_refused_and_write_nothing(tmp_path, monkeypatch, capsys, options, fault):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine.blend").write_text("mine")
    assert main(["edit", "blinker", *options]) == 1
    assert fault in capsys.readouterr().err
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]
