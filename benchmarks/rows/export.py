"""Fusing cells for printing."""

from collections.abc import Iterator
from functools import partial

from life3d.engine import CUBIC, FCC, Pattern, soup
from life3d.engine.formats import stl
from life3d.engine.formats.fusing import fuse
from life3d.engine.jobs import finish

from ..harness import Row, limit, linear, timed


def _printed(pattern: Pattern) -> bytes:
    return finish(stl.encoding(fuse(pattern), 4))


def bench_fusing() -> Iterator[Row]:
    for lattice, name, sides in ((CUBIC, "cubes", (37, 80)), (FCC, "FCC cells", (46, 100))):
        usual, tenfold = (soup(side, 0.2, 1, lattice) for side in sides)
        timings = (timed(partial(fuse, pattern, lattice)) for pattern in (usual, tenfold))
        yield linear(f"Fusing {len(tenfold):,} {name} into a watertight solid", *timings)
    pattern = soup(80, 0.2, 1)
    yield limit(f"From {len(pattern):,} cubes to an STL", timed(partial(_printed, pattern)).seconds, 2)
