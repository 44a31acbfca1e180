"""NumPy arrays: a grid of states indexed [x, y, z], a picture indexed [row, column], or rows of x, y, z."""

import warnings
from io import BytesIO
from math import prod
from tokenize import TokenError

import numpy as np

from ..document import Document
from ..errors import LifeError
from ..lattices import Array
from ..spaces import Finite
from . import tables
from .limits import MAX_BYTES

MAGIC = b"\x93NUMPY"
_MAX_SITES = MAX_BYTES - 1024  # leaves room for the header


def read(data: bytes) -> Document:
    return tables.from_array(_array(data))


def _array(data: bytes) -> Array:
    """Unlike `np.load`, this allocates nothing on the header's word."""
    stream = BytesIO(data)
    try:
        old = np.lib.format.read_magic(stream) == (1, 0)
        with warnings.catch_warnings(action="ignore"):
            shape, fortran, dtype = (
                np.lib.format.read_array_header_1_0 if old else np.lib.format.read_array_header_2_0
            )(stream)
    except (ValueError, TypeError, SyntaxError, TokenError):
        raise LifeError("The array's header is damaged") from None
    if dtype.kind not in "biuf" or len(shape) not in (2, 3):
        raise LifeError(f"A grid is numbers on two or three axes, but this is {dtype.name} on {len(shape)}")
    if not 0 <= min(shape) <= max(shape) <= MAX_BYTES or prod(shape) * dtype.itemsize > len(data) - stream.tell():
        raise LifeError(f"The file is too short for an array of shape {shape}")
    if not prod(shape):
        return np.zeros((0, 0, 0), np.uint8)
    return np.frombuffer(data, dtype, prod(shape), stream.tell()).reshape(shape, order="F" if fortran else "C")


def write(document: Document) -> tuple[bytes, list[str]]:
    """The whole of a finite space, or else the pattern's bounding box."""
    pattern, rule = document.pattern, document.rule
    origin, shape = list(pattern.bounds[0]), list(pattern.size)
    if isinstance(document.space, Finite) and prod(document.space.sides) <= _MAX_SITES:
        origin, shape = [0, 0, 0], list(document.space.sides)
    elif rule and rule.lattice.is_fcc and sum(origin) % 2:  # the indices of the cells must stay FCC sites
        origin[0], shape[0] = origin[0] - 1, shape[0] + 1
    if prod(shape) > _MAX_SITES:
        raise LifeError(f"The grid would have {prod(shape):,} sites, and the limit is {_MAX_SITES:,}. Save it as .rle3")
    stream = BytesIO()
    np.save(stream, pattern.grid(origin, shape))
    return stream.getvalue(), [f"An array cannot keep the rule, {rule}"] if rule else []
