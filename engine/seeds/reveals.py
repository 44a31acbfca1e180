"""True runs that lead between nothing and a whole shape.

A style that grows has the shape for its space, a rule under which nothing dies, and a few specks for its seed. It is
simulated, with more specks if need be, until it fills every site. The others have the shape for their seed, in open
space: it wears away to nothing, or bursts into sparks. Specks and sparks are left for whoever shows the run to fade.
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
from ..world import World
from .logos import pieces

_EVEN = 0.08  # the evenness past which no more specks are added
_FAIR = 0.05  # and past which no other rule is tried
_MOST_SPECKS = 0.01  # as a share of the shape; a rule that needs more does not suit it
_TRIES = 24  # simulations under one rule that grows
_LENGTHS = (128, 512, 2048, 16_384)  # generations, tried in turn
_SPARK_GENERATIONS = 24  # by then the shape has gone, and its sparks are still near
_SPECK_FADING, _SPARK_FADING = 0.06, 0.5
_READING = np.array([1, -0.6, 0.01], float)  # from the top left


class Passage(NamedTuple):
    """A run between the whole shape and nothing, or next to nothing."""

    seed: Pattern
    world: World
    generations: int
    evenness: float  # the share of the change that falls in the quietest quarter of the run
    fading: float  # the share of the run, at the end without the shape, over which its cells should shrink away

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
            subject=None if self.grows else [list(corner) for corner in self.seed.bounds],
        )
        parts = (Part(title, self.seed),)
        return Scenario(parts=parts, world=self.world, generations=self.generations, title=title, view=view)


def passage_job(mask: Array, style: str, seed: int = 0) -> Job[Passage]:
    """For the sites at which an array indexed [x, y, z] is true."""
    _, attempt, rules = STYLES[style]
    found: list[Passage] = []
    for number, text in enumerate(rules):
        job = attempt(mask, Rule.parse(text), seed)
        if passage := (yield from subtask(job, number / len(rules), (number + 1) / len(rules))):
            found.append(passage)
            if passage.evenness >= _FAIR:
                break
    if not found:
        raise LifeError("The shape is too intricate for this style. Choose another, or lower the resolution")
    return max(found, key=lambda passage: passage.evenness)


def _flow_job(mask: Array, rule: Rule, _seed: int) -> Job[Passage | None]:
    return _growth_job(mask, rule, np.argwhere(mask) @ _READING)


def _crystal_job(mask: Array, rule: Rule, seed: int) -> Job[Passage | None]:
    return _growth_job(mask, rule, np.random.default_rng(seed).random(np.count_nonzero(mask)))


def _growth_job(mask: Array, rule: Rule, ranks: Array) -> Job[Passage | None]:
    """Each piece that was not reached gets a speck, at its site of the lowest rank.

    Once all are reached, one more goes where growth ended, until the run is even.
    """
    world, specks, best = World(rule, Region.of(mask)), np.zeros(mask.shape, bool), None
    missed = mask
    for attempt in range(_TRIES):
        labels, order = pieces(missed, rule.lattice), np.argsort(ranks[missed[mask]], kind="stable")
        chosen = order[np.unique(labels[order], return_index=True)[1]]
        specks[tuple(np.argwhere(missed)[chosen].T)] = True
        seed = Pattern.from_grid(specks)
        history = yield from subtask(_settling_job(world, seed), attempt / _TRIES, (attempt + 1) / _TRIES)
        missed = mask.copy()
        missed[tuple(history.sites.T)] = False
        if missed.any():
            continue
        last = max(int(history.births.max()), 1)
        passage = Passage(seed, world, last, min(_quarters(history, last)), _SPECK_FADING)
        if len(seed) > _MOST_SPECKS * len(ranks) and len(rule.birth) < len(rule.lattice.offsets):
            break
        if not best or passage.evenness > best.evenness:
            best = passage
        if best.evenness >= _EVEN or (best.evenness >= _FAIR and _quarters(history, last)[-1] >= _EVEN):
            break
        missed[tuple(history.sites[history.births.argmax()])] = True
    return best


def _melt_job(mask: Array, rule: Rule, _seed: int) -> Job[Passage | None]:
    world, shape = World(rule), Pattern.from_grid(mask)
    history = yield from _settling_job(world, shape)
    last = int(np.count_nonzero(history.populations))
    return Passage(shape, world, last, min(_quarters(history, last)), 0.0)


def _sparks_job(mask: Array, rule: Rule, _seed: int) -> Job[Passage | None]:
    world, shape = World(rule), Pattern.from_grid(mask)
    history = yield from world.running(shape, _SPARK_GENERATIONS)
    last = min(int(np.count_nonzero(history.populations)), history.generations)
    return Passage(shape, world, last, min(_quarters(history, last)), _SPARK_FADING)


def _settling_job(world: World, seed: Pattern) -> Job[History]:
    """A run that goes on until its population has stood for longer than a cell takes to decay, within reason."""
    for number, length in enumerate(_LENGTHS):
        history = yield from subtask(world.running(seed, length), 1 - 0.5**number, 1 - 0.5 ** (number + 1))
        if not np.ptp(history.populations[-world.rule.states - 1 :]):
            break
    return history


def _quarters(history: History, last: int) -> list[float]:
    """The births and deaths in each quarter of a run, for each cell of the whole shape."""
    gone = history.deaths + history.decay
    events = np.concatenate([history.births[history.births > 0], gone[gone <= last]])
    counts = np.histogram(events - 0.5, 4, (0, last))[0]
    return [float(count) for count in counts / max(history.populations[0], history.populations[last])]


class Style(NamedTuple):
    description: str
    attempt: Callable[[Array, Rule, int], Job[Passage | None]]
    rules: tuple[str, ...]  # tried in turn


STYLES = {
    # Of some 700 rules tried on text, a drawing and a head, this left the sparsest cloud: lone cells stay as dust.
    "sparks": Style(
        "A cloud of sparks gathers into the shape, or bursts from it",
        _sparks_job,
        ("0-1,6,17,19-22,24,26/4,21/8/M",),
    ),
    "flow": Style("Cells run along each stroke, like ink", _flow_job, ("0-6/1-6/2/N",)),
    "crystal": Style(
        "Frost branches out from specks, and fills in",
        _crystal_job,
        tuple(f"0-26/{births}-26/2/M" for births in ("1,7", "1,5", "1,3", "1")),
    ),
    # Any shape melts away, since the cell in a corner has three neighbours at most.
    "melt": Style("The shape wears down to its thickest parts", _melt_job, ("4-6//8/N", "4-6//4/N", "4-6//2/N")),
}
