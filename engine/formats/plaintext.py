"""Patterns drawn with a character for each site: plaintext `.cells`, the blocks of Life 1.05, and layers of either."""

import re
from dataclasses import replace

import numpy as np

from ..centring import centred
from ..document import Document
from ..errors import LifeError
from ..lattices import CUBIC, Array
from ..pattern import Pattern
from ..rules import Rule
from ..spaces import CONWAY
from .file_rules import is_3d_rule, stated_rule, with_stated_rule
from .golly2d import GollyGrid
from .limits import check_population
from .text import LineError, blaming_line, blank_comments, find_line, integers, read_description

ROW = r"[.*OoXx]+[ \t]*$"
LABEL = r"(?i:[#!]?[-= \t]*+(?:layer|plane|slice|level|z)[ \t]*[=:]?[ \t]*(-?[0-9]{1,9})[-=: \t]*$)"
_OPENING = 4096  # characters within which the first layer's label comes
_LIVE = "*OoXx"
_OTHER_MARKS = (".#", "01", ".1", "-#")  # for empty and live sites
_ROW_IN_ANY_MARKS = re.compile(r"(?m)^[ \t]*+(?:([-.#01]{2,})[ \t]*$|[^#!\s].*)")
_AS_ROWS = 'Read each empty line as an empty row. If they part layers, add a 3D rule, as in "!Rule: 4555"'


def with_standard_marks(text: str) -> str:
    """A picture in other marks, such as `.#.` or `010`, in `.` and `O`. Any other text stays as it is."""
    first = next((row for row in _ROW_IN_ANY_MARKS.finditer(text, 0, _OPENING) if not find_line(LABEL, row[0])), None)
    if not first or not first[1]:
        return text
    for marks in _OTHER_MARKS:
        row = re.compile(rf"(?m)^([ \t]*[{marks}]+[ \t]*)$")
        if not first[1].strip(marks) and not blank_comments(_without_labels(row.sub("", text)), "#!").strip():
            pieces = row.split(text)
            pieces[1::2] = [piece.translate(str.maketrans(marks, ".O")) for piece in pieces[1::2]]
            return "".join(pieces)
    return text


def _without_labels(text: str) -> str:
    return re.sub(rf"(?m)^[ \t]*+{LABEL}", lambda found: " " * len(found[0]), text)


def read(text: str) -> Document:
    check_population(sum(map(text.count, _LIVE)) - sum(map(len, re.findall(r"[!#].*", text))))
    if blocks := list(re.finditer(r"(?m)^[ \t]*#P\b(.*)", text)):
        return _from_blocks(text, blocks)
    labels = list(re.finditer(rf"(?m)^[ \t]*+{LABEL}", text)) if find_line(LABEL, text, _OPENING) else []
    stated = stated_rule(text)
    if len(labels) > 1 or (labels and labels[0][0].lstrip()[0] not in "#!"):
        return _from_layers(text, _labelled(text, labels))
    if stated and is_3d_rule(stated[1]):
        return _from_layers(text, dict(enumerate(_paragraphs(text))))
    doubtful = _may_be_layers(text)
    if doubtful and stated and ":" not in stated[1]:
        with blaming_line(stated):
            Rule.parse(stated[1], replacing=CONWAY)  # refuses B5/S45, which is as likely 3D
    x, rows = _cells(text, 0, len(text))
    document = GollyGrid.stated_in(text).document(text, x, rows, placed=False)
    return replace(document, notes=(_AS_ROWS,)) if doubtful and not stated else document


def _from_blocks(text: str, blocks: list[re.Match[str]]) -> Document:
    starts = [0, *(block.end() for block in blocks), len(text)]
    parts = [_cells(text, starts[0], starts[1])]
    for block, start, stop in zip(blocks, starts[1:], starts[2:], strict=False):
        with blaming_line(block):
            corner = integers(block[1].strip() or "0 0", 2)
        parts.append(_cells(text, start + 1, stop) + np.array(corner, np.int64)[:, None])
    x, rows = np.concatenate(parts, axis=1)
    return GollyGrid.stated_in(text).document(text, x, rows)


def _paragraphs(text: str) -> list[tuple[int, int]]:
    """Where each group of lines starts and stops, leaving out those that are only comments."""
    paragraphs = re.finditer(r"(?m)(?:^[ \t]*\S.*\n?)+", text)
    return [paragraph.span() for paragraph in paragraphs if find_line(r"[^#!\s]", paragraph[0])]


def _may_be_layers(text: str) -> bool:
    """Whether empty lines cut the picture into rectangles of one size."""
    if "\n\n" not in text.strip():
        return False
    row_lengths = [tuple(map(len, blank_comments(text[start:stop], "#!").split())) for start, stop in _paragraphs(text)]
    return (
        len(row_lengths) > 1
        and len(set(row_lengths)) == 1
        and len(row_lengths[0]) > 1
        and len(set(row_lengths[0])) == 1
    )


def _labelled(text: str, labels: list[re.Match[str]]) -> dict[int, tuple[int, int]]:
    if stray := find_line(r"[^#!\s]", text, labels[0].start()):
        raise LineError(text, stray.end(), "These rows come before the first layer's number")
    layers = {}
    for label, stop in zip(labels, [*(label.start() for label in labels[1:]), len(text)], strict=True):
        with blaming_line(label):
            if int(label[1]) in layers:
                raise LifeError(f"Layer {label[1]} comes twice")
        layers[int(label[1])] = stop - len(text[label.end() : stop].lstrip("\n")), stop
    return layers


def _from_layers(text: str, layers: dict[int, tuple[int, int]]) -> Document:
    """Each layer is seen from above, and all share their top left corner."""
    cells = [np.empty((3, 0), np.int64)]
    for z, span in layers.items():
        x, rows = _cells(text, *span)
        cells.append(np.stack([x, -rows, np.full_like(x, z)]))
    pattern = Pattern(np.concatenate(cells, axis=1).T)
    document = with_stated_rule(Document(pattern=pattern, **read_description(_without_labels(text))), text)
    if document.rule and document.rule.lattice.is_fcc:  # moving it could put cells between the sites
        return document
    return replace(document, pattern=centred(pattern, CUBIC))


def _cells(text: str, start: int, stop: int) -> Array:
    """Columns of x and row. An empty line is an empty row, and a comment is no row."""
    rows, indent = [], None
    for row in text[start:stop].split("\n"):
        marks = row.strip()
        if not marks.startswith(("!", "#")):
            if wrong := marks.strip("." + _LIVE):
                raise LineError(text, start, f'{wrong[0]!r} is neither a cell ("O" or "*") nor an empty site (".")')
            if marks:
                indent = row.index(marks) if indent is None else indent
                if row.index(marks) != indent:
                    raise LineError(text, start, 'This row is indented unlike the first. Write empty sites as "."')
            rows.append(marks)
        start += len(row) + 1
    chars = np.frombuffer("\n".join(["", *rows]).encode(), np.uint8)
    breaks, live = np.flatnonzero(chars == ord("\n")), np.flatnonzero((chars != ord("\n")) & (chars != ord(".")))
    row_of = np.searchsorted(breaks, live) - 1
    return np.stack([live - breaks[row_of] - 1, row_of]).astype(np.int64, copy=False)
