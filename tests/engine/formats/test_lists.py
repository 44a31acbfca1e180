"""Lists of coordinates, as Life3D writes them."""

import csv

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from strategies import scenes

from life3d.engine import LifeError, Pattern, parse, read, write

SUFFIXES = [".csv", ".tsv", ".xyz", ".txt"]


@given(scenes(), st.sampled_from(SUFFIXES))
def test_any_scene_reads_back(tmp_path, scene, suffix):
    world, pattern = scene
    notes = write(tmp_path / f"a{suffix}", pattern, world.rule, world.space, title="#N/A z y x", story="rule: 4555")
    document = read(tmp_path / f"a{suffix}")
    assert (document.pattern, document.notes) == (pattern, ())
    assert document.rule == (world.rule if suffix in (".xyz", ".txt") else None)
    assert any("cannot keep" in note for note in notes) == any(world.space.sides)


@pytest.mark.parametrize("suffix", [*SUFFIXES, ".csv.gz"])
@pytest.mark.parametrize(
    "pattern",
    [
        Pattern(),
        Pattern([(0, 1, 1), (1, 0, 1), (1, 1, 0)]),  # without a heading, this would be a picture
        Pattern([(-3, 7), (4, -9)]),  # and these would be Life 1.06, whose y runs down
        Pattern([(-(10**18), 10**18, 2**53 + 1), (0, -1, 0)], [255, 2]),
    ],
    ids=len,
)
def test_awkward_patterns_read_back(tmp_path, suffix, pattern):
    assert write(tmp_path / f"a{suffix}", pattern) == []
    assert read(tmp_path / f"a{suffix}").pattern == pattern


def test_other_programs_read_them(tmp_path):
    pattern = Pattern([(-1, 2, 3), (4, 5, -6)], [1, 3])
    write(tmp_path / "a.xyz", pattern, "445")
    write(tmp_path / "a.csv", pattern, "445")
    assert np.loadtxt(tmp_path / "a.xyz").tolist() == [[-1, 2, 3, 1], [4, 5, -6, 3]]
    rows = list(csv.DictReader((tmp_path / "a.csv").read_text().splitlines()))
    assert rows[1] == {"x": "4", "y": "5", "z": "-6", "state": "3"}


def test_patterns_come_from_text_and_from_pairs():
    glider = parse("bo$2bo$3o!").pattern
    assert glider.shift(1, 1) == Pattern([(1, 2), (2, 1), (0, 0), (1, 0), (2, 0)])
    assert Pattern(np.array([[1, 2]], np.int8)) == Pattern([(1, 2, 0)]) and not Pattern(np.empty((0, 2)))
    assert (0, 1) in glider and (0, 0) not in glider
    with pytest.raises(LifeError, match="use read"):
        parse(glider)
