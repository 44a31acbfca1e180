"""Conway's Life, lifted into 5766."""

from dataclasses import replace

import pytest

from life3d.engine import (
    LifeError,
    Pattern,
    Torus,
    World,
    identify,
    presets,
    split,
)
from life3d.engine.barriers import lift
from life3d.engine.jobs import finish
from life3d.engine.seeds.lifting import breakout_job, lift_job


def conway(name, generations):
    return replace(presets.load(name).scenario, generations=generations)


@pytest.mark.parametrize("barriers", ["finite", "endless"])
@pytest.mark.parametrize("name", ["gosper-gun", "r-pentomino", "hwss"])
def test_a_lifted_run_is_conways(name, barriers):
    flat = conway(name, 150)
    lifted = finish(lift_job([flat], barriers))
    walls = lifted.barriers
    assert bool(walls) == (barriers == "finite")
    for generation in (1, 77, 150):
        assert (
            lifted.world.advance(lifted.pattern, generation)
            == lift(flat.world.advance(flat.pattern, generation)) | walls
        )


def test_without_barriers_it_tells_when_it_breaks():
    assert finish(breakout_job(presets.load("gosper-gun").pattern)) == 1
    assert "at generation 1." in finish(lift_job([conway("gosper-gun", 30)], "none")).story
    assert "needs no barriers" in finish(lift_job([conway("conway-glider", 30)], "none")).story


def test_a_stack_of_universes_and_its_census():
    universes = [conway("pulsar", 10), conway("lwss", 40), conway("gosper-gun", 20)]
    stack = finish(lift_job(universes))
    walls, end = stack.parts[-1].pattern, stack.world.advance(stack.pattern, stack.generations)
    layers = (lift(flat.world.advance(flat.pattern, 40)).shift(0, 0, 5 * k) for k, flat in enumerate(universes))
    assert end == Pattern.union(layers) | walls
    objects = split(end, stack.world, barriers=walls)
    assert {str(found.species) for found in objects} == {
        "Pulsar",
        "Lightweight spaceship",
        "Gosper glider gun",
        "Glider",
    }
    assert Pattern.union(found.pattern for found in objects) == end - walls


def test_layers_repeat_as_one_only_if_they_travel_together():
    def identity(*names):
        stack = finish(lift_job([conway(name, 30) for name in names]))
        found = identify(stack.pattern, stack.world, barriers=stack.barriers)
        return found.kind, found.period

    assert identity("lwss") == ("glider", 4)
    assert identity("pulsar", "toad") == ("oscillator", 6)
    assert identity("pulsar", "lwss") == ("unresolved", 0)


def test_what_cannot_be_lifted():
    glider = conway("conway-glider", 9000)
    for universes, barriers, message in [
        ([presets.load("4555-glider").scenario], "finite", "Only Conway's Life"),
        ([replace(glider, world=World(glider.world.rule, Torus(9, 9)))], "finite", "unbounded space"),
        ([glider, glider], "endless", "several between finite"),
        ([glider], "finite", "use endless ones"),
        ([glider], "thick", "finite, endless, none"),
    ]:
        with pytest.raises(LifeError, match=message):
            finish(lift_job(universes, barriers))
