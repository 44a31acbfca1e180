"""True runs that lead between nothing and a whole shape.

A style either grows or decays. One that grows has the shape for its space, a rule under which nothing dies, and a few
specks for its seed. One that decays has the shape for its seed, in open space, and a rule under which that dies out.
Each candidate is simulated, and only one that ends exactly as it should is given out.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ..errors import LifeError
from ..hints import ViewHints
from ..history import History
from ..jobs import Job, subtask
from ..lattices import Array
from ..pattern import Pattern
from ..region import Region
from ..rules import Rule
from ..scenario import Part, Scenario
from ..world import CELL_BUDGET, World
from .logos import pieces

_EVEN = 0.08  # the evenness past which no more specks are added
_FAIR = 0.05  # and past which no other rule is tried
_MOST_SPECKS = 0.01  # as a share of the shape; a rule that needs more does not suit it
_TRIES = 24  # simulations under one rule that grows
_LENGTHS = (128, 512, 2048, 16_384)  # generations, tried in turn
_MOST_SPARKS = 8  # lifetimes for each cell of the shape; a rule that makes more is taken to explode


def _from_the_left(sites: Array, _random: np.random.Generator) -> Array:
    ranks: Array = sites @ np.array([1, -0.6, 0.01], float)
    return ranks


def _from_both_sides(sites: Array, random: np.random.Generator) -> Array:
    return np.where(sites.sum(axis=1, dtype=np.int64) % 2, -1.0, 1.0) * _from_the_left(sites, random)


def _anywhere(sites: Array, random: np.random.Generator) -> Array:
    return random.random(len(sites))


class Style(NamedTuple):
    description: str
    rules: tuple[str, ...]  # the last is sure to work on any shape
    ranks: Callable[[Array, np.random.Generator], Array] | None = None  # growth starts at the lowest; None decays


_MELTING = ("4-6//8/N", "4-6//4/N", "4-6//14/N")  # of any finite shape, the cell in a corner has three neighbours at most
STYLES = {
    "sparks": Style(
        "The shape burns at its ends, in a cloud of sparks",
        ("15-26/5-6,13,18/3/M", "Life.011 B5,14-15,18/S7,10-18/C6", "4-6/2-3,5-6/8/N", _MELTING[0]),
    ),
    "flow": Style("Cells run along each stroke, like ink", ("0-6/1-6/2/N",), _from_the_left),
    "crystal": Style(
        "Frost branches out from specks, and fills in",
        ("0-26/1,7-26/2/M", "0-26/1,5-26/2/M", "0-26/1,4-26/2/M", "0-26/1,3-26/2/M", "0-26/1-26/2/M"),
        _anywhere,
    ),
    "weave": Style("Two lattices cross from opposite sides, and interlock", ("Life.010 B1-12/S0-12",), _from_both_sides),
    "melt": Style("The shape wears down to its thickest parts", _MELTING),
}


class Passage(NamedTuple):
    """A run between the whole shape and nothing. One that grows has its specks in place of nothing."""

    seed: Pattern
    world: World
    generations: int
    evenness: float  # the share of the change that falls in the quietest quarter of the run

    @property
    def grows(self) -> bool:
        return isinstance(self.world.space, Region)

    def scenario(self, title: str, reveals: bool, duration: int, hold: int) -> Scenario:
        """The change takes `duration` frames. The whole shape stands for `hold` more, after it or before."""
        view = ViewHints(
            motion="grow",
            direction="forward" if reveals == self.grows else "reverse",
            duration=duration + hold,
            hold_start=0 if reveals else hold,
            hold_end=hold if reveals else 0,
        )
        parts = (Part(title, self.seed),)
        return Scenario(parts=parts, world=self.world, generations=self.generations, title=title, view=view)


def passage_job(mask: Array, style: str, seed: int = 0) -> Job[Passage]:
    """For the sites at which an array indexed [x, y, z] is true."""
    _, rules, ranks = STYLES[style]
    found: list[Passage] = []
    for number, text in enumerate(rules):
        rule = Rule.parse(text)
        if ranks:
            job = _growth_job(mask, rule, ranks(np.argwhere(mask), np.random.default_rng(seed)))
        else:
            job = _decay_job(Pattern.from_grid(mask), rule)
        if passage := (yield from subtask(job, number / len(rules), (number + 1) / len(rules))):
            found.append(passage)
            if passage.evenness >= _FAIR:
                break
    if not found:
        raise LifeError("The shape is too intricate for this style. Choose another, or lower the resolution")
    return max(found, key=lambda passage: passage.evenness)


def _growth_job(mask: Array, rule: Rule, ranks: Array) -> Job[Passage | None]:
    """Add a speck to each piece that was not reached. Once all are, add one where growth ended, to even it out."""
    world, specks, best = World(rule, Region.of(mask)), np.zeros(mask.shape, bool), None
    missed = mask
    for attempt in range(_TRIES):
        labels, order = pieces(missed, rule.lattice), np.argsort(ranks[missed[mask]], kind="stable")
        chosen = order[np.unique(labels[order], return_index=True)[1]]
        specks[tuple(np.argwhere(missed)[chosen].T)] = True
        seed = Pattern.from_grid(specks)
        history = yield from subtask(_settling_job(world, seed, CELL_BUDGET), attempt / _TRIES, (attempt + 1) / _TRIES)
        missed = mask.copy()
        missed[tuple(history.sites.T)] = False
        if missed.any():
            continue
        last = max(int(history.births.max()), 1)
        passage = Passage(seed, world, last, min(_quarters(history, last)))
        if len(seed) > _MOST_SPECKS * len(ranks) and len(rule.birth) < len(rule.lattice.offsets):
            break
        if not best or passage.evenness > best.evenness:
            best = passage
        if best.evenness >= _EVEN or (best.evenness >= _FAIR and _quarters(history, last)[-1] >= _EVEN):
            break
        missed[tuple(history.sites[history.births.argmax()])] = True
    return best


def _decay_job(shape: Pattern, rule: Rule) -> Job[Passage | None]:
    world = World(rule)
    history = yield from _settling_job(world, shape, min(_MOST_SPARKS * len(shape) + 1000, CELL_BUDGET))
    if history.populations[-1]:
        return None
    last = int(np.count_nonzero(history.populations))
    return Passage(shape, world, last, min(_quarters(history, last)))


def _settling_job(world: World, seed: Pattern, budget: int) -> Job[History]:
    """A run that goes on until its population has stood for longer than a cell takes to decay, within reason."""
    for number, length in enumerate(_LENGTHS):
        history = yield from subtask(world.running(seed, length, budget), 1 - 0.5**number, 1 - 0.5 ** (number + 1))
        if not history.complete or not np.ptp(history.populations[-world.rule.states - 1 :]):
            break
    return history


def _quarters(history: History, last: int) -> list[float]:
    """The births and deaths in each quarter of a run, for each cell of the whole shape."""
    gone = history.deaths + history.decay
    events = np.concatenate([history.births[history.births > 0], gone[gone <= last]])
    counts = np.histogram(events - 0.5, 4, (0, last))[0]
    return [float(count) for count in counts / max(history.populations[0], history.populations[last])]
