"""Two-dimensional RLE, as Golly and LifeWiki write it."""

from dataclasses import replace

import numpy as np

from ..document import Document
from ..errors import LifeError
from ..spaces import Box, Torus
from . import rle_header, runlength
from .golly2d import GollyGrid
from .text import blaming_line, description_comments, find_line, integers

HEADER = r"(?i:(?:(?:rule|y)[ \t]*=.*\b)?x[ \t]*(?:=|:[ \t\d,]*y[ \t]*:).*)"


def read(text: str) -> Document:
    first = find_line(HEADER, text)
    sizes, rule, start, notes = rle_header.read(first) if first else rle_header.Header({}, "", 0, [])
    with blaming_line(first):
        grid = GollyGrid.of(rule) if rule else GollyGrid.stated_in(text, text.find("!", start) + 1 or None)
    (x, rows, _), states, data_notes = runlength.decode(text, start, planes=False)
    size = [int(x.max(initial=0)) + 1, int(rows.max(initial=0)) + 1]
    if grid.space:
        size = [max(side, sizes.get(axis, 0)) for side, axis in zip(size, "xy", strict=True)]
    with blaming_line(placed := find_line(r"#CXRLE.*?Pos[ \t]*=[ \t]*([^A-Za-z\n]*)", text, start)):
        left, top = integers(placed[1], 2) if placed else (-(side // 2) for side in size)
    with blaming_line(first):
        document = grid.document(text, x + left, rows + top, states, placed=bool(placed or grid.space))
    return replace(document, notes=(*notes, *data_notes))


def write(document: Document) -> tuple[bytes, list[str]]:
    pattern, rule, space = document.pattern, document.rule, document.space
    (left, _, floor), (_, top, ceiling) = pattern.bounds
    if floor or ceiling or (rule and not rule.lattice.flat):
        raise LifeError("RLE holds one plane under a 2D rule. Save this pattern as .rle3")
    x, y, z = pattern.cells.T
    data = runlength.encode(
        np.stack([x - left, top - y, z]), pattern.states, (rule.states if rule else pattern.top_state + 1) > 2
    )
    heading, notes = f"x = {pattern.size[0]}, y = {pattern.size[1]}", []
    if rule:
        survive, birth = ("".join(map(str, sorted(counts))) for counts in (rule.survive, rule.birth))
        heading += ", rule = " + (f"B{birth}/S{survive}" if rule.states == 2 else f"{survive}/{birth}/{rule.states}")
    if rule and isinstance(space, Box | Torus):
        heading += f":{'T' if space.wraps else 'P'}{space.width},{space.height}"
        left, top = left - space.width // 2, top - (space.height - 1) // 2
    elif space:
        notes.append(f"RLE cannot keep the {space}")
    return "\n".join([f"#CXRLE Pos={left},{-top}", *description_comments(document), heading, data]).encode(), notes
