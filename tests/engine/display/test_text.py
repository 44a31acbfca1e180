"""What results print, and that they are still lists and counters."""

import pickle
from collections import Counter
from xml.etree import ElementTree

from life3d.engine import Pattern, World, census, collisions, identify, parse, presets, split
from life3d.engine.display.tables import ShownList, Table
from life3d.engine.lab.encounters import grouped
from life3d.engine.lab.survey import survey

LIFE, GLIDER, BLOCK = World("B3/S23"), parse("bo$2bo$3o!").pattern, parse("2o$2o!").pattern


def test_a_small_pattern_prints_its_layers():
    assert str(GLIDER) == "Pattern of 5 cells in 3 x 3, from (-1, -1, 0)\n.O.\n..O\nOOO"
    solid = Pattern([(0, 0, -1), (1, 1, -1), (1, 0, 1)], [1, 2, 200])
    assert str(solid).splitlines()[1:] == ["z=-1   z=0    z=1", ".2     ..     ..", "O.     ..     .+"]


def test_no_pattern_prints_more_than_a_screen():
    for corner in [(79, 37, 0), (80, 0, 0), (0, 38, 0), (9, 9, 17), (9, 9, 18), (10**18, 10**18, 10**18)]:
        _, *lines = str(Pattern([(0, 0, 0), corner])).splitlines()
        assert len(lines) <= 40 and max(map(len, lines), default=0) <= 80
        assert "".join(lines).count("O") == (2 if corner in [(79, 37, 0), (9, 9, 17)] else 0)
    assert str(Pattern()) == "Pattern of 0 cells"


def test_a_census_is_a_counter_and_a_table():
    found = census(GLIDER | BLOCK.shift(9, 0) | BLOCK.shift(20, 0), LIFE)
    title, heading, first, second = repr(found).splitlines()
    assert title == "Census: 3 objects of 2 species" and heading.split()[::7] == ["Count", "Apgcode"]
    assert first.split()[:2] == ["2", "Block"] and second.endswith("xq4_153")
    assert found == Counter(dict(found)) == pickle.loads(pickle.dumps(found)) == found.copy()
    assert repr(found + found + found - found).startswith("Census: 6 objects")
    assert repr(census(Pattern(), LIFE)) == "Census: 0 objects of 0 species"


def test_collisions_are_a_list_and_a_table():
    hits = collisions(GLIDER, parse("3o!").pattern, LIFE, limit=40)
    hits += hits * 20
    assert hits == list(hits) and hits[1:3] == [hits[1], hits[2]] and max(hits, key=lambda hit: hit.peak) in hits
    assert len(repr(hits).splitlines()) == 15 and repr(hits).endswith(f"... and {len(hits) - 12:,} more")
    assert repr(hits[:2]).startswith("2 collisions\nIndex") and hits[0].leaves in repr(hits[:2])
    assert len(ElementTree.fromstring(hits._repr_html_()).findall(".//tbody/tr")) == 12
    assert f"of {len(hits):,} collisions" in repr(grouped(hits)) and len(repr(grouped(hits)[0])) < 1500


def test_a_table_keeps_text_as_text():
    class Names(ShownList):
        def _table(self):
            return Table("<b>", ["Name", "Blank"], ([name, ""] for name in self), len(self))

    page = ElementTree.fromstring(Names(["<i>&", "x" * 999])._repr_html_())
    assert list(page.itertext()) == ["<b>", "Name", "<i>&", "x" * 57 + "..."]


def test_other_results_are_short():
    assert repr(identify(GLIDER, LIFE)) == "<Identity: period-4 glider, c/4 diagonal, moves (1, -1, 0)>"
    assert repr(identify(presets.load("diehard").pattern, LIFE)) == "<Identity: extinct, from generation 130>"
    assert repr(LIFE.explain(GLIDER, (0, 1))) == "<Explanation of (0, 1, 0), with 1 neighbour: dies, lonely>"
    assert repr(split(GLIDER, LIFE)[0]) == "<Located Glider at (-1, -1, 0)>"
    assert repr(split(GLIDER, LIFE)).splitlines()[2].split()[:3] == ["0", "Glider", "5"]
    assert repr(presets.load("figure-10").view).count("=") == len(presets.load("figure-10").view.stated())
    assert parse("2o$2o!")._repr_svg_() == BLOCK._repr_svg_() == split(BLOCK, LIFE)[0].species._repr_svg_()
    blinker = presets.load("blinker")
    assert repr(blinker) == "<Preset 'blinker': Blinker, rule Conway's Life>" and "3 cells in" in blinker._repr_svg_()
    assert repr(blinker.scenario).startswith("<Scenario 'Blinker': 3 cells in 1 part, rule Conway's Life, unbounded")
    assert repr(survey(World("4555").rule, 300)).startswith("300 soups under 4555: ")
