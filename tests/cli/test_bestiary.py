"""docs/reference/bestiary.md says what the named gliders do, and its commands find them."""

import csv
from collections import Counter
from pathlib import Path

import pytest
from bestiary import finds_its_glider, rows

from life3d.engine import Pattern, Rule, World, census, presets
from life3d.engine.analysis.species import named
from life3d.engine.lab.bodies import Body, approaching_pairs
from life3d.engine.lab.encounters.named_bodies import named_bodies

DESCRIPTIONS = Path(__file__).parents[3] / "shared" / "reference" / "known-gliders.tsv"
GAMES = {"4555": "4555", "5766": "5766", "5655": "5655", "6855": "6855", "fcc": "FCC 3333"}
NAMED = [row for row in rows() if row.name[0].isupper()]


def gliders_of(rule):
    return {name for name, body in named_bodies(Rule.parse(rule)).items() if any(body.displacement)}


def species_of(row):
    (species,) = census(named(row.name, rule := Rule.parse(row.rule)), World(rule))
    return species


def test_the_rows_are_the_named_gliders():
    for rule in {row.rule for row in rows()}:
        assert {row.name for row in NAMED if row.rule == rule} == gliders_of(rule)
    for row in NAMED:
        species = species_of(row)
        assert (species.name, str(species.population), str(species.period), species.speed) == row[1:5]


@pytest.mark.parametrize(
    "which", [("4555", "Squid"), ("5655", "Comet"), ("FCC 3333", "Tandem"), ("6855", "Moth"), ("4555", "Limpet")]
)
def test_a_command_finds_its_glider(which):
    """`python tools/bestiary.py` runs them all."""
    (row,) = (row for row in rows() if row[:2] == which)
    assert finds_its_glider(row)


@pytest.mark.skipif(not DESCRIPTIONS.exists(), reason="needs the descriptions of xlockmore's gliders")
def test_known_means_that_the_collection_describes_it():
    def symmetries(phase, rule):
        images = [phase.transform(turn) for turn in rule.lattice.symmetries]
        return [Pattern(image.cells - image.bounds[0]) for image in images].count(
            Pattern(phase.cells - phase.bounds[0])
        )

    _, *lines = csv.reader(DESCRIPTIONS.read_text().splitlines(), delimiter="\t")
    described = Counter((Rule.parse(rule, solid=True), *rest) for rule, *rest in lines)
    for row in NAMED:
        species = species_of(row)
        move = ",".join(map(str, sorted(map(abs, species.displacement), reverse=True)))
        facts = species.rule, row.cells, row.period, move, str(symmetries(species.pattern, species.rule))
        boxes = {"x".join(map(str, sorted(phase.size))) for phase in species.phases if len(phase) == species.population}
        matches = [(*facts, box) for box in boxes if described[*facts, box]]
        assert bool(matches) == (row.known == "yes"), row
        described.subtract(matches[:1])


@pytest.mark.parametrize("game", GAMES)
def test_a_parade_has_the_known_gliders_of_its_game_and_no_two_ever_meet(game):
    preset = presets.load(f"{game}-parade")
    names = {species.name for species in census(preset.pattern, preset.world)}
    assert {row.name for row in NAMED if (row.rule, row.known) == (GAMES[game], "yes")} <= names
    assert len(names) == len(preset.scenario.parts)
    assert not len(approaching_pairs([Body.of(part.pattern, preset.world) for part in preset.scenario.parts], 0))
