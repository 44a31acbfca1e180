"""Figures of phases."""

import numpy as np
import pytest

from life3d.engine import LifeError, Pattern, presets
from life3d.engine.film.shots import figure_direction
from life3d.engine.film.viewpoints import camera_axes
from life3d.engine.jobs import finish
from life3d.engine.seeds.phases import figure_job, parse_generations


def at_origin(pattern):
    return pattern.shift(-np.array(pattern.bounds[0]))


@pytest.mark.parametrize("aspect", [16 / 9, 9 / 16])
@pytest.mark.parametrize(
    ("name", "asked", "shown"),
    [
        ("4555-glider", "", range(4)),
        ("fcc-4633-glider", "", range(12)),
        ("pulsar", "", range(3)),
        ("figure-10", "20, 0 9-11", [20, 0, 9, 10, 11]),
        ("445", "2,5", [2, 5]),
        ("gun-between-barriers", "0 15", [0, 15]),
    ],
)
def test_each_part_is_its_generation_and_none_hides_another_or_a_number(name, asked, shown, aspect):
    scenario = presets.load(name).scenario
    figure = finish(figure_job(scenario, parse_generations(asked), aspect))
    figure.world.check(figure.pattern)
    assert [part.name for part in figure.parts] == list(map(str, shown))
    for part, generation in zip(figure.parts, shown, strict=True):
        cells = scenario.world.advance(scenario.pattern, generation) - scenario.barriers
        assert at_origin(part.pattern) == at_origin(cells)
    axes = camera_axes(*figure_direction(scenario.world.rule.lattice.flat))[:2]
    seen = [
        each.cells @ axes.T
        for each in [*(p.pattern for p in figure.parts), *(Pattern([s]) for s in figure.view.names_at)]
    ]
    low, high = np.array([each.min(axis=0) for each in seen]), np.array([each.max(axis=0) for each in seen])
    apart = (low[:, None] - high).max(axis=2)
    assert ((np.maximum(apart, apart.T) > 1.2) | np.eye(len(seen), dtype=bool)).all()


@pytest.mark.parametrize("name", ["4555-glider", "fcc-little-glider", "blinker", "5766-soup"])
def test_the_phases_do_not_touch_so_their_counts_and_fates_are_true(name):
    figure = finish(figure_job(presets.load(name).scenario, [0, 1, 2]))
    world = figure.world
    assert world.advance(figure.pattern) == Pattern.union(world.advance(part.pattern) for part in figure.parts)


def test_a_run_that_does_not_repeat_is_sampled():
    scenario = presets.load("r-pentomino").scenario
    names = [part.name for part in finish(figure_job(scenario)).parts]
    assert len(names) == 6 and (names[0], names[-1]) == ("0", str(scenario.generations))


@pytest.mark.parametrize("text", ["0-3", "0 - 3", "0..3", "0\u20133", "0, 1;2 3,"])
def test_generations_as_people_type_them(text):
    assert parse_generations(text) == [0, 1, 2, 3]


@pytest.mark.parametrize(
    ("text", "message"), [("3-1", "written"), ("-1", "written"), ("1.5", "written"), ("0-99999999", "48")]
)
def test_bad_generations(text, message):
    with pytest.raises(LifeError, match=message):
        parse_generations(text)
