"""The check that refuses numpy's default integer."""

import pytest
from integers import faults


@pytest.mark.parametrize(
    ("wrong", "right"),
    [
        ("np.arange(3)", "np.arange(3, dtype=np.int64)"),
        ("np.arange(0, 9, 3)", "np.arange(0, 9, 3, np.int64)"),
        ("np.array(sides)", "np.array(sides, np.int64)"),
        ("np.asarray(given)", "np.asarray(given, dtype=None)"),
        ("np.full(3, -1)", "np.full(3, -1, np.int8)"),
        ("np.indices(shape)", "np.indices(shape, np.int64)"),
        ("np.cumsum(heads)", "np.cumsum(heads, dtype=np.int64)"),
        ("np.prod(shape)", "math.prod(shape)"),
        ("heads.sum(axis=1)", "heads.sum(axis=1, dtype=np.int64)"),
        ("np.diff(keys).cumsum()", "np.diff(keys).cumsum(dtype=np.int64)"),
        ("np.add.reduceat(heads, starts)", "np.maximum.reduceat(heads, starts)"),
        ("np.multiply(step, laps)", "np.multiply(words, mask, words)"),
        ("np.zeros(3, int)", "np.zeros(3, float)"),
        ("np.eye(3, dtype=int)", "np.eye(3)"),
        ("np.round(points).astype(int)", "isinstance(points, int)"),
        ("np.empty(3, np.int_)", "np.empty(3, np.intp)"),
        ("np.ogrid[:3, :3]", "np.ix_(x, y)"),
        ("np.where(heads, 1, -1)", "np.where(heads, keys, -1)"),
        ("np.random.randint(9)", "random.randint(0, 9)"),
    ],
)
def test_each_source_of_the_default_integer_is_found_on_its_line(wrong, right):
    assert [line for line, _ in faults(f"{right}\n{wrong}\n{right}")] == [2]
