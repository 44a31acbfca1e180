"""Files, meshes and random rules."""

import re
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np

from life3d.engine import Pattern, Rule, soup
from life3d.engine.document import Document
from life3d.engine.formats import as_text, parse, read, write
from life3d.engine.lab.surprise import surprises
from life3d.engine.lattices import Array
from life3d.engine.seeds.voxels import voxelise

from ..harness import Row, command, limit, linear, timed, versus


def _token_loop(text: str) -> Array:
    """RLE as most Python readers take it: a regular expression, and a loop over its matches."""
    cells, x, y = [], 0, 0
    for digits, mark in re.findall(r"(\d*)([bo$])", text.split("\n", 2)[2].replace("\n", "")):
        count = int(digits or 1)
        if mark == "o":
            cells += [(x + step, y, 0) for step in range(count)]
        x, y = (0, y - count) if mark == "$" else (x + count, y)
    return np.array(cells)


def _same_shape(document: Document, cells: Array) -> bool:
    return document.pattern == Pattern(cells - cells.min(axis=0) + document.pattern.bounds[0])


def bench_rle() -> Iterator[Row]:
    for side in (40, 2000):
        pattern = soup((side, side, 1), 0.25, 1)
        text = as_text(Document(pattern=pattern, rule=Rule.parse("Life")))
        ours, theirs = timed(partial(parse, text)), timed(partial(_token_loop, text))
        yield versus(f"Reading RLE of {len(pattern):,} cells", ours, "a loop over tokens", theirs, _same_shape)


def bench_round_trips() -> Iterator[Row]:
    def round_trip(path: Path, pattern: Pattern) -> bool:
        write(path, pattern, Rule.parse("4555"))
        return len(read(path).pattern) == len(pattern)

    usual, tenfold = soup(80, 0.2, 1), soup(172, 0.2, 1)
    with tempfile.TemporaryDirectory() as folder:
        for path in (Path(folder, f"soup{suffix}") for suffix in (".rle3", ".vox", ".npy")):
            timings = (timed(partial(round_trip, path, pattern)) for pattern in (usual, tenfold))
            yield linear(f"Writing and reading {len(tenfold):,} cells as {path.suffix}", *timings)
        convert = ("run", f"{folder}/soup.rle3", "-g", "0", "-o", f"{folder}/soup.vox", "--force")
        yield limit("`life3d run`, from that .rle3 to .vox", timed(partial(command, *convert)).seconds, 2)


def _ball(rings: int) -> Array:
    u, v = np.meshgrid(np.linspace(0, np.pi, rings + 1), np.linspace(0, 2 * np.pi, 2 * rings + 1))
    points = np.stack([np.sin(u) * np.cos(v), np.sin(u) * np.sin(v), np.cos(u)], axis=2)
    a, b, c, d = points[:-1, :-1], points[1:, :-1], points[1:, 1:], points[:-1, 1:]
    return np.concatenate([np.stack([a, b, c], axis=2), np.stack([a, c, d], axis=2)]).reshape(-1, 3, 3)


def bench_voxelising() -> Iterator[Row]:
    usual, tenfold = (timed(partial(voxelise, _ball(rings), side)) for rings, side in ((158, 93), (500, 200)))
    yield linear("Filling a million triangles at resolution 200", usual, tenfold)


def bench_surprise() -> Iterator[Row]:
    yield limit("Finding five lively rules on the cubic lattice", timed(partial(surprises, 5, 7)).seconds, 10)
