"""Whole SVG pictures with their captions: of a pattern, and of a run."""

from collections.abc import Iterator
from html import escape
from typing import Protocol

import numpy as np

from ..lattices import Array, Lattice
from .cells import Cells, likely_lattice, summary
from .drawings import FLAT_BLUE, GREY, Drawing, draw, state_colours
from .hiding import UNIT
from .sketches import Sketch
from .tables import counted

# In pixels.
_WIDTH, _HEIGHT = 720, 480  # the most that a pattern takes
_USUAL = 260  # its longer side, if it has few cells
_SITE = 9, 40  # the least that a site is given while there is room, and the most
_MARGIN, _LINE, _LETTER = 8, 17, 7.2
_PANEL, _GRAPH = 152, 110  # the side of one generation of a run, and the height of its graph

_PANELS = 5
_PANEL_DETAIL = 0.35
_STRETCHES = 360  # of a graph
_MOST_SWATCHES = 8
_MOST_LETTERS = 90  # of a title
_TIMES = "\u00d7"


class Run(Protocol):
    """A `History`."""

    @property
    def populations(self) -> Array: ...
    @property
    def complete(self) -> bool: ...
    def __getitem__(self, generation: int, /) -> Cells: ...


def pattern_svg(pattern: Cells, lattice: Lattice | None = None, title: str = "") -> str:
    """Without a lattice, it is the one that the cells suggest. `title` is one line of printable text."""
    lattice = lattice or likely_lattice(pattern)
    lines = [title if len(title) <= _MOST_LETTERS else title[: _MOST_LETTERS - 3] + "..."] if title else []
    lines.append(summary(pattern, _TIMES))
    parts, width, y = [], 0.0, float(_MARGIN)
    drawing = draw(pattern, lattice, pattern.top_state) if len(pattern) else None
    if drawing:
        across, down = drawing.box[2:]
        scale = np.clip(_USUAL / max(across, down), _SITE[0] / UNIT, _SITE[1] / UNIT)
        scale = min(scale, _WIDTH / across, _HEIGHT / down)
        parts.append(_placed(drawing, _MARGIN, y, scale))
        width, y = across * scale, y + down * scale + 2
        lines += _simplifications(drawing.sketch, lattice)
    for line in lines:
        parts.append(_text(line, _MARGIN, y := y + _LINE))
    width = max(width, *(_LETTER * len(line) for line in lines))
    if drawing and pattern.top_state > 1:
        legend, length = _legend(pattern.top_state, _MARGIN, y := y + _LINE + 2)
        parts, width = [*parts, legend], max(width, length)
    return _page(parts, width + 2 * _MARGIN, y + _MARGIN, ". ".join(lines))


