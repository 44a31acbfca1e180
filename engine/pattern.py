"""Immutable sets of cells."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from .errors import LifeError
from .lattices import MAX_STATES, Array, Symmetry, Vector, vector
from .packing import Packing, among, distinct, firsts, unravel

MAX_COORDINATE = 10**18


class Pattern:
    """A set of cells. It knows no rule and no time.

    `cells` is a sorted, read-only (n, 3) array. `states` gives each cell's state: 1 is alive,
    and 2 and above are the stages of decay of a multi-state rule. The set operators compare
    sites; where both sides hold one, the left side's state is kept.
    """

    def __init__(self, cells: Iterable[Sequence[int]] | Array = (), states: Any = None) -> None:
        columns = _integers(cells).T
        packing = Packing(columns)
        keys = packing.pack(columns)
        if states is None:
            self._arrays = _frozen(packing.unpack(distinct(keys)).T, None)
            return
        states = np.asarray(states)
        if states.shape != keys.shape or not np.isin(states, np.arange(1, MAX_STATES)).all():
            raise LifeError(f"Each cell needs one state, from 1 to {MAX_STATES - 1}")
        order = np.argsort(keys, kind="stable")
        order = order[firsts(keys[order])]
        self._arrays = _frozen(columns.take(order, axis=1).T, states[order].astype(np.uint8))

    @staticmethod
    def from_sorted(cells: Array, states: Array | None = None) -> Pattern:
        """Adopt int64 cells that are already sorted and distinct, and uint8 states, unchecked."""
        pattern = Pattern.__new__(Pattern)
        pattern._arrays = _frozen(cells, states)
        return pattern

    @staticmethod
    def from_grid(grid: Any, origin: Sequence[int] = (0, 0, 0)) -> Pattern:
        """The cells of an array of states indexed [x, y, z] or [x, y]; 0 is empty."""
        grid = np.asarray(grid)
        if grid.ndim not in (2, 3) or grid.dtype.kind not in "biu":
            raise LifeError("A grid is an array of integers with two or three axes")
        if not grid.size:
            return Pattern()
        if grid.min() < 0 or grid.max() >= MAX_STATES:
            raise LifeError(f"A grid holds states from 0 to {MAX_STATES - 1}")
        slabs = np.array_split(np.atleast_3d(grid), min(len(grid), 8))
        return GridPattern(slabs, vector(_integers([origin])[0]), int(grid.max()))

    @property
    def cells(self) -> Array:
        return self._arrays[0]

    @property
    def states(self) -> Array:
        return self._arrays[1]

    @cached_property
    def top_state(self) -> int:
        return int(self.states.max(initial=1))

    @cached_property
    def bounds(self) -> tuple[Vector, Vector]:
        """The least and greatest coordinate on each axis; zeros if there are no cells."""
        if not self:
            return (0, 0, 0), (0, 0, 0)
        return vector(c.min() for c in self.cells.T), vector(c.max() for c in self.cells.T)

    @property
    def size(self) -> Vector:
        """The sides of the bounding box."""
        return vector(high - low + bool(self) for low, high in zip(*self.bounds, strict=True))

    def grid(self, origin: Sequence[int], shape: Sequence[int]) -> Array:
        """The states in a window, as uint8 indexed [x, y, z]."""
        rows = slice(*np.searchsorted(self.cells[:, 0], (origin[0], origin[0] + shape[0])))
        x, y, z = self.cells[rows].T - np.array(origin)[:, None]
        inside = (y >= 0) & (y < shape[1]) & (z >= 0) & (z < shape[2])
        grid = np.zeros(shape, np.uint8)
        grid.ravel()[((x * shape[1] + y) * shape[2] + z)[inside]] = self.states[rows][inside]
        return grid

    def where(self, keep: Array) -> Pattern:
        """The cells for which the boolean array `keep` is true."""
        return Pattern.from_sorted(self.cells.T.compress(keep, axis=1).T, self.states[keep])

    def shift(self, *by: Any) -> Pattern:
        """Moved by `(x, y, z)`, given as one vector or as three numbers."""
        step = _integers(by if len(by) == 1 else [by])[0]
        return Pattern.from_sorted(_integers(self.cells + step), self.states)

    def transform(self, symmetry: Symmetry) -> Pattern:
        """Turned or mirrored about the origin by one of `SYMMETRIES`."""
        return Pattern(self.cells @ np.array(symmetry).T, self._decay())

    def _decay(self) -> Array | None:
        return self.states if self.top_state > 1 else None

    def _shared(self, other: Pattern) -> Array:
        packing = Packing(np.concatenate([self.cells.T, other.cells.T], axis=1))
        return among(packing.pack(self.cells.T), packing.pack(other.cells.T))

    @staticmethod
    def union(patterns: Iterable[Pattern]) -> Pattern:
        parts = [Pattern(), *patterns]
        decays = any(part.top_state > 1 for part in parts)
        states = np.concatenate([part.states for part in parts]) if decays else None
        return Pattern(np.concatenate([part.cells for part in parts]), states)

    def __or__(self, other: Pattern) -> Pattern:
        return Pattern.union([self, other])

    def __and__(self, other: Pattern) -> Pattern:
        return self.where(self._shared(other))

    def __sub__(self, other: Pattern) -> Pattern:
        return self.where(~self._shared(other))

    def __xor__(self, other: Pattern) -> Pattern:
        return (self - other) | (other - self)

    def __le__(self, other: Pattern) -> bool:
        return bool(self._shared(other).all())

    def __contains__(self, cell: Sequence[int]) -> bool:
        return bool((self.cells == np.asarray(cell)).all(axis=1).any())

    def __iter__(self) -> Iterator[Vector]:
        return map(vector, self.cells.tolist())

    def __len__(self) -> int:
        return len(self.cells)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Pattern):
            return NotImplemented
        return np.array_equal(self.cells, other.cells) and np.array_equal(self.states, other.states)

    def __hash__(self) -> int:
        return hash((self.cells.tobytes(), self.states.tobytes()))

    def __repr__(self) -> str:
        if len(self) > 12 or self.top_state > 1:
            return f"<Pattern of {len(self):,} cells>"
        return f"Pattern({list(self)})"


class GridPattern(Pattern):
    """A dense pattern held as bits. It lists its cells, at 25 bytes each, only when asked."""

    def __init__(self, slabs: Iterable[Array], origin: Vector, top_state: int) -> None:
        """`slabs` are consecutive cuts along x of one grid of states, none above `top_state`."""
        planes, shadows = [], []
        self._population, self.top_state = 0, 1
        for slab in slabs:
            self._population += int(np.count_nonzero(slab))
            if top_state > 1:
                self.top_state = max(self.top_state, int(slab.max()))
                digits = [slab & (1 << bit) for bit in range(top_state.bit_length())]
            else:
                digits = [slab]
            planes.append([np.packbits(digit.reshape(len(slab), -1), axis=1) for digit in digits])
            shadows.append(slab.max(axis=0))
        self._bits = np.concatenate(planes, axis=1)  # [bit of the state, x, packed y and z]
        shadow = np.max(shadows, axis=0)
        self._origin, self._shape = origin, (self._bits.shape[1], *shadow.shape)
        if self._population:
            used = (self._bits.max(axis=(0, 2)), shadow.max(axis=1), shadow.max(axis=0))
            low, high = np.array([np.flatnonzero(line)[[0, -1]] for line in used]).T + origin
            self.bounds = vector(low), vector(high)

    @cached_property
    def _arrays(self) -> tuple[Array, Array]:  # type: ignore[override]
        states = self._slab(0, self._shape[0]).ravel()
        found = np.flatnonzero(states != 0)
        columns = unravel(found, self._shape)
        columns += np.array(self._origin)[:, None]
        return _frozen(columns.T, states[found])

    def _slab(self, start: int, stop: int) -> Array:
        _, height, depth = self._shape
        states = np.unpackbits(self._bits[0, start:stop], axis=1, count=height * depth)
        for bit in range(1, len(self._bits)):
            states |= np.unpackbits(self._bits[bit, start:stop], axis=1, count=height * depth) << bit
        return states.reshape(-1, height, depth)

    def grid(self, origin: Sequence[int], shape: Sequence[int]) -> Array:
        offset = np.subtract(origin, self._origin)
        start, stop = np.maximum(offset, 0), np.minimum(offset + shape, self._shape)
        grid = np.zeros(shape, np.uint8)
        if (start < stop).all():
            _, *rest = map(slice, start, stop)
            grid[tuple(map(slice, start - offset, stop - offset))] = self._slab(start[0], stop[0])[:, *rest]
        return grid

    def __len__(self) -> int:
        return self._population


def _integers(cells: Any) -> Array:
    try:
        array = np.asarray(cells if isinstance(cells, np.ndarray) else list(cells))
    except (TypeError, ValueError):
        raise LifeError("Cells are rows of three integers: x, y, z") from None
    if array.shape in ((0,), (0, 3)):
        return np.empty((0, 3), np.int64)
    if array.ndim != 2 or array.shape[1] != 3 or array.dtype.kind not in "iuf":
        raise LifeError("Cells are rows of three integers: x, y, z")
    if array.dtype.kind == "f" and (array != np.round(array)).any():
        raise LifeError("Cell coordinates must be whole numbers")
    if max(-array.min().item(), array.max().item()) > MAX_COORDINATE:
        raise LifeError("Cell coordinates must lie within 10^18 of the origin")
    return array.astype(np.int64, copy=False)


def _frozen(cells: Array, states: Array | None) -> tuple[Array, Array]:
    if states is None:
        states = np.ones(len(cells), np.uint8)
    cells.flags.writeable = states.flags.writeable = False
    return cells, states
