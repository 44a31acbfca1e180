"""Every preset does what its file expects, and a faulty file is refused by name."""

from collections import Counter

import pytest

from life3d.engine import LifeError, Pattern, presets
from life3d.engine.analysis.objects import split
from life3d.engine.library.index import summaries

HEAD = 'format = 1\nrule = "5766"\ngenerations = 8\n'
PART = '[[parts]]\nspecies = "Glider"\n'


@pytest.mark.slow
@pytest.mark.parametrize("name", presets.names())
def test_a_preset_does_what_it_expects(name):
    preset = presets.load(name)
    world, seed, expect = preset.world, preset.pattern, dict(preset.expect)
    assert expect
    assert all((preset.title, preset.story, preset.credit))
    history = world.run(seed, preset.generations)
    assert history.complete
    if period := expect.pop("period", 0):
        run = history if period <= preset.generations else world.run(seed, period)
        assert run[period] == seed.shift(expect.pop("displacement"))
        assert not any(
            run[g] == seed.shift(run[g].cells[0] - seed.cells[0]) for g in range(1, period) if period % g == 0
        )
    settles = expect.pop("settles", None)
    if settles is not None:
        gliders = sorted(expect.pop("gliders"))
        for generation in (settles, preset.generations):
            objects = split(history[generation], world)
            assert all(found.species.period for found in objects)
            assert sorted(list(found.displacement) for found in objects if any(found.displacement)) == gliders
    if "population" in expect:
        assert history.populations[-1 if settles is None else settles] == expect.pop("population")
    if "peak" in expect:
        assert history.populations.max() == expect.pop("peak")
    if "census" in expect:
        barriers = preset.scenario.barriers
        objects = split(history[-1], world, barriers=barriers)
        assert Counter(str(found.species) for found in objects) == expect.pop("census")
    assert not expect, "these keys are not checked"
    if impact := preset.view.impact:
        for generation, free in ((impact - 1, True), (impact, False)):
            apart = Pattern.union(world.advance(part.pattern, generation) for part in preset.scenario.parts)
            assert (history[generation] == apart) == free


def test_there_are_many_with_titles_of_their_own():
    titles = [preset.title for preset in presets.search()]
    assert len(set(titles)) == len(titles) >= 60


def test_search_and_near_misses():
    assert {"gosper-gun", "gun-in-slab"} <= {preset.name for preset in presets.search("GOSPER gun")}
    assert presets.search("gosper walrus") == []
    with pytest.raises(LifeError, match="Did you mean pulsar"):
        presets.load("Pulsar")


def test_recipes_apply_in_order():
    drawn = '[[parts]]\nrows = "OOO"\nphase = 1\nlift = true\nturn = "z -x y"\nat = [10, 20, 30]\nbarrier = true\n'
    (part,) = presets.parse("\ufeff" + HEAD + drawn, "mine").scenario.parts
    assert part == ("Part", Pattern((x, 19, z) for x in (10, 11) for z in (29, 30, 31)), True)


def test_copies_make_one_part():
    places = ['phase = 1, turn = "z -x y", at = [10, 20, 30]', "at = [0, 9, 0]", ""]
    apart = "".join(PART + place.replace(", turn", "\nturn").replace(", at", "\nat") + "\n" for place in places)
    copies = ", ".join(f"{{ {place} }}" for place in places)
    (part,) = presets.parse(f"{HEAD}{PART}copies = [{copies}]", "mine").scenario.parts
    assert part.pattern == presets.parse(HEAD + apart, "mine").pattern
    assert len(part.pattern) == 30


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "format is missing"),
        ("title = ", "not valid TOML"),
        ("a = " + "[" * 5000, "not valid TOML"),
        ("format = 2\nfuture = true", "format 2, from a newer Life3D"),
        (HEAD, "parts is missing"),
        (HEAD + "parts = [1]", "parts must be a list"),
        (HEAD + 'titel = "A"\n' + PART, "no key titel. Did you mean title"),
        (HEAD.replace('"5766"', "57.66") + PART, "rule must be text in quotes"),
        (HEAD.replace("5766", "soup") + PART, 'Rule "soup"'),
        (HEAD.replace("8", "-8") + PART, "generations must be a whole number"),
        (HEAD + 'space = "moon"\n' + PART, "no space"),
        (HEAD + 'space = "box 2"\n' + PART, 'Part "Glider".*outside'),
        (HEAD + 'view = "pink"\n' + PART, "view must be a table"),
        (HEAD + PART + "cells = []", "exactly one of"),
        (HEAD + PART + "at = [1, 2]", "parts.at must be"),
        (HEAD + PART + 'turn = "x x z"', "parts.turn must be"),
        (HEAD + PART + "copies = [1]", "parts.copies must be a list of tables"),
        (HEAD + PART + "copies = [{ at = 1 }]", "parts.copies.at must be"),
        (HEAD + PART + "phase = 1\ncopies = [{}]", "each copy has its own phase"),
        (HEAD + "[[parts]]\nsoup = { size = 40 }\ncopies = [" + "{}," * 999 + "]", "up to 5,000,000 cells"),
        (HEAD + PART + "turn = 5", "parts.turn must be"),
        (HEAD + PART + "states = [1]", "with parts.cells only"),
        (HEAD + PART.replace("Glider", "Walrus"), 'no object called "Walrus"'),
        (HEAD.replace("5766", "4555") + PART + "lift = true", "5766 only"),
        (HEAD + "[[parts]]\ncells = [[1, 2], [3]]", "three integers"),
        (HEAD + '[[parts]]\ncells = [[1, 2, "3"]]', "three integers"),
        (HEAD + '[[parts]]\nrows = "O#"', r"\. and O"),
        (HEAD + "[[parts]]\nsoup = { density = 0.2 }", "parts.soup.size is missing"),
        (HEAD + '[[parts]]\nsoup = { size = "big" }', "three sides"),
        (HEAD + "[[parts]]\nsoup = { size = 9, symmetry = [1] }", "no symmetry"),
        (HEAD + "[[parts]]\nbarriers = { width = 15, height = 14 }", "next after 15 is 17"),
    ],
    ids=lambda value: value[-30:],
)
def test_a_faulty_file_is_refused_by_name(text, message):
    with pytest.raises(LifeError, match=f'Preset "mine".*{message}'):
        _ = presets.parse(text, "mine").scenario


def test_the_index_says_what_each_whole_file_says():
    for summary in summaries():
        preset = presets.load(summary.name)
        assert summary == (preset.name, str(preset.rule), *(getattr(preset, field) for field in summary._fields[2:]))
