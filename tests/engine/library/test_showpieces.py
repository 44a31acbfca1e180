"""The showpieces do what their stories say."""

from collections import Counter
from itertools import groupby

import numpy as np
import pytest

from life3d.engine import SYMMETRIES, Pattern, presets
from life3d.engine.analysis.objects import split
from life3d.engine.lab.bodies import Body

FOUND = [name for name in presets.names() if "collision search" in presets.load(name).credit]


def test_each_rule_has_its_collisions():
    rules = Counter(str(presets.load(name).rule) for name in FOUND if presets.load(name).group == "Collisions")
    assert rules.keys() == {"4555", "5766", "6855", "FCC 3333"}
    assert rules.total() >= 12


@pytest.mark.parametrize("name", FOUND)
def test_the_parts_fly_free_until_the_impact(name):
    preset = presets.load(name)
    impact, bodies = preset.view.impact, [Body.of(part.pattern, preset.world) for part in preset.scenario.parts]
    history = preset.world.run(preset.pattern, impact)
    before, after = (Pattern.union(body.at(g) for body in bodies) for g in (impact - 1, impact))
    assert history[impact - 1] == before
    assert history[impact] != after


def test_pinball_turns_one_glider_six_times():
    preset = presets.load("5766-pinball")
    frames = list(preset.world.run(preset.pattern, preset.generations))[::6]
    flying = [[o.displacement for o in split(frame, preset.world, 4) if any(o.displacement)] for frame in frames]
    assert max(map(len, flying)) == 1
    assert len([course for course, _ in groupby(filter(None, flying))]) == 7


@pytest.mark.parametrize(
    ("name", "order"), [("4555-implosion", 24), ("5766-implosion", 12), ("fcc-implosion", 24), ("fcc-cage", 24)]
)
def test_implosions_are_symmetric(name, order):
    seed = presets.load(name).pattern
    doubled = Pattern(2 * seed.cells - np.sum(seed.bounds, axis=0))
    assert sum(doubled.transform(symmetry) == doubled for symmetry in SYMMETRIES) >= order


def test_sixty_fireworks_leave_each_other_alone():
    preset = presets.load("4555-fireworks")
    parts = [part.pattern for part in preset.scenario.parts]
    runs = [preset.world.run(a | b, preset.generations) for a, b in zip(parts[::2], parts[1::2], strict=True)]

    def lifetimes(*histories):
        return sorted(row for h in histories for row in np.column_stack([h.sites, h.births, h.deaths]).tolist())

    assert lifetimes(preset.world.run(preset.pattern, preset.generations)) == lifetimes(*runs)
    assert len(runs) == 60
    assert all(run.populations.max() >= 36 and not run.populations[-1] for run in runs)
    assert len({int(run.populations.argmax()) for run in runs}) > 40
