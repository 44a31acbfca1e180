"""What form is it, in any orientation?

Turn the pattern by every symmetry of its lattice, and count each image from its own corner. Two patterns are alike
if they have the same images, so the least image stands for them all.

Call `image_hashes` to compare patterns: for 500 objects it was five times as quick as `standard_form`. Call
`standard_form` where the answer is shown or stored: it is exact, and does not depend on how cells are hashed.
"""

from collections.abc import Iterator
from functools import cache

import numpy as np

from ..batch import Batch, hash_columns
from ..lattices import MAX_STATES, Array, Lattice, Symmetry
from ..pattern import Pattern

# Cells times symmetries. Small patterns took 13 times as long one symmetry at a time, and a large batch a quarter
# longer all at once.
_CELLS_AT_ONCE = 20_000


@cache
def symmetry_matrices(lattice: Lattice) -> Array:
    """The lattice's symmetries as one read-only array, [symmetry, row, column]."""
    matrices = np.array(lattice.symmetries, np.int64)
    matrices.flags.writeable = False
    return matrices


@cache
def symmetry_products(lattice: Lattice) -> Array:
    """[s, t]: the index of the symmetry that does t, then s."""
    matrices = symmetry_matrices(lattice)
    indices = {matrix.tobytes(): index for index, matrix in enumerate(matrices)}
    return np.array([[indices[product.tobytes()] for product in matrix @ matrices] for matrix in matrices], np.int64)


def standard_form(pattern: Pattern, lattice: Lattice) -> tuple[bytes, Symmetry]:
    """The least image as bytes, and a symmetry that gives it. Species codes are made of these bytes."""
    images: list[bytes] = []
    for turned in _turned(pattern.cells.T, lattice):
        turned -= turned.min(axis=2, keepdims=True)
        x, y, z = turned.swapaxes(0, 1)
        side = int(turned.max()) + 1
        keys = np.sort(((x * side + y) * side + z) * MAX_STATES + pattern.states, axis=1)
        images += [row.tobytes() for row in np.insert(keys, 0, side, axis=1).astype(">i8")]
    return min(zip(images, lattice.symmetries, strict=True))


def image_hashes(batch: Batch, lattice: Lattice) -> Array:
    """[symmetry, pattern]: what the batch's `hashes` would be after each symmetry."""
    hashes = []
    for turned in _turned(batch.columns, lattice):
        turned -= np.minimum.reduceat(turned, batch.starts, axis=2).repeat(batch.sizes, axis=2)
        of_cells = hash_columns(*turned.swapaxes(0, 1), batch.states)
        hashes.append(np.add.reduceat(of_cells, batch.starts, axis=1, dtype=np.uint64))
    return np.concatenate(hashes)


def _turned(columns: Array, lattice: Lattice) -> Iterator[Array]:
    """[symmetry, axis, cell]: the cells under every symmetry, a few symmetries at a time."""
    matrices, at_once = symmetry_matrices(lattice), max(1, _CELLS_AT_ONCE // columns.shape[1])
    for first in range(0, len(matrices), at_once):
        yield matrices[first : first + at_once] @ columns
