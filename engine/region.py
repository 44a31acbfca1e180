"""A space of any shape, such as the inside of a mesh."""

from __future__ import annotations

import base64
import re
import zlib
from dataclasses import dataclass, field
from functools import cached_property
from math import prod

import numpy as np

from .errors import LifeError
from .lattices import Array
from .pattern import Pattern
from .spaces import Finite

MAX_SITES = 2**27


@dataclass(frozen=True)
class Region(Finite):
    """Some of the sites of a box. The others are dead walls: nothing is ever born there."""

    bits: bytes = field(repr=False, kw_only=True)  # one a site, in the order of `mask`

    @staticmethod
    def of(mask: Array) -> Region:
        """The sites at which an array indexed [x, y, z] is true."""
        if mask.ndim != 3 or mask.size > MAX_SITES:
            raise LifeError(f"A region has three axes and at most {MAX_SITES:,} sites")
        return Region(*mask.shape, bits=np.packbits(mask != 0).tobytes())

    @cached_property
    def mask(self) -> Array:
        """Read-only booleans, indexed [x, y, z]."""
        mask = np.unpackbits(np.frombuffer(self.bits, np.uint8), count=prod(self.sides)).view(bool)
        mask.flags.writeable = False
        return mask.reshape(self.sides)

    @cached_property
    def sites(self) -> Pattern:
        """The mask as a pattern, whose `grid` gives any window of it."""
        return Pattern.from_grid(self.mask)

    def holds(self, cells: Array) -> Array:
        inside = super().holds(cells)
        inside[inside] = self.mask[tuple(cells[inside].T)]
        return inside

    def encode(self) -> str:
        """The whole region as one line of ASCII, which `decode` reads. `str` gives only its size."""
        return f"{self} {base64.b64encode(zlib.compress(self.bits)).decode()}"

    @staticmethod
    def decode(text: str) -> Region:
        if match := re.fullmatch(r"region (\d{1,7})x(\d{1,7})x(\d{1,7}) (\S+)", text.strip()):
            sides = [int(side) for side in match.groups()[:3]]
            size = -(-prod(sides) // 8)
            try:
                bits = zlib.decompressobj().decompress(base64.b64decode(match[4]), min(size, MAX_SITES // 8) + 1)
            except (ValueError, zlib.error):
                bits = b""
            if len(bits) == size:
                return Region(*sides, bits=bits)
        raise LifeError("The region's shape is missing or damaged")
