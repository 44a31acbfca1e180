"""The chunk table, against the oracle."""

from dataclasses import replace

import numpy as np
import oracle
import pytest
from baked import bake_of, preset_bake
from hypothesis import given
from hypothesis import strategies as st
from strategies import scenes

from life3d.engine import LifeError, Pattern, Torus, World, presets, soup
from life3d.engine.analysis.kinds import Behaviour
from life3d.engine.film import table as table_module
from life3d.engine.film.bake import analyses_for
from life3d.engine.film.table import MAX_REACH, Header

chunk_sizes = st.sampled_from([1, 8, 4096])
colours = st.sampled_from(["age", "kind"])


def table_of(seed, world, generations, chunk_rows=4096, colour="age"):
    """Only the colour that is asked for is analysed, as in a large run."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(table_module, "CHUNK_ROWS", chunk_rows)
        patch.setattr("life3d.engine.film.bake.FEW_LIFETIMES", -1)
        return bake_of(seed, world, generations, wanted=analyses_for(colour, "grow", False)).table


def rows_read(table, generation):
    return range(*table.index[Header.ENTRIES + 2 * generation :][:2])


def chunk_count(table):
    return len(set(table.index[Header.ENTRIES :: 2].tolist()))


@given(scenes(), st.integers(0, 9), chunk_sizes, colours)
def test_each_generations_rows_are_its_cells_once_each(scene, generations, chunk_rows, colour):
    world, seed = scene
    table = table_of(seed, world, generations, chunk_rows, colour)
    assert table.generations == generations
    for generation, cells in enumerate(oracle.run(seed, world, generations)):
        assert oracle.as_dict(table.cells(generation)) == cells
        assert len(table.rows(generation)) == len(cells)


@given(scenes(), st.integers(0, 9), chunk_sizes, colours)
def test_one_row_speaks_for_a_lifetime_from_its_birth_until_it_has_shrunk_away(scene, generations, chunk_rows, colour):
    world, seed = scene
    table, history = table_of(seed, world, generations, chunk_rows, colour), world.run(seed, generations)
    for generation in range(generations + 1):
        speaking = (table.since <= generation) & (generation < table.until)
        assert np.array_equal(np.sort(table.lifetime[speaking]), np.flatnonzero(history.births <= generation))
        showing = np.flatnonzero(speaking & (generation <= table.death + history.decay))
        assert set(showing.tolist()) <= set(rows_read(table, generation))


@given(scenes(), st.integers(0, 9), chunk_sizes)
def test_the_columns_alone_give_the_history_back(scene, generations, chunk_rows):
    world, seed = scene
    read_back = replace(table_of(seed, world, generations, chunk_rows)).history
    assert list(map(oracle.as_dict, read_back)) == oracle.run(seed, world, generations)


@pytest.mark.parametrize("colour", ["age", "kind"])
@pytest.mark.parametrize(
    ("rule", "sides"), [("4/4/5/M", (12, 12, 12)), ("B2/S/C3", (24, 24, 1)), ("B3/S23", (32, 32, 1))]
)
def test_a_long_run_in_small_chunks_reads_little_and_stays_exact(rule, sides, colour):
    world = World(rule, Torus(*sides))
    seed = world.advance(soup(sides, 0.2, 3), 2)
    table, history = table_of(seed, world, 150, 8, colour), world.run(seed, 150)
    assert chunk_count(table) > 3
    for generation, cells in enumerate(history):
        assert table.cells(generation) == cells and len(table.rows(generation)) == len(cells)
        shrinking = len(history[generation - 1]) if generation else 0
        assert len(rows_read(table, generation)) <= max(8, 4 * (len(cells) + shrinking))


@pytest.mark.slow
def test_generations_past_16_bits():
    glider = presets.load("conway-glider")
    table = table_of(glider.pattern, glider.world, 66_000)
    for generation in (0, 2**15, 2**16 - 1, 2**16, 66_000):
        assert table.cells(generation) == glider.world.advance(glider.pattern, generation)


def test_a_cell_changes_kind_with_its_row():
    bake = preset_bake("figure-10")
    table, impact = bake.table, bake.view.impact
    assert Behaviour.GLIDER in table.kind[table.rows(0)] and Behaviour.ACTIVE not in table.kind[table.rows(0)]
    assert Behaviour.ACTIVE in table.kind[table.rows(impact + 1)]
    assert table.kinds == sorted(set(table.kind.tolist()))


@given(scenes())
def test_the_header_describes_the_world(scene):
    world, seed = scene
    table = table_of(seed, world, 1)
    index, steps = table.index.tolist(), set(oracle.neighbours(world.rule.lattice))

    def offsets(bits):
        return {(n % 3 - 1, n // 3 % 3 - 1, n // 9 - 1) for n in range(27) if bits >> n & 1}

    assert (index[Header.DECAY], index[Header.IS_FCC]) == (world.rule.states - 2, world.rule.lattice.name == "fcc")
    assert offsets(index[Header.NEIGHBOURS]) == steps
    bonds = offsets(index[Header.BONDS])
    opposite = {(-x, -y, -z) for x, y, z in bonds}
    assert not bonds & opposite and bonds | opposite == ({step for step in steps if 0 in step} or steps)
    low, high = (np.add(index[at : at + 3], table.origin).tolist() for at in (Header.WRAP_LOW, Header.WRAP_HIGH))
    if world.space.wraps:
        assert (low, high) == ([0, 0, 0], list(world.space.sides))
    else:
        assert max(low) < -MAX_REACH and min(high) > MAX_REACH


def test_far_cells_keep_their_sites_unless_they_lie_too_far_apart():
    glider = presets.load("4555-glider")
    far = glider.pattern.shift(10**15, -(10**15), 7)
    pair = far | far.shift(10**7, 0, 0)
    assert table_of(pair, glider.world, 8).cells(8) == glider.world.advance(pair, 8)
    with pytest.raises(LifeError, match="8,388,608 sites"):
        table_of(far | far.shift(2 * MAX_REACH + 20, 0, 0), glider.world, 1)


def test_a_run_without_cells_has_no_rows():
    table = table_of(Pattern(), World("4555"), 3)
    assert [table.cells(generation) for generation in range(4)] == list(replace(table).history) == [Pattern()] * 4
