"""The identify, census, lift and presets commands."""

import json

import pytest

from life3d.cli import main


@pytest.fixture
def life3d(capsys):
    def run(*arguments, status=0):
        assert main(list(map(str, arguments))) == status
        out, err = capsys.readouterr()
        return err if status else json.loads(out) if "--json" in arguments else out

    return run


def test_identify(life3d):
    assert life3d("identify", "4555-glider", "--json") == {
        "rule": "4555", "kind": "glider", "name": "Glider", "period": 4, "displacement": [0, 1, 1],
        "speed": "c/4 diagonal", "settles": 0,
    }  # fmt: skip
    assert "c/2 orthogonal" in life3d("identify", "lwss")
    assert life3d("identify", "diehard", "-g", 100, "--json")["settles"] == 130
    assert life3d("identify", "diehard", "--limit", 100, "--json")["kind"] == "unresolved"
    assert "limit" in life3d("identify", "lwss", "--limit", 0, status=1)


def test_identify_tells_emitters_and_lifespans(life3d):
    found = life3d("identify", "spindle-gun", "--limit", 30, "--json")
    assert (found["kind"], found["name"], found["period"], found["emits"]) == ("gun", "Spindle gun", 7, ["Bobbin"] * 2)
    assert "It leaves Blinker every 8 generations." in life3d("identify", "blinker-puffer")
    assert "It has a lifespan of 148." in life3d("identify", "b-heptomino", "-g", 100)
    assert [row["kind"] for row in life3d("census", "space-rake", "--json")["species"]] == ["glider", "rake"]


def test_census_of_a_preset_is_at_the_end_of_its_run(life3d):
    found = life3d("census", "b-heptomino", "--json")
    assert [(row["name"], row["count"]) for row in found["species"]] == [("Block", 3), ("Glider", 2), ("Ship", 1)]
    assert "7 active cells" in life3d("census", "b-heptomino", "-g", 0)
    assert "besides the barriers" in life3d("census", "parallel-universes")


def test_census_of_a_file_is_of_what_it_holds_and_saves_as_csv(life3d, tmp_path):
    source, table = tmp_path / "pair.cells", tmp_path / "census.csv"
    source.write_text("OO.....O\nOO\n")
    assert life3d("census", source, "-o", table, "--json")["population"] == 5
    assert [line.split(",")[:3] for line in table.read_text().splitlines()] == [
        ["count", "name", "kind"], ["1", "Block", "still"], ["1", "1 active cell", "unresolved"],
    ]  # fmt: skip
    assert "--force" in life3d("census", source, "-o", table, status=1)
    assert ".csv" in life3d("census", source, "-o", tmp_path / "census.rle", status=1)


def test_lift(life3d, tmp_path):
    assert "at generation 1." in life3d("lift", "gosper-gun", "--barriers", "none")
    assert life3d("lift", "conway-glider", "--barriers", "none", "--json")["breaks"] is None
    stack = tmp_path / "stack.toml"
    assert life3d("lift", "pulsar", "--with", "toad", "-o", stack, "--json")["breaks"] is None
    assert {row["name"] for row in life3d("census", stack, "--json")["species"]} == {"Pulsar", "Toad"}
    life3d("lift", "pulsar", "-o", tmp_path / "pulsar.rle3")
    assert life3d("identify", tmp_path / "pulsar.rle3", "--json")["period"] == 3
    assert "Conway's Life" in life3d("lift", "4555-glider", status=1)


def test_presets(life3d):
    found = life3d("presets", "gun", "--rule", "5766", "--json")
    assert {row["rule"] for row in found} == {"5766"}
    assert "gun-in-slab" in {row["name"] for row in found}
    assert "pulsar" in life3d("presets")


@pytest.mark.parametrize("command", ["lift", "run", "census", "identify"])
def test_generations_are_not_negative(life3d, command):
    assert "from 0 to" in life3d(command, "blinker", "-g", -5, status=1)


@pytest.mark.parametrize(
    ("universes", "expected"),
    [
        (["conway-glider"], {"kind": "glider", "name": "Glider", "period": 4, "speed": "c/4 diagonal"}),
        (["pulsar"], {"kind": "oscillator", "name": "Pulsar", "period": 3}),
        (["diehard"], {"kind": "extinct", "settles": 130}),
        (["diehard", "--with", "lwss"], {"kind": "glider", "period": 4, "settles": 130}),
        (["pulsar", "--with", "toad"], {"kind": "oscillator", "name": None, "period": 6}),
        (["lwss", "--with", "mwss"], {"kind": "glider", "speed": "c/2 orthogonal"}),
        (["lwss", "--with", "toad"], {"kind": "unresolved"}),
    ],
)
def test_identify_tells_what_lives_between_barriers(life3d, tmp_path, universes, expected):
    life3d("lift", *universes, "-o", tmp_path / "lifted.toml")
    assert life3d("identify", tmp_path / "lifted.toml", "--json").items() >= expected.items()


def test_barriers_alone_are_a_still_life(life3d):
    assert life3d("identify", "barrier", "--json")["kind"] == "still"
