"""A font for the captions, named on the command line or in a preset's file."""

from argparse import ArgumentParser
from pathlib import Path

import pytest

from life3d.cli import main
from life3d.cli.commands import render
from life3d.cli.film import with_film_options
from life3d.cli.source import scenario_of

PRESET = Path(__file__).parents[2] / "presets" / "figure-10.toml"
CUT_SHORT = b"\0\1\0\0 begins as a font does"


def font_of(*arguments):
    render.configure(parser := ArgumentParser())
    args = parser.parse_args(arguments)
    return with_film_options(scenario_of(args), args).view.font


def test_a_relative_font_is_found_from_where_it_was_named(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (folder := tmp_path / "brand").mkdir()
    (folder / "mine.toml").write_text(PRESET.read_text("utf-8").replace("[view]", '[view]\nfont = "a.ttf"'), "utf-8")
    for place in (tmp_path, folder):
        (place / "a.ttf").write_bytes(CUT_SHORT)
    assert font_of("brand/mine.toml") == str(folder / "a.ttf")
    assert font_of("brand/mine.toml", "--font", "a.ttf") == str(tmp_path / "a.ttf")
    assert font_of("brand/mine.toml", "--font", "") == ""


@pytest.mark.parametrize(
    ("name", "fault"), [("none.ttf", "does not exist"), ("text.ttf", "not a font"), ("short.ttf", "not a font")]
)
def test_a_bad_font_is_refused_and_leaves_nothing(tmp_path, monkeypatch, capsys, name, fault):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "text.ttf").write_text("<html>")
    (tmp_path / "short.ttf").write_bytes(CUT_SHORT)
    assert main(["render", "blinker", "--font", name, "-o", "x.mp4"]) == 1
    assert fault in capsys.readouterr().err
    assert sorted(path.name for path in tmp_path.iterdir()) == ["short.ttf", "text.ttf"]
