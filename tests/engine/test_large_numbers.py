"""Cases whose keys, indices or products pass 32 bits, which is the default integer of numpy 1 on Windows."""

import json
from collections import Counter
from hashlib import sha256

import numpy as np
import oracle
import pytest

from life3d.engine import FCC, Box, Pattern, Rule, Torus, World, presets, soup
from life3d.engine.analysis.ancestry import Heritage, descent_job, seed_parts
from life3d.engine.analysis.kinds import Behaviour, classify
from life3d.engine.analysis.objects import census, split
from life3d.engine.analysis.recognition import identify
from life3d.engine.analysis.species import named
from life3d.engine.centring import centred
from life3d.engine.formats import parse, read, write
from life3d.engine.formats.fusing import fuse
from life3d.engine.jobs import finish
from life3d.engine.lab.bodies import Body
from life3d.engine.lab.encounters.hits import Entrant
from life3d.engine.lattices import CUBIC, SYMMETRIES
from life3d.engine.steppers import scheduler
from life3d.engine.steppers.keys import Keys
from life3d.engine.steppers.tiles import Tiles

LIFE = World(Rule.parse("B3/S23"))
GLIDERS = ["conway-glider", "4555-glider"]
DISTANCES = [1500, 50_000, 2**31 - 2, 2**32, 10**15]


def along(world, distance):
    return distance, distance, 0 if world.rule.lattice.flat else distance


def test_the_census_of_a_wide_soup():
    ash = LIFE.advance(soup((700, 700, 1), 0.35), 200)
    objects = split(ash, LIFE)
    assert Pattern.union(found.pattern for found in objects) == ash
    assert sum(len(found.pattern) for found in objects) == len(ash) == 40_230
    names = Counter(found.species.name for found in objects)
    assert [names[name] for name in ("Blinker", "Block", "Beehive", "Glider")] == [776, 761, 395, 62]
    blocks = Pattern.union(found.pattern for found in objects if found.species.name == "Block")
    assert oracle.step(oracle.as_dict(blocks), LIFE) == oracle.as_dict(blocks)


def test_the_kinds_of_a_long_run():
    acorn = presets.load("acorn")
    spans = classify(acorn.world.run(acorn.pattern, 5250), acorn.world)
    assert np.bincount(spans.kind, spans.until - spans.since).tolist() == [942055, 1243655, 425988, 8, 12, 58, 217330]
    assert Behaviour.ACTIVE not in spans.kind[spans.until > 5206]  # when it has settled


@pytest.mark.parametrize("steppers", [(Keys,), (Tiles,), scheduler.STEPPERS], ids=["keys", "tiles", "any"])
@pytest.mark.parametrize("kind", [Torus, Box])
@pytest.mark.parametrize("side", [1280, 40_000, 65_536, 1_000_000])
@pytest.mark.parametrize("name", GLIDERS)
def test_a_glider_in_the_far_corner_of_a_large_space(monkeypatch, name, side, kind, steppers):
    monkeypatch.setattr(scheduler, "STEPPERS", steppers)
    glider = presets.load(name)
    world = World(glider.world.rule, kind(side, side, 1 if glider.world.rule.lattice.flat else side))
    seed = glider.pattern.shift(along(world, side - 5))
    expected = oracle.run(seed, world, 24)
    assert [oracle.as_dict(frame) for frame in world.run(seed, 24)] == expected
    assert oracle.as_dict(world.advance(seed, 24)) == expected[-1]


@pytest.mark.parametrize("side", [1280, 40_000, 1_000_000])
@pytest.mark.parametrize("name", GLIDERS)
def test_a_glider_is_known_as_it_crosses_the_seam_of_a_large_torus(name, side):
    glider = presets.load(name)
    world = World(glider.world.rule, Torus(side, side, 1 if glider.world.rule.lattice.flat else side))
    seed = glider.pattern.shift(along(world, side - 5))
    history = world.run(seed, 24)
    assert identify(history[12], world) == identify(glider.pattern, glider.world)
    assert census(history[12], world) == census(glider.pattern, glider.world)
    assert set(classify(history, world).kind.tolist()) == {Behaviour.GLIDER}


