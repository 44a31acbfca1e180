"""Does it repeat? A pattern does when a later generation has the same *form*: the same cells, perhaps moved.

`first_repeat` is the answer for one pattern, in any space. `seed_repeat` asks it about the few generations of a
recorded run that could match: asking about all of them took half as long as the whole of `classify`.

Two more compare the `hashes` of a whole batch, for speed (`python -m benchmarks recognition.batches lab.checkpoints`):

- `periods_job` gives the exact period of groups that must come back to their first form, as objects do. For 500
  objects it was 13 times as quick as `first_repeat`.
- `Checkpoints` tells only whether patterns have come to repeat, as soups do, from a look every so many generations.
  Settling 5,000 soups took 2.5 times as long with a look at every generation.
"""

from collections.abc import Iterable, Iterator
from hashlib import blake2b
from itertools import islice
from typing import NamedTuple

import numpy as np

from ..batch import Batch
from ..errors import BudgetError
from ..history import History
from ..jobs import Job
from ..lattices import Array, Vector, vector
from ..packing import firsts
from ..pattern import Pattern
from ..spaces import Box, Slab
from ..world import POPULATION_BUDGET, World
from .groups import Cells, Groups

AT_REST = (0, 0, 0)
MAX_GROWTH = 100_000  # cells that a pattern may gain, beyond doubling, before it is given up
MAX_EFFORT = 1_000_000  # cells times generations spent on one pattern of a batch
MAX_STRETCH = 300_000  # cells times generations of a lineup that are looked at at once, at about 150 bytes each
MAX_GUESSES = 8  # at the period of a recorded run


class Repeat(NamedTuple):
    """Generation `since` comes again `period` later, moved by `displacement`. If it has no cells, `period` is 0."""

    since: int
    period: int
    displacement: Vector = AT_REST


