"""Golly's macrocell format: a quadtree whose equal branches are written once."""

import re

import numpy as np

from ..document import Document
from ..errors import LifeError
from .golly2d import GollyGrid
from .limits import MAX_CELLS, check_population
from .text import LineError, blaming_line, find_line, integers

FIRST_LINE = r"\[M2\]"
_LEAF_LEVEL = 3  # a node of level n is a square of side 2^n
_TOP_LEVEL = 60


def read(text: str) -> Document:
    grid = GollyGrid.stated_in(text)
    if timeline := find_line("#FRAME", text):
        raise LineError(text, timeline.start(), "A recorded timeline is not supported")
    first = find_line(FIRST_LINE + ".*", text)
    # Node 0 is empty at every level.
    levels, populations, children, leaves = [0], [0], [[0] * 4], [0]
    for row in re.compile(r"(?m)^[ \t]*([^#\s].*)").finditer(text, first.end() if first else 0):
        with blaming_line(row):
            if row[1][0] in ".*$":
                level, quarters, bits = _LEAF_LEVEL, [0] * 4, _leaf(row[1].rstrip())
            else:
                (level, *quarters), bits = integers(row[1], 5), 0
                _check_node(level, quarters, levels)
        levels.append(level)
        populations.append(bits.bit_count() + sum(populations[node] for node in quarters))
        children.append([node if populations[node] else 0 for node in quarters])
        leaves.append(bits)
    check_population(min(populations[-1], MAX_CELLS**3))
    half = 1 << max(levels[-1] - 1, 0)
    nodes, x, y = np.array([[len(levels) - 1], [-half], [1 - half]], np.int64)
    tree = np.array(children, np.int64)
    for level in range(levels[-1] - 1, _LEAF_LEVEL - 1, -1):
        parent, quarter = np.nonzero(tree[nodes])
        nodes, x, y = (
            tree[nodes[parent], quarter],
            x[parent] + (quarter % 2 << level),
            y[parent] + (quarter // 2 << level),
        )
    bits_of = np.unpackbits(np.array(leaves, "<u8")[nodes].view(np.uint8), bitorder="little")
    found = np.flatnonzero(bits_of.view(bool))
    return grid.document(text, x[found >> 6] + (found & 7), y[found >> 6] + (found >> 3 & 7), placed=bool(grid.space))


def _leaf(picture: str) -> int:
    """Bit 8 y + x for each cell."""
    if not re.fullmatch(r"([.*]{0,8}\$){0,7}[.*]{0,8}\$?", picture):
        raise LifeError('A leaf is at most 8 rows of 8 ".", "*", each ended by "$"')
    sites = "".join(row.ljust(8, ".") for row in picture.split("$"))
    return int(sites[::-1].replace(".", "0").replace("*", "1"), 2)


def _check_node(level: int, quarters: list[int], levels: list[int]) -> None:
    if level == 1:
        raise LifeError("Multi-state macrocell is not supported. Save the pattern as RLE")
    if level > _TOP_LEVEL:
        raise LifeError("Cell coordinates must lie within 10^18 of the origin")
    if level <= _LEAF_LEVEL or not all(n == 0 or (0 < n < len(levels) and levels[n] == level - 1) for n in quarters):
        raise LifeError("A node's four quarters must be earlier nodes, one level below it")
