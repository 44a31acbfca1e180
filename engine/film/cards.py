"""The rule card and the legend, and how cards stand together. A card hangs from its top left corner, at the origin."""

from collections.abc import Sequence
from itertools import product
from math import ceil
from typing import NamedTuple

import numpy as np

from ..lattices import Lattice
from ..rules import Rule
from . import shapes
from .legends import Legend
from .shapes import Font, Layer, Paint, Shape, aligned, box, text

WIDTH, PADDING, GAP = 0.94, 0.05, 0.03
INNER = WIDTH - 2 * PADDING
TITLE, BODY, SMALL = 0.044, 0.039, 0.033  # the heights of capitals
_LEAST_COUNTS, _COUNTS_ACROSS = 9, 14
_SCALE_STEPS = 14
_ICON = 0.15


class Card(NamedTuple):
    shapes: list[Shape]
    height: float


def card(font: Font, title: str, content: list[Shape], foot: float, room: float = INNER) -> Card:
    """`foot` is the y at which the content ends, and `room` the width that the title may take."""
    height = PADDING - foot
    heading = text(font, title, TITLE, widest=room).moved(PADDING, -PADDING - TITLE)
    return Card([*shapes.panel(WIDTH / 2, -height / 2, WIDTH, height, 0.03), heading, *content], height)


def rule_card(font: Font, rule: Rule) -> Card:
    neighbours, (survives, born) = len(rule.lattice.offsets), rule.clauses
    y, room = -PADDING - TITLE - 0.028 - SMALL, INNER - _ICON - 0.02
    if rule.name == str(rule):
        title, subtitle = "Count the neighbours", f"Of {neighbours}, how many are alive?"
    else:
        title, subtitle = rule.heading, f"Count the live neighbours, of {neighbours}"
    content = [
        text(font, subtitle, SMALL, "muted", room).moved(PADDING, y),
        *_neighbourhood(rule.lattice, WIDTH - PADDING - _ICON / 2, -PADDING - 0.055),
    ]
    rows = (f"A live cell {survives}", rule.survive, "survive"), (f"A new cell is {born}", rule.birth, "birth")
    for words, counts, paint in rows:
        y -= 0.05 + BODY
        content.append(text(font, words, BODY, widest=INNER).moved(PADDING, y))
        chips, y = _chips(font, chip_counts(rule), counts, paint, y - 0.024)
        content += chips
    steps, y = rule.states - 2, y - 0.04 - SMALL
    fate = f"fades for {steps} generation{'s' * (steps > 1)}" if steps else "dies"
    content.append(text(font, f"Any other cell {fate}", SMALL, "muted", INNER).moved(PADDING, y))
    return card(font, title, content, y, room)


def chip_counts(rule: Rule) -> list[range]:
    """The counts that each chip stands for: one each, but for the last, which takes all that are treated alike."""
    most = len(rule.lattice.offsets)
    fates = [(count in rule.survive, count in rule.birth) for count in range(most + 1)]
    last_change = max((count for count in range(1, most + 1) if fates[count] != fates[count - 1]), default=0)
    tail = min(max(last_change, _LEAST_COUNTS - 1), most)
    return [*(range(count, count + 1) for count in range(tail)), range(tail, most + 1)]


def _chips(
    font: Font, chips: Sequence[range], lit: frozenset[int], paint: Paint, top: float
) -> tuple[list[Shape], float]:
    """With the y at which they end."""
    lines = ceil(len(chips) / _COUNTS_ACROSS)
    across = ceil(len(chips) / lines)
    space, drawn = 0.008, []
    pitch = (INNER + space) / across
    height = min(pitch - space, 0.074)
    for at, counts in enumerate(chips):
        line, column = divmod(at, across)
        x, y = PADDING + column * pitch + (pitch - space) / 2, top - line * (height + space) - height / 2
        is_lit, capital = counts[0] in lit, min(BODY, 0.56 * height)
        number = text(font, f"{counts[0]}{'+' * (len(counts) > 1)}", capital, "on lit" if is_lit else "muted")
        drawn.append(box(x, y, pitch - space, height, 0.012, paint if is_lit else "unlit", Layer.MARK))
        fit = min(1, 0.8 * (pitch - space) / (number.width or 1))
        drawn.append(aligned(number.moved(0, 0, fit), x, y - capital * fit / 2, 0.53))
    return drawn, top - lines * (height + space) + space


def _neighbourhood(lattice: Lattice, x: float, y: float) -> list[Shape]:
    """A cell among its neighbours: as squares in 2D, and in 3D as three layers that lean back."""
    square = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)], float) * 0.41
    axes = np.array(
        [(0.042, 0), (0, 0.042), (0, 0)] if lattice.flat else [(0.036, 0), (0.014, 0.014), (0, 0.05)], float
    )
    drawn = []
    for step in product((-1, 0, 1), (-1, 0, 1), (0,) if lattice.flat else (-1, 0, 1)):
        paint = "muted" if step in lattice.offsets else "unlit" if any(step) else "survive"
        drawn.append(shapes.polygon(square @ axes[:2] + step @ axes + (x, y), paint))
    return drawn


def legend_card(font: Font, legend: Legend) -> Card:
    y, content = -PADDING - TITLE, []
    if legend.scale:
        step, middle, y = INNER / _SCALE_STEPS, y - 0.06, y - 0.11 - SMALL
        for at, tone in enumerate(np.linspace(0, 1, _SCALE_STEPS).tolist()):
            content.append(box(PADDING + (at + 0.5) * step, middle, step, 0.05, 0, tone, Layer.MARK))
        for end, words in enumerate(legend.scale):
            content.append(aligned(text(font, words, SMALL, widest=0.56 * INNER), PADDING + end * INNER, y, end))
    names = [text(font, name, SMALL, widest=INNER - 0.07) for name, _ in legend.entries]
    across = 2 if all(name.width < INNER / 2 - 0.075 for name in names) else 1
    for at, (name, (_, paint)) in enumerate(zip(names, legend.entries, strict=True)):
        x, y = PADDING + at % across * INNER / 2, y - (0 if at % across else 0.072)
        content += [box(x + 0.025, y + SMALL / 2, 0.05, 0.05, 0.01, paint, Layer.MARK), name.moved(x + 0.068, y)]
    return card(font, legend.title, content, y)


def column_height(cards: Sequence[Card]) -> float:
    return sum(each.height + GAP for each in cards) - GAP


def block_size(cards: Sequence[Card]) -> tuple[float, float]:
    """The width and height of the cards as a portrait picture has them."""
    width = min(len(cards), 2) * (WIDTH + GAP) - GAP
    return (width, max(column_height(cards[:1]), column_height(cards[1:]))) if cards else (0, 0)


def arranged(cards: Sequence[Card]) -> list[Shape]:
    """Each shape with two offsets.

    `wide` makes one column, for a landscape picture. `tall` stands the first card beside the others, on one line.
    """
    placed = []
    for at, each in enumerate(cards):
        wide = np.array([0, -column_height(cards[:at]) - GAP, 0], float)
        tall = np.array([WIDTH + GAP, column_height(cards[at:]), 0] if at else [0, each.height, 0], float)
        placed += [shape.marked(wide=wide[None], tall=tall[None]) for shape in each.shapes]
    return placed
