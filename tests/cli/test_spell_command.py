"""`life3d spell`."""

import json

import pytest

from life3d.cli import main
from life3d.engine import Pattern, World, census, presets, read
from life3d.engine.lab.construction import ORDERS
from life3d.engine.seeds.lettering import dots_of


def test_a_pattern_file_holds_gliders_that_spell_the_text(tmp_path, capsys):
    path = tmp_path / "hi.rle3"
    assert main(["spell", r"I\n-", "--rule", "FCC 3333", "--order", "centre", "-o", str(path), "--json"]) == 0
    data, saved, dots = json.loads(capsys.readouterr().out), read(path), len(dots_of("I\n-"))
    world = World(saved.rule)
    assert len(saved.pattern) == len(Pattern(data["start"]))
    assert {str(kind): count for kind, count in census(saved.pattern, world).items()} == {"Little glider": 2 * dots}
    end = world.advance(saved.pattern, data["settled"])
    assert {str(kind): count for kind, count in census(end, world).items()} == {"Tetrahedron": dots}


def test_a_preset_builds_texts_in_turn_and_erases_them(tmp_path, capsys):
    path = tmp_path / "hi.toml"
    assert main(["spell", "I", "-", "--erase", "--generations", "5", "--look", "neon", "-o", str(path)]) == 0
    printed, saved = capsys.readouterr(), presets.parse(path.read_text("utf-8"), "hi")
    assert "66 gliders build and erase 22 dots" in printed.out
    assert "generations, not 5" in printed.err
    assert (saved.title, saved.view.look, saved.view.colour) == ("I, -", "neon", "part")
    assert saved.pattern
    assert not saved.world.advance(saved.pattern, saved.generations)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["\u0416"], "The font has no"),
        (["A", "--rule", "4556"], "No glider is known"),
        (["A", "--order", "up"], "no order"),
        (["A", "-o", "a.doc"], "saved as a preset"),
        (["A", "--look", "neon"], "no use for --look"),
    ],
)
def test_refusals(words, message, capsys):
    assert main(["spell", *words]) == 1
    assert message in capsys.readouterr().err


def test_help_names_the_orders(capsys):
    with pytest.raises(SystemExit):
        main(["spell", "--help"])
    printed = capsys.readouterr().out
    assert all(order in printed for order in ORDERS)
