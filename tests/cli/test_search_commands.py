"""`life3d collide` and `life3d survey`."""

import json
import os
from concurrent.futures import ProcessPoolExecutor

import pytest

from life3d.cli import main
from life3d.engine import Rule, presets
from life3d.engine.analysis.objects import census
from life3d.engine.lab import hunt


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
        (["4555-glider", "blinker", "-o", "hit.doc"], "saved as a preset"),
        (["4555-glider", "blinker", "--look", "neon"], "no use for --look"),
        (["4555-glider", "blinker", "--look", "neon", "-o", "hit.rle3"], "no use for --look"),
        (["4555-glider", "blinker", "--quality", "final", "-o", "hit.toml"], "no use for --quality"),
        (["4555-glider", "blinker", "--jobs", "0"], "--jobs is from 1 to 61"),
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


def test_a_saved_collision_keeps_its_look(tmp_path):
    path = tmp_path / "hit.toml"
    options = ["--rule", "B5/S45", "--look", "neon", "--trails", "3", "--bonds"]
    assert main(["collide", "4555-glider", "blinker", *options, "-o", str(path)]) == 0
    saved = presets.parse(path.read_text("utf-8"), "hit")
    assert str(saved.rule) == "4555"
    assert saved.view.stated().items() >= {"look": "neon", "trails": 3, "bonds": True}.items()


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--definition", "--top", "3"], "takes no --top"),
        (["--pick", "3", "-o", "soup.toml", "--soups", "9"], "takes no --soups"),
        (["--pick", "3", "-o", "soup.toml", "--jobs", "2"], "takes no --jobs"),
        (["--top", "-1"], "0 or more"),
    ],
)
def test_survey_ignores_no_option(words, message, capsys):
    assert main(["survey", "4555", *words]) == 1
    assert message in capsys.readouterr().err


def test_top_holds_for_json_too(capsys):
    assert main(["survey", "5766", "-n", "300", "--top", "1", "--json"]) == 0
    assert len(json.loads(capsys.readouterr().out)["species"]) == 1


@pytest.mark.parametrize(
    "words",
    [
        ["collide", "4555-glider", "blinker"],
        ["survey", "5766", "-n", "17000", "--size", "4"],
        ["survey", "4526", "--definition", "-n", "3"],
    ],
    ids=" ".join,
)
def test_jobs_do_the_work_and_change_nothing(words, capsys, monkeypatch):
    pools, submit = set(), ProcessPoolExecutor.submit

    def watched(pool, *arguments):
        pools.add(pool._max_workers)
        return submit(pool, *arguments)

    monkeypatch.setattr(ProcessPoolExecutor, "submit", watched)
    assert main([*words, "--json"]) == 0
    alone = json.loads(capsys.readouterr().out)
    assert not pools
    assert main([*words, "--json", "--jobs", "2"]) == 0
    assert json.loads(capsys.readouterr().out) == alone
    assert pools == {2}


def test_a_worker_that_dies_is_a_plain_error(capsys, monkeypatch):
    submit = ProcessPoolExecutor.submit
    monkeypatch.setattr(ProcessPoolExecutor, "submit", lambda pool, *_: submit(pool, os._exit, 1))
    assert main(["survey", "4555", "--jobs", "2"]) == 1
    assert "A worker process was ended" in capsys.readouterr().err


def test_hunts_resume_merge_and_save(tmp_path, capsys, monkeypatch):
    def run(*words, status=0):
        assert main([*map(str, words), "--json"]) == status
        out, error = capsys.readouterr()
        return error if status else json.loads(out)

    monkeypatch.setattr(
        hunt, "random_rule", lambda lattice, seed, number: Rule.parse(("B5-9/S4-9", "B5,8,10/S8")[number])
    )
    here, there, both, gun = (tmp_path / name for name in ("here", "there", "both", "gun.toml"))
    assert run("hunt", "-n", 1, "--seed", 1, "--tally", here) == {"tried": 1, "rules": []}
    found = run("hunt", "--until-gun", "--seed", 1, "--tally", there, "-n", 2, "-o", gun)
    assert presets.parse(gun.read_text("utf-8"), "gun").story.startswith("A period-7 gun")
    assert run("tally", here, there, here, "--into", both) | {"output": str(gun)} == found
    assert run("tally", both)["tried"] == 2
    assert "another search" in run("survey", "4555", "--tally", both, status=1)
    assert "no file" in run("tally", tmp_path / "none", status=1)
