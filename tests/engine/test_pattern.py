"""Patterns, listed or held as bits, against Python's sets."""

import numpy as np
import oracle
import pytest
from hypothesis import given
from hypothesis import strategies as st
from strategies import patterns, vectors

from life3d.engine import SYMMETRIES, LifeError, Pattern

grids = st.builds(
    lambda shape, top, fill, seed: (
        np.random.default_rng(seed).integers(1, top + 1, shape) * (np.random.default_rng(seed + 1).random(shape) < fill)
    ),
    st.tuples(st.integers(1, 20), st.integers(1, 5), st.integers(1, 5)),
    st.sampled_from([1, 2, 5, 255]),
    st.sampled_from([0, 0.02, 0.5, 1]),
    st.integers(0, 99),
)


@given(patterns, patterns, st.sampled_from([0, 10**18 - 3]))
def test_set_operators(a, b, far):
    a, b = a | b.shift(far, -far, far), b | a.shift(-far, far, far)
    left, right = set(a), set(b)
    assert list(a | b) == sorted(left | right)
    assert list(a & b) == sorted(left & right)
    assert list(a - b) == sorted(left - right)
    assert list(a ^ b) == sorted(left ^ right)
    assert (a <= b) == (left <= right)
    assert ((0, 0, 0) in a) == ((0, 0, 0) in left)


@given(grids, vectors, vectors, st.tuples(*[st.integers(1, 30)] * 3))
def test_bits_and_lists_are_the_same_pattern(grid, origin, corner, shape):
    cells = {tuple((np.array(site) + origin).tolist()): state for site, state in np.ndenumerate(grid) if state}
    listed, held = Pattern(cells, list(cells.values())), Pattern.from_grid(grid, origin)
    window = np.zeros(shape, np.uint8)
    for site, state in cells.items():
        if ((at := np.subtract(site, corner)) >= 0).all() and (at < shape).all():
            window[tuple(at)] = state
    for pattern in (held, listed):
        assert (len(pattern), bool(pattern)) == (len(cells), bool(cells))
        assert pattern.top_state == max(cells.values(), default=1)
        assert pattern.on_fcc_sites == all(sum(site) % 2 == 0 for site in cells)
        assert pattern.bounds == tuple(tuple(map(end, zip(*cells or [(0, 0, 0)], strict=True))) for end in (min, max))
        assert np.array_equal(pattern.grid(corner, shape), window)
        assert list(oracle.as_dict(pattern).items()) == sorted(cells.items())
    assert held == listed
    assert hash(held) == hash(listed)
    assert held.shift(corner) == listed.shift(*corner)


@given(vectors)
def test_an_fcc_grid_is_even_only_where_it_should_be(origin):
    grid = np.indices((19, 4, 5)).sum(axis=0) % 2 == 0
    assert Pattern.from_grid(grid, origin).on_fcc_sites == (sum(origin) % 2 == 0)


@given(patterns, st.sampled_from(SYMMETRIES))
def test_transform(pattern, symmetry):
    assert set(pattern.transform(symmetry)) == {tuple(np.dot(symmetry, cell).tolist()) for cell in pattern}


def test_the_left_side_keeps_its_states():
    a, b = Pattern([(0, 0, 0), (1, 0, 0)], [3, 1]), Pattern([(2, 0, 0), (0, 0, 0)], [4, 2])
    assert oracle.as_dict(a | b) == {(0, 0, 0): 3, (1, 0, 0): 1, (2, 0, 0): 4}
    assert oracle.as_dict(b & a) == {(0, 0, 0): 2}
    assert a != Pattern(a.cells)


@pytest.mark.parametrize("dtype", [np.int64, np.int8, np.uint64, float])
def test_a_pattern_shares_nothing_with_its_input(dtype):
    cells, grid = np.array([[0, 0, 0], [1, 2, 3]], dtype, order="F"), np.ones((8, 1, 1), np.uint8)
    listed, held = Pattern(cells), Pattern.from_grid(grid)
    cells[:], grid[:] = 7, 0
    assert list(listed) == [(0, 0, 0), (1, 2, 3)]
    assert len(held) == 8
    with pytest.raises(ValueError, match="read-only"):
        listed.cells[0] = 1


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: Pattern([(1, 2, 3, 4)]), "three integers"),
        (lambda: Pattern("bo$2bo$3o!"), "use parse"),
        (lambda: Pattern([(1, 2, 3), (1, 2)]), "three integers"),
        (lambda: Pattern([("a", "b", "c")]), "three integers"),
        (lambda: Pattern([(0.5, 0, 0)]), "whole"),
        (lambda: Pattern([(float("nan"), 0, 0)]), "whole"),
        (lambda: Pattern([(float("inf"), 0, 0)]), "within"),
        (lambda: Pattern([(-(2**63), 0, 0)]), "within"),
        (lambda: Pattern([(10**30, 0, 0)]), "within"),
        (lambda: Pattern([(10**18, 0, 0)]).shift(1, 0, 0), "within"),
        (lambda: Pattern.from_grid([[1], [1]], (10**18, 0, 0)), "within"),
        (lambda: Pattern([(0, 0, 0)], [0]), "one state"),
        (lambda: Pattern([(0, 0, 0)], [1, 1]), "one state"),
        (lambda: Pattern.from_grid([1, 0]), "two or three axes"),
        (lambda: Pattern.from_grid([[256]]), "states from 0"),
        (lambda: Pattern.from_grid([[-1]]), "states from 0"),
    ],
)
def test_bad_input_is_named(make, message):
    with pytest.raises(LifeError, match=message):
        make()
