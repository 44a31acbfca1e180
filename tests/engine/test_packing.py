from math import prod

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from life3d.engine import LifeError
from life3d.engine.packing import Packing, among, distinct, narrowed, unravel

coordinates = st.builds(int.__add__, st.sampled_from([0, 10**6, -(10**17), 10**18]), st.integers(-9, 0))
points = st.lists(st.tuples(*[coordinates] * 3), min_size=1, max_size=20)
numbers = st.lists(st.integers(-20, 20))


@given(points, st.tuples(*[st.integers(-4, 4)] * 3))
def test_keys_sort_as_points_do_and_steps_add_strides(points, step):
    columns = np.array(sorted(set(points))).T
    packing = Packing(columns, (4,))
    keys = packing.pack(columns)
    assert (np.diff(keys) > 0).all()
    assert np.array_equal(packing.unpack(keys + np.dot(step, packing.strides)).T, columns.T + step)


@given(st.lists(points, min_size=1, max_size=4))
def test_one_packing_serves_several_sets(sets):
    parts = [np.array(points).T for points in sets]
    packing = Packing.of_all(parts)
    for part in parts:
        assert np.array_equal(packing.unpack(packing.pack(part)), part)


def test_columns_of_32_bits_may_span_more_than_they_can_hold():
    columns = np.tile(np.array([-(2**31), 2**31 - 2, 2**31 - 1], np.int32), (3, 1))
    packing = Packing(columns, (1,))
    keys = packing.pack(columns)
    assert keys[0] < keys[1] < keys[2] and packing.unpack(keys).tolist() == columns.tolist()


def test_the_reach_shrinks_to_fit_and_then_gives_up():
    diagonal = np.tile(np.arange(1000, dtype=np.int64) * 10**9, (3, 1))
    assert Packing(diagonal, (4096, 256, 1)).reach == 256
    with pytest.raises(LifeError, match="scattered"):
        Packing(diagonal, (4096,))


@pytest.mark.parametrize("shape", [(7, 11, 13), (2**11, 2**11, 2**10 - 1), (2**11, 2**11, 2**10), (1, 2**32, 1)])
def test_unravel(shape):
    indices = np.linspace(0, prod(shape) - 1, 600).astype(np.int64)
    assert np.array_equal(unravel(indices, shape), np.unravel_index(indices, shape))


@given(numbers, numbers)
def test_distinct_and_among(keys, others):
    ordered = distinct(np.array(others, np.int64))
    assert ordered.tolist() == sorted(set(others))
    assert among(np.array(keys, np.int64), ordered).tolist() == [key in others for key in keys]


@pytest.mark.parametrize("values", [[], [255], [256], [-1, 255], [-129, 3], [-1, 2**16], [2**31 - 1]])
def test_narrowed_integers_keep_their_values(values):
    narrow = narrowed(np.array(values, np.int32))
    assert narrow.tolist() == values and (narrow.itemsize == 1) == (values in ([], [255]))
