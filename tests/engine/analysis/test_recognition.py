"""What a whole pattern does."""

import json
from pathlib import Path

import oracle
import pytest
from hypothesis import given
from strategies import scenes

from life3d.engine import FCC, SYMMETRIES, Box, LifeError, Pattern, Rule, Slab, Torus, World, cubic
from life3d.engine.analysis.objects import census
from life3d.engine.analysis.recognition import Kind, Motion, identify
from life3d.engine.analysis.species import named, pattern_from_table

LIFE = World(Rule.parse("B3/S23"))
R4555, R5766 = Rule.parse("4555"), Rule.parse("5766")
REFERENCE = Path(__file__).parents[4] / "shared" / "reference" / "objects.json"


@pytest.mark.parametrize(
    ("rows", "kind", "period", "displacement", "settles"),
    [
        ("", "extinct", 0, (0, 0, 0), 0),
        ("OO", "extinct", 0, (0, 0, 0), 1),
        ("OO O.", "still", 1, (0, 0, 0), 1),
        ("OOO", "oscillator", 2, (0, 0, 0), 0),
        ("OOOOOOOOOO", "oscillator", 15, (0, 0, 0), 2),
        (".O. ..O OOO", "glider", 4, (1, -1, 0), 0),
        (".OO OO. .O.", "unresolved", 0, (0, 0, 0), 0),
    ],
)
def test_each_kind(rows, kind, period, displacement, settles):
    found = identify(pattern_from_table({"rows": rows}), LIFE)
    assert (found.kind, found.period, found.displacement, found.settles) == (kind, period, displacement, settles)


def test_the_limit_is_exact():
    pattern = named("Pentadecathlon", LIFE.rule)
    assert identify(pattern, LIFE, limit=14).kind is Kind.UNRESOLVED
    assert identify(pattern, LIFE, limit=15).period == 15
    with pytest.raises(LifeError, match="limit"):
        identify(pattern, LIFE, limit=0)


def test_an_explosion_is_given_up_long_before_the_limit():
    seed = Pattern([(0, 0, 0), (1, 0, 0), (0, 1, 0)])
    assert identify(seed, World(Rule.parse("4512")), limit=100_000).kind is Kind.UNRESOLVED


@pytest.mark.parametrize(
    ("period", "displacement", "speed"),
    [(4, (0, 1, -1), "c/4 diagonal"), (4, (-2, 0, 0), "c/2 orthogonal"), (7, (0, 2, 0), "2c/7 orthogonal"),
     (1, (1, 0, 0), "c orthogonal"), (3, (1, 1, 1), "c/3 space diagonal"), (6, (1, -2, 0), "(2,1)c/6 oblique"),
     (2, (0, 0, 0), "")],
)  # fmt: skip
def test_speed(period, displacement, speed):
    assert Motion(Kind.GLIDER, period, displacement).speed == speed


def test_a_glider_is_one_all_the_way_round_a_torus():
    world = World(R4555, Torus(9, 8, 10))
    for frame in world.run(named("Glider", R4555), 40):
        found = identify(frame, world)
        assert (found.period, found.displacement, found.settles) == (4, (0, 1, 1), 0)


def test_walls_count():
    assert identify(named("Glider", R4555).shift(4, 4, 4), World(R4555, Box(20, 20, 20))).kind is Kind.GLIDER
    assert identify(named("Blinker", LIFE.rule), World(LIFE.rule, Box(3, 1))).kind is Kind.EXTINCT
    fish = named("Lightweight spaceship", R5766)
    assert identify(fish, World(R5766, Slab(4))).speed == "c/2 orthogonal"
    assert identify(fish, World(R5766)).kind is not Kind.GLIDER


@given(scenes())
def test_every_answer_holds_in_the_oracle(scene):
    world, seed = scene
    found = identify(seed, world, limit=5)
    frames = oracle.run(seed, world, 5 if found.kind is Kind.UNRESOLVED else found.settles + found.period)
    if found.kind is Kind.UNRESOLVED:
        assert all(frames)
        assert all(frames.count(frame) == 1 for frame in frames)
    elif found.kind is Kind.EXTINCT:
        assert [bool(frame) for frame in frames] == [True] * found.settles + [False]
    else:
        sides = world.space.sides if world.space.wraps else (0, 0, 0)
        moved = {
            tuple((c + d) % n if n else c + d for c, d, n in zip(site, found.displacement, sides, strict=True)): state
            for site, state in frames[found.settles].items()
        }
        assert frames[-1] == moved


@pytest.mark.skipif(not REFERENCE.exists(), reason="needs the reference objects")
def test_every_reference_object_in_any_orientation():
    for entry in json.loads(REFERENCE.read_text()):
        lattice = FCC if entry["lattice"] == "fcc" else cubic(entry["neighbourhood"])
        world, seed = World(Rule(entry["survive"], entry["birth"], lattice)), Pattern(entry["cells"])
        if entry["outcome"]:
            result = census(world.advance(seed, entry["outcome"]["settle_generation"]), world)
            periods = {thing["period"] for thing in entry["outcome"]["final_objects"]}
            assert {species.period for species in result} == periods, entry["name"]
        if not entry["period"]:
            continue
        counts = []
        for symmetry in SYMMETRIES[:: 1 if entry["kind"] == "glider" else 5 if len(seed) < 100 else 47]:
            turned = seed.transform(symmetry).shift(-6, 10, 0)
            found = identify(turned, world)
            assert (found.kind, found.period) == (entry["kind"], entry["period"]), entry["name"]
            assert found.displacement in Pattern([entry["displacement"]]).transform(symmetry), entry["name"]
            counts.append(census(turned, world))
        assert counts == counts[:1] * len(counts), entry["name"]
