"""The card with a run's population, drawn whole. Nodes fold what is still to come into the curve's head.

Its shapes tell the nodes how. A point of the curve is `due` in a generation; until then it goes with the head, and if
it `rises`, up and down too, from the `level` that it was drawn at. Each place of the number has all ten digits, of
which the nodes show one.
"""

import numpy as np

from ..analysis.kinds import lifetimes_of
from ..history import History
from ..lattices import Array
from ..pattern import Pattern
from . import shapes
from .cards import INNER, PADDING, SMALL, TITLE, WIDTH, Card, card
from .populations import bars
from .shapes import Font, Layer, Shape, aligned, box, text

_SAMPLES = 240
_HEIGHT, _STROKE = 0.18, 0.0045
COMMA = 10  # as a digit


def living_populations(history: History, barriers: Pattern) -> Array:
    """Without the cells of barriers, beside which nothing else would show."""
    rows = lifetimes_of(barriers, history)
    walls = History(history.sites[rows], history.births[rows], history.deaths[rows], history.generations, history.decay)
    populations: Array = history.populations - walls.populations
    return populations


def graph_card(font: Font, populations: Array) -> Card:
    last, peak = len(populations) - 1, int(populations.max())
    top_mark = text(font, f"{peak:,}", SMALL, "muted")
    left, top = PADDING + top_mark.width + 0.02, -PADDING - TITLE - 0.055
    width, base = WIDTH - PADDING - left, top - _HEIGHT
    foot, number = base - 0.024 - SMALL, _number(font, peak)
    axes = [
        aligned(top_mark, left - 0.02, top - SMALL / 2, 1),
        aligned(text(font, "0", SMALL, "muted"), left - 0.02, base - SMALL / 2, 1),
        box(left + width / 2, top, width, 0.003, 0, "unlit", Layer.TINT),
        box(left + width / 2, base - 0.002, width, 0.004, 0, "muted", Layer.TINT),
        text(font, "Generations", SMALL, "muted").moved(left, foot),
        aligned(text(font, f"{last:,}", SMALL, "muted"), left + width, foot, 1),
    ]
    units = np.array([width / max(last, 1), _HEIGHT / max(peak, 1)], float)
    curve = [shape.moved(left, base).marked(units=np.append(units, 0)[None]) for shape in _curve(populations, units)]
    return card(font, "Population", [*axes, *curve, *number], foot, INNER / 2)


def _curve(populations: Array, units: Array) -> list[Shape]:
    last = len(populations) - 1
    times = np.unique([0, *(fullest for _, fullest in bars(populations, _SAMPLES)), last])
    samples = np.column_stack([times, populations[times]]).astype(float)
    ends = np.stack([samples[:-1], samples[1:], samples[1:], samples[:-1]], axis=1)  # for each corner of each quad
    ways = np.diff(samples, axis=0) * units
    ways *= _STROKE / np.linalg.norm(ways, axis=1, keepdims=True)
    normals, is_upper = ways[:, ::-1] * (-1, 1), np.array([0, 0, 1, 1], float)
    # Each piece reaches a little past its ends, which closes the joints.
    outward = (
        normals[:, None] * (2 * is_upper - 1)[:, None] + ways[:, None] * np.array([[-1], [1], [1], [-1]], float) / 2
    )
    due = {"due": ends[..., 0].ravel(), "level": ends[..., 1].ravel()}
    beneath = ends * units * np.column_stack([np.ones(4), is_upper])
    head = shapes.disc(last * units[0], populations[-1] * units[1], 0.013, "ink", Layer.TEXT)
    return [
        shapes.quads(beneath, "area", Layer.TINT).marked(**due, rises=np.tile(is_upper, len(ends))),
        shapes.quads(ends * units + outward, "survive", Layer.MARK).marked(**due, rises=1),
        head.marked(due=last, level=populations[-1], rises=1),
    ]


def _number(font: Font, peak: int) -> list[Shape]:
    """Against the right margin, from the units leftward."""
    digits = [text(font, str(digit), TITLE) for digit in range(10)]
    pitch, x, y, drawn = 1.06 * max(digit.width for digit in digits), WIDTH - PADDING, -PADDING - TITLE, []
    for power in range(len(str(peak))):
        if power and not power % 3:
            x -= 0.45 * pitch
            drawn.append(text(font, ",", TITLE).moved(x, y).marked(place=10**power, digit=COMMA))
        x -= pitch
        drawn += [
            aligned(shape, x + pitch / 2, y, 0.5).marked(place=10**power, digit=digit)
            for digit, shape in enumerate(digits)
        ]
    return drawn
