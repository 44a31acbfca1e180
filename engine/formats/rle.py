"""Two-dimensional RLE, as Golly and LifeWiki write it."""

from dataclasses import replace

import numpy as np

from ..document import Document
from ..errors import LifeError
from ..spaces import Box, Torus
from . import runs
from .plane import Plane
from .text import at, comments, integers, line

HEADER = r"(?i:x[ \t]*=.*)"


def read(text: str) -> Document:
    header = line(HEADER, text)
    start = header.end() if header else 0
    named = line(r"(?i:x[ \t]*=.*?rule[ \t]*=(.*))", text, start)
    # XLife's `#R 3 4` is a position.
    plane = Plane.parse(named or line(r"#[rR][ \t]+(?![-+]?\d+[ \t]+[-+]?\d+\s)(.*)", text, start or None))
    (x, rows, _), states, finished = runs.decode(text, start, planes=False)
    size = [int(x.max(initial=0)) + 1, int(rows.max(initial=0)) + 1]
    if declared := line(r"(?i:x\s*=\s*([0-9]{1,9})[\s,]*y\s*=\s*([0-9]{1,9})\b)", text, start):
        size = [
            max(side, int(claim) if plane.space else 0) for side, claim in zip(size, declared.groups(), strict=True)
        ]
    with at(placed := line(r"#CXRLE.*?Pos[ \t]*=[ \t]*([^A-Za-z\n]*)", text, start)):
        left, top = integers(placed[1], 2) if placed else (-(side // 2) for side in size)
    with at(header):
        document = plane.document(text, x + left, rows + top, states, placed=bool(placed or plane.space))
    return document if finished else replace(document, notes=(runs.UNFINISHED,))


def write(document: Document) -> tuple[bytes, list[str]]:
    pattern, rule, space = document.pattern, document.rule, document.space
    (left, _, floor), (_, top, ceiling) = pattern.bounds
    if floor or ceiling or (rule and not rule.lattice.flat):
        raise LifeError("RLE holds one plane under a 2D rule. Save this pattern as .rle3")
    x, y, z = pattern.cells.T
    data = runs.encode(
        np.stack([x - left, top - y, z]), pattern.states, (rule.states if rule else pattern.top_state + 1) > 2
    )
    header, notes = f"x = {pattern.size[0]}, y = {pattern.size[1]}", []
    if rule:
        survive, birth = ("".join(map(str, sorted(counts))) for counts in (rule.survive, rule.birth))
        header += ", rule = " + (f"B{birth}/S{survive}" if rule.states == 2 else f"{survive}/{birth}/{rule.states}")
    if rule and isinstance(space, Box | Torus):
        header += f":{'T' if space.wraps else 'P'}{space.width},{space.height}"
        left, top = left - space.width // 2, top - (space.height - 1) // 2
    elif space:
        notes.append(f"RLE cannot keep the {space}")
    return "\n".join([f"#CXRLE Pos={left},{-top}", *comments(document), header, data]).encode(), notes
