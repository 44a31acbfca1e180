"""Immutable sets of cells."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from .bits import Bits, slab_shape
from .display.cells import as_layers, summary
from .errors import LifeError
from .lattices import FCC, MAX_STATES, Array, Bounds, Lattice, Symmetry, Vector, vector
from .packing import Packing, among, distinct, firsts

MAX_COORDINATE = 10**18
_ROWS = "Cells are rows of two or three integers: x, y and perhaps z"


class Pattern:
    """A set of cells. It knows no rule and no time.

    `cells` is a sorted, read-only (n, 3) array. `states` gives each cell's state: 1 is alive,
    and 2 and above are the stages of decay of a multi-state rule. The set operators compare
    sites; where both sides hold one, the left side's state is kept. Pairs are taken as (x, y), with z = 0.
    """

    def __init__(self, cells: Iterable[Sequence[int]] | Array = (), states: Any = None) -> None:
        columns = _as_cells(cells).T
        packing = Packing(columns)
        keys = packing.pack(columns)
        if states is None:
            in_order = (keys[1:] > keys[:-1]).all()
            self._arrays = _read_only((columns.copy() if in_order else packing.unpack(distinct(keys))).T, None)
            return
        states = np.asarray(states, dtype=None)
        if states.shape != keys.shape or not np.isin(states, np.arange(1, MAX_STATES, dtype=np.int64)).all():
            raise LifeError(f"Each cell needs one state, from 1 to {MAX_STATES - 1}")
        order = np.argsort(keys, kind="stable")
        order = order[firsts(keys[order])]
        self._arrays = _read_only(columns.take(order, axis=1).T, states[order].astype(np.uint8))

    @staticmethod
    def from_sorted(cells: Array, states: Array | None = None) -> Pattern:
        """Adopt int64 cells that are already sorted and distinct, and uint8 states, unchecked."""
        pattern = Pattern.__new__(Pattern)
        pattern._arrays = _read_only(cells, states)
        return pattern

    @staticmethod
    def from_grid(grid: Any, origin: Sequence[int] = (0, 0, 0)) -> Pattern:
        """The cells of an array of states indexed [x, y, z] or [x, y]; 0 is empty."""
        grid = np.asarray(grid, dtype=None)
        if grid.ndim not in (2, 3) or grid.dtype.kind not in "biu":
            raise LifeError("A grid is an array of integers with two or three axes")
        if not grid.size:
            return Pattern()
        top = int(grid.max())
        if top >= MAX_STATES or (grid.dtype.kind == "i" and grid.min() < 0):
            raise LifeError(f"A grid holds states from 0 to {MAX_STATES - 1}")
        volume = np.atleast_3d(grid)

        def read(corner: Vector, shape: Vector) -> Array:
            return volume[corner[0] : corner[0] + shape[0]].astype(np.uint8, copy=False)

        return GridPattern(Bits.of(read, (0, 0, 0), vector(volume.shape), max(top, 1).bit_length())).shift(origin)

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
    def on_fcc_sites(self) -> bool:
        """Whether every cell has an even x + y + z, as the FCC lattice asks."""
        return bool(FCC.holds(self.cells).all())

    @property
    def bounds(self) -> Bounds:
        """The least and greatest coordinate on each axis; zeros if there are no cells."""
        return self._bounds or ((0, 0, 0), (0, 0, 0))

    @cached_property
    def _bounds(self) -> Bounds | None:
        if not self:
            return None
        x, y, z = self.cells.T
        return vector((x[0], y.min(), z.min())), vector((x[-1], y.max(), z.max()))

    @property
    def size(self) -> Vector:
        """The sides of the bounding box."""
        return vector(high - low + bool(self) for low, high in zip(*self.bounds, strict=True))

    def grid(self, origin: Sequence[int], shape: Sequence[int]) -> Array:
        """The states in a window, as uint8 indexed [x, y, z]."""
        rows = slice(*(bisect_left(self.cells[:, 0], x) for x in (origin[0], origin[0] + shape[0])))
        (x, y, z), states = self.cells[rows].T - np.array(origin, np.int64)[:, None], self.states[rows]
        index, (low, high) = (x * shape[1] + y) * shape[2] + z, self.bounds
        if any(low[axis] < origin[axis] or high[axis] >= origin[axis] + shape[axis] for axis in (1, 2)):
            inside = (y >= 0) & (y < shape[1]) & (z >= 0) & (z < shape[2])
            index, states = index[inside], states[inside]
        grid = np.zeros(shape, np.uint8)
        grid.ravel()[index] = states
        return grid

    def bits(self, origin: Vector, shape: Vector, digits: int) -> Bits:
        """A window as bits, which must not be changed."""
        return Bits.of(self.grid, origin, shape, digits)

    def where(self, keep: Array) -> Pattern:
        """The cells for which the boolean array `keep` is true."""
        return Pattern.from_sorted(self.cells.T.compress(keep, axis=1).T, self.states[keep])

    def shift(self, *by: Any) -> Pattern:
        """Moved by `(x, y, z)`, given as one vector or as separate numbers. Without z, it stays in its planes."""
        step = _as_cells(by if len(by) == 1 else [by])[0]
        _as_cells(step + self.bounds)
        return self._shifted(step)

    def _shifted(self, step: Array) -> Pattern:
        return Pattern.from_sorted((self.cells.T + step[:, None]).T, self.states)

    def transform(self, symmetry: Symmetry) -> Pattern:
        """Turned or mirrored about the origin by one of `SYMMETRIES`."""
        return Pattern(self.cells @ np.array(symmetry, np.int64).T, self._states_if_any_decay())

    def _states_if_any_decay(self) -> Array | None:
        return self.states if self.top_state > 1 else None

    def _is_in(self, other: Pattern) -> Array:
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
        return self.where(self._is_in(other))

    def __sub__(self, other: Pattern) -> Pattern:
        return self.where(~self._is_in(other))

    def __xor__(self, other: Pattern) -> Pattern:
        return (self - other) | (other - self)

    def __le__(self, other: Pattern) -> bool:
        return bool(self._is_in(other).all())

    def __contains__(self, cell: Sequence[int]) -> bool:
        site = np.asarray((*cell, 0) if len(cell) == 2 else cell, dtype=None)
        return bool((self.cells == site).all(axis=1).any())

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
            return f"<Pattern of {summary(self)}>"
        return f"Pattern({list(self)})"

    def __str__(self) -> str:
        """A summary and, if they fit on a screen, the layers."""
        place = f", from {self.bounds[0]}" if self else ""
        return f"Pattern of {summary(self)}{place}\n{as_layers(self)}".rstrip()

    def _repr_svg_(self, lattice: Lattice | None = None) -> str:
        """For Jupyter. What holds a pattern with its rule passes the lattice."""
        from .display.svg import pattern_svg  # which most programs never need

        return pattern_svg(self, lattice)


class GridPattern(Pattern):
    """A dense pattern held as bits. It lists its cells, at 25 bytes each, only when asked."""

    def __init__(self, bits: Bits) -> None:
        self._bits = bits

    @cached_property
    def _arrays(self) -> tuple[Array, Array]:  # type: ignore[override]
        return _read_only(*self._bits.cells())

    @cached_property
    def _bounds(self) -> Bounds | None:
        return self._bits.bounds()

    @cached_property
    def _population(self) -> int:
        return self._bits.population()

    @cached_property
    def top_state(self) -> int:
        return self._bits.top_state()

    @cached_property
    def on_fcc_sites(self) -> bool:
        return self._bits.on_fcc_sites()

    def grid(self, origin: Sequence[int], shape: Sequence[int]) -> Array:
        return self._bits.grid(origin, shape)

    def bits(self, origin: Vector, shape: Vector, digits: int) -> Bits:
        same = self._bits.origin == origin and self._bits.words.shape == (digits, *slab_shape(shape))
        return self._bits if same and self.bounds[1][0] < origin[0] + shape[0] else super().bits(origin, shape, digits)

    def _shifted(self, step: Array) -> Pattern:
        return GridPattern(Bits(self._bits.words, vector(step + self._bits.origin)))

    def __bool__(self) -> bool:
        return self._bounds is not None

    def __len__(self) -> int:
        return self._population


def check_pattern(pattern: object) -> None:
    if not isinstance(pattern, Pattern):
        raise LifeError(
            f"This needs a Pattern, such as Pattern(cells) or read(path).pattern, not a {type(pattern).__name__}"
        )


def check_coordinates(coordinates: Array) -> None:
    if coordinates.size and max(-coordinates.min().item(), coordinates.max().item()) > MAX_COORDINATE:
        raise LifeError("Cell coordinates must lie within 10^18 of the origin")


def _as_cells(cells: Any) -> Array:
    if isinstance(cells, str | bytes):
        raise LifeError("For RLE or any other text, use parse(text).pattern, and for a file, read(path).pattern")
    try:
        array = np.asarray(cells if isinstance(cells, np.ndarray) else list(cells), dtype=None)
    except (TypeError, ValueError):
        raise LifeError(_ROWS) from None
    if array.shape in ((0,), (0, 2), (0, 3)):
        return np.empty((0, 3), np.int64)
    if array.dtype == object and all(isinstance(value, int) for value in array.flat):
        array = array.clip(-(2**62), 2**62).astype(np.int64)  # too large for numpy, and refused below
    if array.ndim != 2 or array.shape[1] not in (2, 3) or array.dtype.kind not in "iuf":
        raise LifeError(_ROWS)
    if array.dtype.kind == "f" and (array != np.round(array)).any():
        raise LifeError("Cell coordinates must be whole numbers")
    check_coordinates(array)
    array = array.astype(np.int64, copy=False)
    return array if array.shape[1] == 3 else np.pad(array, ((0, 0), (0, 1)))


def _read_only(cells: Array, states: Array | None) -> tuple[Array, Array]:
    if states is None:
        states = np.ones(len(cells), np.uint8)
    cells.flags.writeable = states.flags.writeable = False
    return cells, states
