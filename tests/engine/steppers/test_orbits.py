import numpy as np
import oracle
from hypothesis import given
from hypothesis import strategies as st
from strategies import rules

from life3d.engine import Pattern, World
from life3d.engine.jobs import finish
from life3d.engine.seeds.symmetric_soups import symmetric_soups
from life3d.engine.steppers.kernel import state_digits
from life3d.engine.steppers.orbits import advance_lanes_job, ball, lane_flags, lane_states
from life3d.engine.symmetry_groups import groups


def whole(words, home, lane):
    lanes = np.array([lane])
    batch = home.unfolded(lane_states(words, lanes), lanes)
    return batch.pattern(0) if len(batch) else Pattern()


@given(rules(), st.integers(0, 10**6), st.integers(1, 4))
def test_a_lane_is_exact_unless_it_is_stepped_from_the_rim(rule, seed, generations):
    group = groups(rule.lattice)[seed % len(groups(rule.lattice))]
    home, soups, lane = ball(group, 6), symmetric_soups(group, 4, 0.4, seed, 0, 64), seed % 64
    words = np.zeros((state_digits(rule), *soups.shape), np.uint8)
    words[0] = soups
    start = whole(words, home, lane)
    assert all(Pattern(image) == start for image in group.images(start.cells))
    later, spilled = finish(advance_lanes_job(words, home, rule, generations))
    frames = oracle.run(start, World(rule), generations)
    rim = set(map(tuple, home.sites[home.inner :].tolist()))
    assert lane_flags(spilled)[lane] == any(rim & frame.keys() for frame in frames[:-1])
    assert lane_flags(spilled)[lane] or oracle.as_dict(whole(later, home, lane)) == frames[-1]
