"""`life3d collide` and `life3d survey`."""

import json

import pytest

from life3d.cli import main
from life3d.engine import presets
from life3d.engine.analysis.objects import census


def test_collide_filters_sorts_and_saves(tmp_path, capsys):
    def run(*words):
        assert main(["collide", *words]) == 0
        return capsys.readouterr().out

    assert "turned 120\u00b0" in run("4555-glider", "blinker").splitlines()[4]
    rows = json.loads(run("figure-10:1", "figure-10:blinker", "--outcome", "debris", "--sort", "peak", "--json"))
    assert {row["outcome"] for row in rows} == {"debris"}
    assert [row["peak"] for row in rows] == sorted((row["peak"] for row in rows), reverse=True)
    assert len(json.loads(run("glider", "blinker", "--rule", "4555", "--json"))) == 272

    path = tmp_path / "hit.toml"
    run("4555-glider", "blinker", "--pick", str(rows[0]["number"]), "-o", str(path))
    saved = presets.parse(path.read_text("utf-8"), "hit")
    assert saved.world.run(saved.pattern, saved.generations).populations.max() == rows[0]["peak"]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["4555-glider", "5766-glider"], "choose with --rule"),
        (["4555-glider", "blinkr"], "Rule 4555 has: glider"),
        (["4555-glider", "figure-10:clock"], "only: Glider, Blinker"),
        (["4555-glider", "blinker", "--pick", "0"], "numbered 1 to 272"),
        (["4555-glider", "blinker", "-o", "hit.txt"], "saved as a preset"),
    ],
)
def test_collide_says_what_is_wrong(words, message, capsys):
    assert main(["collide", *words]) == 1
    assert message in capsys.readouterr().err


def test_survey_tallies_and_saves_a_soup(tmp_path, capsys):
    path = tmp_path / "soup.toml"
    assert main(["survey", "5766", "-n", "8000", "--json", "-o", str(path)]) == 0
    data = json.loads(capsys.readouterr().out)
    assert data["died"] + data["settled"] == 8000
    (glider,) = (row for row in data["species"] if row["kind"] == "glider")
    saved = presets.parse(path.read_text("utf-8"), "soup")
    assert saved.title == f"Soup {glider['first']}"
    assert glider["code"] in {species.code for species in census(saved.world.advance(saved.pattern, 99), saved.world)}

    assert main(["survey", "4526", "--definition", "-n", "3"]) == 0
    assert "not as proof: 4526 fails: soups grew past their budget" in capsys.readouterr().out
    assert main(["survey", "4555", "--definition", "--size", "9"]) == 1
    assert "takes no --size" in capsys.readouterr().err
