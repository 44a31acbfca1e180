"""Which cells the camera is asked to keep in view."""

import numpy as np
import pytest
from baked import bake_of, preset_bake
from hypothesis import given
from hypothesis import strategies as st
from strategies import scenes

from life3d.engine import Box, Pattern, Slab, World, presets
from life3d.engine.film import framing
from life3d.engine.film.framing import Shown
from life3d.engine.hints import CHOICES

CONWAY = World("B3/S23")
BLOCK = Pattern([(0, 0, 0), (1, 0, 0), (0, 1, 0), (1, 1, 0)])
GLIDER = Pattern([(6, 5, 0), (7, 6, 0), (5, 7, 0), (6, 7, 0), (7, 7, 0)])  # leaves the block, towards +x and +y


def moments_of(table, move, stack=0):
    """One pattern for each generation."""
    times = np.arange(table.generations + 1.0)
    return [Pattern(np.round(cells) + table.origin) for cells in framing.moments(table, times, move, Shown(stack))]


@given(scenes(), st.integers(0, 6), st.sampled_from(list(CHOICES["camera"])), st.integers(0, 3), st.integers(0, 8))
def test_there_is_always_something_to_look_at(scene, generations, move, stack, ribbons):
    world, seed = scene
    table = bake_of(seed, world, generations).table
    moments = framing.moments(table, np.linspace(0, generations, 7), move, Shown(stack, ribbons, sheets=True))
    assert len(moments) == 7
    assert all(len(cells) and cells.shape[1] == 3 and np.isfinite(cells).all() for cells in moments)


@pytest.mark.parametrize("move", ["orbit", "still", "collision"])
def test_a_moment_holds_its_generation_and_the_two_beside_it(move):
    seed = presets.load("r-pentomino").pattern
    history = CONWAY.run(seed, 30)
    for generation, cells in enumerate(moments_of(bake_of(seed, CONWAY, 30).table, move)):
        assert cells == Pattern.union(history[max(generation - 1, 0) : generation + 2])


def test_a_glider_is_let_go_once_it_is_clear_of_the_rest():
    moments = moments_of(bake_of(BLOCK | GLIDER, CONWAY, 80).table, "orbit")
    assert (moments[0] >= BLOCK | GLIDER) and moments[-1] == BLOCK


def test_following_leaves_the_rest_behind():
    moments = moments_of(bake_of(BLOCK | GLIDER, CONWAY, 80).table, "follow")
    assert all(cells <= moment for cells, moment in zip(CONWAY.run(GLIDER, 80), moments, strict=True))
    assert not moments[-1] & BLOCK


def test_a_collision_ends_on_all_its_paths_and_moves_in_on_its_impact():
    table = preset_bake("figure-10").table
    moments = framing.moments(table, np.arange(41.0), "collision", Shown(ribbons=1000))
    start, impact, end = (np.linalg.norm(np.ptp(moments[generation], axis=0)) for generation in (0, 13, 40))
    assert impact < 0.75 * start < 0.75 * end


def test_sheets_are_shown_whole_unless_the_cells_would_be_lost_on_them():
    bake = preset_bake("gun-between-barriers")
    cells = framing.moments(bake.table, np.arange(3.0), "rise", Shown(sheets=True))[0]
    assert np.ptp(cells, axis=0).tolist() == [*bake.scenario.barriers.size[:2], 5]
    table = bake_of(GLIDER | GLIDER.shift(0, 0, 1), World("5766", Slab(4)), 400).table
    assert np.ptp(framing.moments(table, np.arange(3.0), "rise", Shown(sheets=True))[0], axis=0).tolist() == [2, 3, 5]


def test_after_the_last_death_the_camera_stays():
    seed = Pattern([(0, 0, 0), (9, 0, 0)])
    assert moments_of(bake_of(seed, CONWAY, 5).table, "orbit") == [seed] * 6


def test_a_stack_is_framed_from_its_lowest_layer_to_its_highest():
    assert moments_of(bake_of(BLOCK, CONWAY, 20).table, "orbit", stack=5)[-1].bounds == ((0, 0, 15), (1, 1, 20))


def test_barriers_are_left_out():
    bake = preset_bake("gun-between-barriers")
    assert not moments_of(bake.table, "orbit")[0] & bake.scenario.barriers


def test_paths_lead_from_the_impact_to_where_gliders_came_from_and_to_where_they_go():
    assert (4 * framing.paths(preset_bake("figure-10").table)).round(6).tolist() == [[0, 1, 1], [-1, 0, 1]]
    assert framing.paths(bake_of(BLOCK, CONWAY, 9).table).shape == (0, 3)


@pytest.mark.parametrize(
    ("space", "low", "high"), [(None, (5, 5, 0), (9, 9, 0)), (Box(20, 30), (0, 0, 0), (19, 29, 0))]
)
def test_the_extent_is_the_walls_or_else_every_cell(space, low, high):
    world = World("B3/S23", space)
    table = bake_of(GLIDER, world, 8).table
    assert np.array_equal(
        framing.extent(table, world.space, Shown()) + table.origin, [np.add(low, -0.5), np.add(high, 0.5)]
    )
