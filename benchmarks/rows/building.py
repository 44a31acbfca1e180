"""Building with gliders, from the search for recipes to the end of the simulation."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from life3d.engine import World, construct
from life3d.engine.lab.construction import Construction, dots
from life3d.engine.lattices import Array
from life3d.engine.seeds.dots import from_picture
from life3d.engine.seeds.lettering import dots_of

from ..harness import Row, limit, timed, versus
from .lab import _forget
from .memory import _peak

PAGE = "THE QUICK BROWN FOX JUMPS\nOVER THE LAZY DOG. PACK MY\nBOX WITH FIVE DOZEN JUGS\nOF LIQUOR, AND BE QUICK!"


def _built(points: Array, rule: str) -> Construction:
    """As the first of a session."""
    _forget()
    dots._dots_by_rule.clear()
    built = construct(points, World(rule))
    assert len(built.result) == len(points) * built.dot.population
    return built


def _ball(count: int) -> Array:
    cube = np.indices((21, 21, 21), np.int64).reshape(3, -1).T - 10
    return cube[np.argsort(np.linalg.norm(cube, axis=1), kind="stable")[:count]]


def bench_words() -> Iterator[Row]:
    for rule in ("5766", "4555"):
        for count, most in ((200, 1), (2000, 20)):
            points = dots_of(PAGE)[:count]
            yield limit(f"{len(points):,} dots of text, {rule}", timed(partial(_built, points, rule)).seconds, most)


def bench_pictures() -> Iterator[Row]:
    pixels = np.ones((2000, 2000, 4), np.float32)
    pixels[200:-200, 200:-200, 0], pixels[600:-600, 600:-600, 0] = 0, 1

    def plainly() -> int:
        figure = np.abs(pixels - pixels[0, 0]).max(axis=2)[200:-200, 200:-200] > 0.3
        return int(np.count_nonzero(figure.reshape(40, 40, 40, 40).mean(axis=(1, 3)) > 0.35))

    ours = timed(lambda: len(from_picture(pixels, 40).points))
    yield versus("Dots from an image of 4 megapixels", ours, "plain numpy, without colours", timed(plainly), gain=1)


def bench_solids() -> Iterator[Row]:
    work = partial(_built, _ball(2000), "5766")
    yield limit("A solid ball of 2,000 dots, 5766", timed(work).seconds, 20)
    yield limit("", _peak(work)[0], 2e9, "B")