@pytest.mark.parametrize("distance", DISTANCES)
@pytest.mark.parametrize("rule", ["B3/S23", "4555"])
def test_objects_far_apart_keep_their_names_kinds_and_ancestry(rule, distance):
    world = World(Rule.parse(rule))
    parts = [named("Glider", world.rule), named("Blinker", world.rule).shift(along(world, distance))]
    history = world.run(parts[0] | parts[1], 12)
    assert oracle.as_dict(history[12]) == oracle.run(history[0], world, 12)[-1]
    assert sorted(species.name for species in census(history[12], world).elements()) == ["Blinker", "Glider"]
    far = history.sites[:, 0] > distance // 2
    spans = classify(history, world)
    assert spans.kind.tolist() == np.where(far[spans.lifetime], Behaviour.PERIOD_2, Behaviour.GLIDER).tolist()
    numbers = seed_parts(history, parts)[:, None]
    descent = finish(descent_job(history, world, Heritage(numbers, np.zeros(numbers.shape))))
    assert descent.values[:, 0] == pytest.approx(far.astype(float))


@pytest.mark.parametrize("distance", DISTANCES)
def test_a_crowd_far_from_the_origin_does_what_it_does_there(distance):
    world, seed = World(Rule.parse("4555")), soup(20, 0.2, 1)
    near, far = world.run(seed, 6), world.run(seed.shift(along(world, distance)), 6)
    assert list(far) == [frame.shift(along(world, distance)) for frame in near]


def test_a_body_with_a_long_stride_flies_past_32_bits():
    ship = Body.of(presets.load("hwss").pattern, LIFE)
    laps = 2**30 + 1
    expected = ship.phases[0].shift([laps * step for step in ship.displacement])
    assert Entrant("Ship", ship, 0, SYMMETRIES[0], (0, 0, 0)).at(4 * laps) == expected


@pytest.mark.parametrize("lattice", [CUBIC, FCC], ids=["cubic", "fcc"])
@pytest.mark.parametrize("distance", [700, 16_000, 22_000, 49_000])
def test_cells_far_apart_fuse_as_they_do_alone(lattice, distance):
    pair = Pattern([(0, 0, 0), (1, 1, 0)])
    alone, both = fuse(pair, lattice), fuse(pair | pair.shift(distance, distance, distance), lattice)
    assert both.pieces == 2 and len(both.faces) == 2 * len(alone.faces)
    assert np.allclose(both.vertices, np.vstack([alone.vertices, alone.vertices + distance]), rtol=0)


@pytest.mark.parametrize("corner", [-(2**31), 2**31 - 1, 10**15])
def test_a_file_keeps_cells_at_the_ends_of_32_bits(tmp_path, corner):
    glider = presets.load("4555-glider")
    pattern, path = glider.pattern.shift(corner, corner, corner), tmp_path / "glider.rle3"
    write(path, pattern, glider.world.rule)
    assert read(path).pattern == pattern
    assert parse(json.dumps(list(pattern))).pattern == pattern
    assert parse("\n".join(f"{x},{y},{z}" for x, y, z in pattern)).pattern == pattern


@pytest.mark.parametrize("corner", [-(2**31), 2**31 - 20])
def test_a_pattern_is_centred_from_the_ends_of_32_bits(corner):
    cell = Pattern([(corner, corner, corner)])
    assert centred(cell, CUBIC, Box(101, 101, 101)) == Pattern([(50, 50, 50)])


@pytest.mark.parametrize(
    ("arguments", "digest"),
    [
        ((20, 0.3, 7), "d1f56f21a7cc"),
        (((50, 40, 1), 0.35, 2**40), "0c721292ada2"),
        ((11, 0.5, 3, FCC), "d3002fa900c9"),
    ],
)
def test_a_seed_gives_the_same_soup_everywhere(arguments, digest):
    assert sha256(repr(list(soup(*arguments))).encode()).hexdigest().startswith(digest)