def each_generation(pattern: Pattern, world: World, limit: int) -> Iterator[Pattern]:
    """Generations 0 to `limit`, computed as they are asked for. They end early if the pattern explodes."""
    world.check(pattern)
    yield pattern
    done, max_population = 0, 2 * len(pattern) + MAX_GROWTH
    while done < limit and len(pattern) <= max_population:
        # Few at first, since most callers stop early, and few of a large pattern.
        count = min(limit - done, 4 + done, 32, 20_000 // (len(pattern) + 1))
        try:
            later = list(world.run(pattern, count))[1:] if count > 1 else [world.advance(pattern)]
        except BudgetError:
            return
        yield from later
        done, pattern = done + len(later), later[-1]


def largest_swing(population: int | Array) -> int | Array:
    """The most cells that an object with this many is expected to have in another phase."""
    return 4 * population + 100


def without_walls(world: World) -> World:
    """Where an object of this world is tried on its own: with no walls or seams, but between the same barriers."""
    return world if isinstance(world.space, Slab) else World(world.rule)


def first_repeat(generations: Iterable[Pattern], world: World) -> Repeat | None:
    """The first repeat among successive generations of a pattern, if there is one."""
    return next(filter(None, repeats_so_far(generations, world)), None)


def repeats_so_far(generations: Iterable[Pattern], world: World) -> Iterator[Repeat | None]:
    """For each generation in turn, the repeat that it completes, or None."""
    seen: dict[bytes, tuple[int, Array]] = {}  # by form: when and where
    for now, pattern in enumerate(generations):
        yield _repeat_of(pattern, now, seen, world) if pattern else Repeat(now, 0)


def _repeat_of(pattern: Pattern, now: int, seen: dict[bytes, tuple[int, Array]], world: World) -> Repeat | None:
    """If there is none, the pattern is added to those `seen`."""
    form, position = _form_and_position(pattern, world)
    if form in seen:
        since, origin = seen[form]
        repeat = Repeat(since, now - since, _shortest_move(position - origin, world))
        if _will_go_on(repeat, pattern, world):
            return repeat
        # It was the walls that moved it, so only a return to this very place counts.
        form += position.tobytes()
        if form in seen:
            since, _ = seen[form]
            return Repeat(since, now - since)
    seen[form] = now, position
    return None


def _form_and_position(pattern: Pattern, world: World) -> tuple[bytes, Array]:
    if world.space.wraps:
        whole = Groups.by_label(Cells.of(pattern), np.zeros(len(pattern), np.int8), world)
        return whole.hashes.tobytes(), whole.corners[:, 0]
    position = pattern.cells[0]
    return blake2b((pattern.cells - position).tobytes() + pattern.states.tobytes()).digest()[:16], position


def _shortest_move(move: Array, world: World) -> Vector:
    if world.space.wraps:
        sides = np.array(world.space.sides, np.int64)
        move = (move + sides // 2) % sides - sides // 2
    return vector(move)


def _will_go_on(repeat: Repeat, pattern: Pattern, world: World) -> bool:
    """A move towards or away from a wall makes a glider only of what would do the same without walls."""
    along_walled_axis = any(step and side for step, side in zip(repeat.displacement, world.space.sides, strict=True))
    if not isinstance(world.space, Box | Slab) or not along_walled_axis:
        return True
    ahead = pattern.shift(repeat.displacement)
    return any(trial.advance(pattern, repeat.period) == ahead for trial in (World(world.rule), world))


def seed_repeat(history: History, world: World) -> Repeat | None:
    """How the whole seed of a recorded run comes back. Only periods that the populations have are tried."""
    for period in islice(_population_periods(history), MAX_GUESSES):
        if repeat := first_repeat([history[0], history[period]], World(world.rule)):
            return repeat._replace(period=period)
    return None


def may_come_back(pattern: Pattern, world: World, limit: int) -> bool:
    """False if its populations show that it does not within `limit`. That is far quicker than comparing forms."""
    history = world.run(pattern, limit, len(pattern) + MAX_STRETCH)
    return not history.complete or any(_population_periods(history))


def _population_periods(history: History) -> Iterator[int]:
    populations = history.populations
    same_as_seed = np.flatnonzero((populations[1:] == populations[0]) & (populations[1:] > 0)) + 1
    return (p for p in same_as_seed.tolist() if np.array_equal(populations[p:], populations[:-p]))


def periods_job(
    groups: Groups, chosen: Array, world: World, limit: int, flights: dict[int, Repeat] | None = None
) -> Job[Array]:
    """For each chosen group, the generations that it takes on its own to have its first form again, or 0.

    The groups are lined up and run as one pattern, a stretch of generations at a time. After each stretch, those
    that have come back are taken out, and so are those that are not likely to. `world` must be `without_walls`.

    Groups that never come back because they turn into a glider are noted in `flights`, by their index in `chosen`.
    """
    sizes, first_hashes = groups.sizes[chosen], groups.hashes[chosen]
    pattern, pitch, _ = groups.take(chosen).lined_up(limit)
    periods, done = np.zeros(len(chosen), np.int64), 0
    while pattern and done < limit:
        count = min(limit - done, 4 + 2 * done, 64, 1 + 100_000 // len(pattern))
        history = _stretch(pattern, world, count)
        forms = _forms_in_lineup(history, pitch, world)
        if forms is None:
            break
        returns = np.flatnonzero(forms.hashes == first_hashes[forms.indices])
        returned, earliest = np.unique(forms.indices[returns], return_index=True)
        periods[returned] = done + forms.when[returns[earliest]]
        done += history.generations

        pattern = history[-1]
        index_of_cell = pattern.cells[:, 0] // pitch
        populations = np.bincount(index_of_cell, minlength=len(chosen))
        near_old_size = (populations <= largest_swing(sizes)) & (sizes <= largest_swing(populations))
        hopeful = (periods == 0) & near_old_size & (sizes * done < MAX_EFFORT)
        for index, cycle in _cycles(forms, history.generations, periods == 0):  # without their first form
            hopeful[index] = False
            if flights is not None and any(cycle.displacement):
                flights[index] = cycle._replace(since=done - cycle.period)
        pattern = pattern.where(hopeful[index_of_cell])
        yield done / limit
    return periods


def _stretch(pattern: Pattern, world: World, generations: int) -> History:
    """A run that is cut short if it grows to more than `MAX_STRETCH`, but never to less than one step."""
    history = world.run(pattern, generations, budget=4 * len(pattern) + MAX_STRETCH)
    cells_so_far = np.cumsum(history.populations[1:], dtype=np.int64)
    fitting = int(cells_so_far.searchsorted(2 * len(pattern) + MAX_STRETCH, "right"))
    if fitting < history.generations or not history.generations:
        return world.run(pattern, max(fitting, 1), budget=POPULATION_BUDGET)
    return history


class _Forms(NamedTuple):
    """The pattern at `indices[i]` of a lineup has the form `hashes[i]` in generation `when[i]`. Sorted by both."""

    indices: Array
    when: Array
    hashes: Array
    corners: Array  # [axis, form]


def _forms_in_lineup(history: History, pitch: int, world: World) -> _Forms | None:
    """For every generation of a lineup's run after the seed; None if those have no cells."""
    cells, _ = Cells.during(history, np.arange(len(history.births), dtype=np.int64), 1, len(history))
    if not len(cells.when):
        return None
    groups = Groups.by_label(cells, cells.columns[0] // pitch * len(history) + cells.when, world)
    indices, when = np.divmod(groups.ids, len(history))
    return _Forms(indices, when, groups.hashes, groups.corners)


def _cycles(forms: _Forms, last: int, wanted: Array) -> Iterator[tuple[int, Repeat]]:
    """The index and cycle of each `wanted` pattern whose form in generation `last` is one that it had before."""
    last_rows = np.full(len(wanted), -1, np.int64)
    is_last = forms.when == last
    last_rows[forms.indices[is_last]] = np.flatnonzero(is_last)
    ends = last_rows[forms.indices]
    rows = np.flatnonzero((ends >= 0) & (forms.hashes == forms.hashes[ends]) & ~is_last & wanted[forms.indices])[::-1]
    rows = rows[firsts(forms.indices[rows])]  # the latest time for each
    moves = (forms.corners[:, ends[rows]] - forms.corners[:, rows]).T
    for index, since, move in zip(forms.indices[rows].tolist(), forms.when[rows].tolist(), moves.tolist(), strict=True):
        yield index, Repeat(since, last - since, vector(move))


class Checkpoints:
    """The forms and populations that the patterns of a batch had each time they were looked at.

    Both tables are [checkpoint, pattern], with the patterns in the order of the batch that was last added.
    """

    def __init__(self, start: Batch) -> None:
        self._ids = start.ids
        self._id_count = int(start.ids.max(initial=0)) + 1
        self.hashes = np.empty((0, len(start)), np.uint64)
        self.populations = np.empty((0, len(start)), np.int64)

    def add(self, later: Batch) -> None:
        """Look at some or all of the same patterns, in any order. The others are forgotten."""
        index_of_id = np.empty(self._id_count, np.int64)
        index_of_id[self._ids] = np.arange(len(self._ids), dtype=np.int64)
        indices, self._ids = index_of_id[later.ids], later.ids
        self.hashes = np.vstack([self.hashes[:, indices], later.hashes])
        self.populations = np.vstack([self.populations[:, indices], later.sizes])

    def repeated(self) -> Array:
        """For each pattern, whether its latest form is one that it had before."""
        repeated: Array = (self.hashes[:-1] == self.hashes[-1]).any(axis=0)
        return repeated
