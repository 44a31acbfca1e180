"""What a table of numbers means, whether it came as text, as JSON or from NumPy."""

from collections.abc import Mapping, Sequence

import numpy as np

from ..document import Document
from ..errors import LifeError
from ..lattices import MAX_STATES, Array
from ..pattern import Pattern
from .limits import check_population
from .text import quoted_list

# What a column holds, and the names that it goes by. Where a table has several of them, the first here counts.
ROLES = {
    "x": ("x",),
    "y": ("y",),
    "z": ("z", "layer", "plane", "slice", "level", "depth"),
    "state": ("state", "alive", "live", "living", "is_alive", "isalive", "value"),
    "generation": ("generation", "gen", "frame", "step", "tick", "time", "t"),
}
EXACT = 2**53  # the least whole number that a float cannot tell from the next
_COUNTERS = ("", "id", "index")  # columns that only number the rows


def columns_by_role(names: Sequence[str]) -> tuple[dict[str, int], tuple[str, ...]]:
    """The position of each column that is understood, and a note that names the others."""
    plain = [name.strip().lower() for name in names]
    columns = {}
    for role, aliases in ROLES.items():
        if known := [alias for alias in aliases if alias in plain]:
            columns[role] = plain.index(known[0])
    if not {"x", "y"} <= columns.keys() or any(plain.count(plain[column]) > 1 for column in columns.values()):
        raise LifeError("The heading should name one column each for x, y and z")
    others = [name for at, name in enumerate(names) if at not in columns.values() and plain[at] not in _COUNTERS]
    return columns, (f"Skipped the column{'s' if len(others) > 1 else ''} {quoted_list(others)}",) if others else ()


def from_columns(columns: Mapping[str, Array]) -> Document:
    """From integer columns by role. Of several generations, the earliest."""
    check_population(len(columns["x"]))
    notes = []
    cells = np.stack([columns["x"], columns["y"], columns.get("z", np.zeros_like(columns["x"]))]).T
    states, times = columns.get("state"), columns.get("generation")
    if times is not None and len(times) and not (first := times == times.min()).all():
        notes.append(f"Read generation {times.min()}, the first of {len(np.unique(times)):,}")
        cells, states = cells[first], None if states is None else states[first]
    if states is not None:
        cells, states = cells[states != 0], states[states != 0]
    pattern = Pattern(cells, states)
    if len(pattern) < len(cells):
        notes.append(f"{len(cells):,} rows name only {len(pattern):,} different sites")
    return Document(pattern=pattern, notes=tuple(notes))


def is_picture(table: Array) -> tuple[bool, tuple[str, ...]]:
    """Whether a table without a heading is a picture or a list of cells, and a note if it could be either.

    A list has two or three columns. Where it holds only 0 and 1, it is a picture if a row comes twice,
    or if it is square and does not name the origin.
    """
    height, width = table.shape
    if width not in (2, 3):
        return True, ()
    if not height or table.max() > 1 or table.min() < 0:
        return False, ()
    if height > 2**width or len(np.unique(table, axis=0)) < height or (height == width and table.any(axis=1).all()):
        return True, ("Read as a picture in 0 and 1. If each row is a cell, save it as CSV with the heading x,y,z",)
    return False, ("Read each row of 0 and 1 as a cell. If it is a picture, add two columns of zeros",)


def from_grid(grid: Array) -> Pattern:
    """From states indexed [x, y, z], or from a picture indexed [row, column]."""
    if grid.dtype.kind == "f":
        if not ((grid >= 0) & (grid < MAX_STATES) & (grid == np.round(grid))).all():
            raise LifeError(f"A grid holds whole numbers from 0 to {MAX_STATES - 1}. Save a mask such as grid > 0.5")
        grid = grid.astype(np.uint8)
    return Pattern.from_grid(grid[::-1].T if grid.ndim == 2 else grid)


def from_array(array: Array) -> Document:
    """A grid, a picture, or rows of x, y and z."""
    picture, notes = is_picture(array) if array.ndim == 2 else (True, ())
    if not picture:
        listing = from_columns(dict(zip("xyz", array.T, strict=False)))
        names = ", ".join("xyz"[: array.shape[1]])
        notes = notes or (f"Read as a list of {names}, as the array has {array.shape[1]} columns",)
        return Document(pattern=listing.pattern, notes=notes + listing.notes)
    if array.ndim == 2 and array.shape[1] == 4 and array.max(initial=0) > 1:
        notes = ("Read as a picture of states. If each row is a cell, save it as CSV with the heading x,y,z,state",)
    return Document(pattern=from_grid(array), notes=notes)
