"""What is needed of a pattern to show it, and the pattern as text."""

from collections.abc import Sequence
from typing import Protocol

import numpy as np

from ..lattices import CUBIC, FCC, MAX_STATES, SQUARE, Array, Bounds, Lattice, Vector
from .tables import counted

COLUMNS, LINES = 80, 40  # the most that a pattern prints
_GUTTER = "   "  # between layers
_MARKS = np.array(list(".O23456789abcdefghijklmnopqrstuvwxyz".ljust(MAX_STATES, "+")), str)  # by state


class Cells(Protocol):
    """A `Pattern`, which lies in the layer above so that it can show itself."""

    @property
    def cells(self) -> Array: ...
    @property
    def states(self) -> Array: ...
    @property
    def top_state(self) -> int: ...
    @property
    def on_fcc_sites(self) -> bool: ...
    @property
    def bounds(self) -> Bounds: ...
    @property
    def size(self) -> Vector: ...
    def grid(self, origin: Sequence[int], shape: Sequence[int]) -> Array: ...
    def __len__(self) -> int: ...


def likely_lattice(*patterns: Cells) -> Lattice:
    """A pattern knows no rule. One or two cells lie on FCC sites too easily for that to mean anything."""
    if not any(corner[2] for pattern in patterns for corner in pattern.bounds):
        return SQUARE
    return FCC if sum(map(len, patterns)) > 2 and all(pattern.on_fcc_sites for pattern in patterns) else CUBIC


def summary(pattern: Cells, times: str = "x") -> str:
    """Such as `10 cells in 4 x 4 x 2`."""
    if not len(pattern):
        return "0 cells"
    is_flat = not any(corner[2] for corner in pattern.bounds)
    sides = f" {times} ".join(f"{side:,}" for side in pattern.size[: 2 if is_flat else 3])
    return f"{counted(len(pattern), 'cell')} in {sides}"


def as_layers(pattern: Cells) -> str:
    """The planes side by side, from the lowest, each seen from above. Empty if they would not fit on a screen."""
    (width, height, depth), corner = pattern.size, pattern.bounds[0]
    column = max(width, *(len(_label(z)) for _, _, z in pattern.bounds))
    across = (COLUMNS + len(_GUTTER)) // (column + len(_GUTTER))
    if not len(pattern) or not across or -(-depth // across) * (height + 2) > LINES:
        return ""
    planes = _MARKS[pattern.grid(corner, pattern.size)].T[:, ::-1]
    layers = [[_label(z), *map("".join, plane)] for z, plane in enumerate(planes, corner[2])]
    if depth == 1 and not corner[2]:
        return "\n".join(layers[0][1:])
    bands = (zip(*layers[first : first + across], strict=True) for first in range(0, depth, across))
    return "\n\n".join(
        "\n".join(_GUTTER.join(row.ljust(column) for row in rows).rstrip() for rows in band) for band in bands
    )


def _label(z: int) -> str:
    return f"z={z}"