def history_svg(run: Run) -> str:
    """The population, over some generations from the first to the last that has cells."""
    populations, width = run.populations, _PANELS * _PANEL
    last = int(np.flatnonzero(populations).max(initial=0))
    generations = sorted({last * number // (_PANELS - 1) for number in range(_PANELS)})
    title = f"Population over {counted(len(populations) - 1, 'generation')}"
    title += "" if run.complete else ", where the run reached its cell budget"
    parts = [_text(title, _MARGIN, _LINE), *_graph(populations, generations, width - _MARGIN, 2 * _LINE)]
    top, patterns = _GRAPH + 4 * _LINE, [run[generation] for generation in generations]
    lattice, top_state = likely_lattice(*patterns), max(pattern.top_state for pattern in patterns)
    drawings = [draw(one, lattice, top_state, _PANEL_DETAIL) if len(one) else None for one in patterns]
    scales = _panel_scales(drawings)
    tallest = max(one.box[3] * scale if one else 0 for one, scale in zip(drawings, scales, strict=True))
    bottom = 0.0
    for number, (generation, drawing, scale) in enumerate(zip(generations, drawings, scales, strict=True)):
        middle, y = (number + 0.5) * _PANEL, top + tallest
        lines = [f"Generation {generation:,}", counted(int(populations[generation]), "cell")]
        if drawing:
            parts.append(_placed(drawing, middle - drawing.box[2] * scale / 2, y - drawing.box[3] * scale, scale))
            lines += ["gaps shortened"] if drawing.sketch.is_cut else []
            lines += [f"in blocks of {drawing.sketch.block:,}"] if drawing.sketch.block > 1 else []
        parts += [_text(line, middle, y + row * _LINE, "middle") for row, line in enumerate(lines, 1)]
        bottom = max(bottom, y + len(lines) * _LINE)
    if top_state > 1:
        parts.append(_legend(top_state, _MARGIN, bottom := bottom + _LINE + 6)[0])
    return _page(parts, width, bottom + _MARGIN, title)


def _panel_scales(drawings: list[Drawing | None]) -> list[float]:
    """One scale, so that growth shows, but for those that it would make too small to read."""
    fits = [min((_PANEL - _MARGIN) / max(one.box[2:]), 2) if one else 2 for one in drawings]
    return [min(fit, max(min(fits), 0.7)) for fit in fits]


def _simplifications(sketch: Sketch, lattice: Lattice) -> Iterator[str]:
    if sketch.is_cut:
        yield "Long empty stretches are shortened"
    if sketch.block > 1:
        block = f" {_TIMES} ".join([f"{sketch.block:,}"] * (2 if lattice.flat else 3))
        yield f"Simplified: a {'square' if lattice.flat else 'cube'} for each block of {block} sites that has cells"


def _graph(populations: Array, marked: list[int], right: float, top: float) -> Iterator[str]:
    """A long run is drawn by the least and the most of each stretch, so that no peak is lost."""
    last, peak, base = len(populations) - 1, int(populations.max()), top + _GRAPH
    left = 2 * _MARGIN + _LETTER * len(f"{peak:,}")
    stretches = np.array_split(populations, min(_STRETCHES, len(populations)))
    starts = np.cumsum([0, *map(len, stretches[:-1])], dtype=np.int64).tolist()
    extremes = (
        at + int(end(some)) for at, some in zip(starts, stretches, strict=True) for end in (np.argmin, np.argmax)
    )

    def point(generation: int) -> tuple[float, float]:
        x, y = generation / max(last, 1), int(populations[generation]) / max(peak, 1)
        return round(left + (right - left) * x, 1), round(base - _GRAPH * y, 1)

    curve = " ".join("{} {}".format(*point(generation)) for generation in sorted({0, last, *marked, *extremes}))
    yield f'<path d="M{left:g} {top}H{right}M{left:g} {base}H{right}" stroke="{GREY}" stroke-opacity=".35"/>'
    yield f'<path d="M{left:g} {base} {curve}V{base}z" fill="{FLAT_BLUE}" fill-opacity=".16"/>'
    yield f'<path d="M{curve}" fill="none" stroke="{FLAT_BLUE}" stroke-width="1.5" stroke-linejoin="round"/>'
    yield _text(f"{peak:,}", left - _MARGIN, top + 4, "end") + _text("0", left - _MARGIN, base + 4, "end")
    for generation in marked:
        yield '<circle cx="{}" cy="{}" r="3" fill="{}"/>'.format(*point(generation), FLAT_BLUE)
    for generation in sorted({last * number // (_PANELS - 1) for number in range(_PANELS)}):
        anchor = "start" if not generation else "end" if generation == last else "middle"
        yield _text(f"{generation:,}", point(generation)[0], base + _LINE, anchor)


def _legend(top_state: int, left: float, y: float) -> tuple[str, float]:
    """The colours of the states, and how long that is."""
    states = np.round(np.linspace(1, top_state, min(top_state, _MOST_SWATCHES)))
    parts, x = [_text("State", left, y)], left + 6 * _LETTER
    for state, colour in zip(states.tolist(), state_colours(states, top_state), strict=True):
        parts.append(f'<rect x="{x:g}" y="{y - 10:g}" width="11" height="11" rx="2" fill="{colour}"/>')
        parts.append(_text(f"{state:g}", x + 14, y))
        x += 22 + _LETTER * len(f"{state:g}")
    return "".join(parts), x - left


def _placed(drawing: Drawing, left: float, top: float, scale: float) -> str:
    x, y = left - scale * drawing.box[0], top - scale * drawing.box[1]
    return f'<g transform="translate({x:.1f} {y:.1f}) scale({scale:.4g})">{drawing.shapes}</g>'


def _text(words: str, x: float, y: float, anchor: str = "start") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" text-anchor="{anchor}">{escape(words)}</text>'


def _page(parts: list[str], width: float, height: float, label: str) -> str:
    size = f'width="{width:.0f}" height="{height:.0f}" viewBox="0 0 {width:.0f} {height:.0f}"'
    font = f'font-family="Helvetica, Arial, sans-serif" font-size="12" fill="{GREY}"'
    opening = f'<svg xmlns="http://www.w3.org/2000/svg" {size} role="img" aria-label="{escape(label)}" {font}>'
    return "\n".join([opening, *parts, "</svg>\n"])
