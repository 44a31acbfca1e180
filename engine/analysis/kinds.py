"""What every cell of a run belongs to in every generation: a still life, an oscillator, a glider, or the action.

Each generation falls into *pieces* of touching cells. A piece gets its behaviour from the first of these that applies:

1. It is part of a glider that is whole in this generation and in the one before or after (`pieces_in_flight`).
2. With whatever is near it, it has a form that recurs on its own (`_FormJudge`).
3. It is seen in the same place at regular intervals, as the parts of a gun are (`return_periods`).
4. The whole seed comes back within the run (`seed_repeat`).
5. It belongs to a gun, rake or puffer, and takes the colour of that one's period (`emitter_cells_job`).

The run is read one `Window` of generations at a time, which finds the pieces and applies test 2. The other tests
need the whole run, and come last.

Two sorts of place are not looked at cell by cell, so that the work follows what changes. Where nothing changes, all
is still. In a *turmoil*, a window with too much going on, all is active except around the objects that show in its
first or last generation.
"""

from enum import IntEnum
from itertools import product
from typing import NamedTuple

import numpy as np

from ..history import History
from ..jobs import Job, finish, subtask
from ..lattices import Array
from ..packing import Packing, among
from ..pattern import Pattern
from ..spaces import BARRIER_RULE, Slab
from ..world import World
from .clusters import SHARING, TOUCHING, clusters
from .emitter_spans import emitter_cells_job
from .groups import Cells, Groups
from .members import Member, trials_job
from .motion import Kind, Motion
from .repeats import Repeat, seed_repeat, without_walls
from .sightings import GliderSteps, Pieces, glider_steps, pieces_in_flight, return_periods
from .spans import Spans, covering_spans
from .species import nameable
from .vicinity import Vicinity, slots_of
from .windows import MIN_LENGTH, Window, windows

# Limits on the forms that are tried on their own.
MAX_PERIOD = 32
MAX_CELLS = 2000
MAX_CELLS_IN_TURMOIL = 100  # in each piece

_GLIDER_ROOM = MIN_LENGTH - 2  # sites on each side of a glider in a turmoil that are looked at, for it to fly into
# Resting cells are looked for only if one lifetime in this many is unchanged. On a 46^3 soup, always looking took
# 30% longer, and never looking 7%.
_MIN_UNCHANGED = 10


class Behaviour(IntEnum):
    ACTIVE = 0
    STILL = 1
    PERIOD_2 = 2
    PERIOD_3 = 3
    PERIOD_4_TO_7 = 4
    PERIOD_8_UP = 5
    GLIDER = 6
    BARRIER = 7


_BY_PERIOD = np.array([0, 1, 2, 3, 4, 4, 4, 4, 5], np.int8)  # for periods 0, which is none, to 8 and up


def behaviour_of(motion: Motion | Repeat) -> Behaviour:
    kind = motion.kind if isinstance(motion, Motion) else None
    if kind in (Kind.GUN, Kind.RAKE, Kind.PUFFER):
        return Behaviour(_BY_PERIOD[min(max(motion.period, 2), 8)])
    if kind is Kind.REPLICATOR:
        return Behaviour.ACTIVE
    if any(motion.displacement):
        return Behaviour.GLIDER
    return Behaviour(_BY_PERIOD[min(motion.period, 8)])


def classify(history: History, world: World, barriers: Pattern | None = None) -> Spans:
    """The behaviour of every lifetime. The cells of `barriers` are a class of their own, and are not in the way."""
    return finish(classifying(history, world, barriers))


def classifying(history: History, world: World, barriers: Pattern | None = None) -> Job[Spans]:
    """`classify` as a job."""
    barrier_rows = lifetimes_of(barriers or Pattern(), history)
    classifier = _Classifier(history, world, among_barriers=bool(barriers))
    for window in windows(history, left_out=barrier_rows):
        before, after = 0.9 * window.start / len(history), 0.9 * window.stop / len(history)
        yield from subtask(classifier.read_window_job(window), before, after)
    known = yield from subtask(classifier.spans_job(), 0.9, 0.96)
    births, deaths = history.births[barrier_rows], history.deaths[barrier_rows]
    known.append(Spans.uniform(barrier_rows, births, deaths, Behaviour.BARRIER))
    spans = covering_spans(history, known)

    active = spans.kind == Behaviour.ACTIVE
    if active.any() and (repeat := seed_repeat(history, world)):
        travels = any(repeat.displacement)  # then even the parts that seemed to rest belong to the glider
        spans.kind[active | travels] = behaviour_of(repeat)
    elif active.any() and not barriers:
        job = emitter_cells_job(history, world, spans, active)
        lifetimes, when, periods = yield from subtask(job, 0.96, 1)
        if len(lifetimes):
            emitters = Spans.from_cells(lifetimes, when, _BY_PERIOD.take(np.maximum(periods, 2), mode="clip"))
            spans = covering_spans(history, [*known, emitters])
    return spans


def lifetimes_of(barriers: Pattern, history: History) -> Array:
    """The rows of a history that are these cells of its seed."""
    if not barriers:
        return np.empty(0, np.int64)
    seeded = np.flatnonzero(history.births == 0)
    sites = history.sites[seeded].T
    packing = Packing(np.hstack([sites, barriers.cells.T]))
    found: Array = seeded[among(packing.pack(sites), packing.pack(barriers.cells.T))]
    return found


class _WindowPieces(NamedTuple):
    """The pieces of one window."""

    pieces: Pieces
    behaviours: Array  # of each piece, as far as its form tells
    lifetime_of_cell: Array
    piece_of_cell: Array


class _Classifier:
    """Reads the windows of a run in order, then gives the spans of all that is not active."""

    def __init__(self, history: History, world: World, among_barriers: bool) -> None:
        self.history, self.world = history, world
        self.slots = slots_of(history.sites.T, world.space)  # of each lifetime, for any `Vicinity`
        self.judge = _FormJudge(world, history.generations, among_barriers)
        self.rests = _Rests(len(history.births))
        self.found: list[_WindowPieces] = []
        self.object_sites: dict[int, Array] = {}  # by generation, at the two ends of the latest turmoil

    def read_window_job(self, window: Window) -> Job[None]:
        resting = self._is_resting(window)
        self.rests.update(window.lifetimes[resting], window.start)
        if resting.any():
            window = window._replace(lifetimes=window.lifetimes[~resting])
        if window.is_turmoil:
            vicinity = yield from self._vicinity_of_objects_job(window)
            self._find_pieces(window, vicinity)
        else:
            self._find_pieces(window)
        yield 1.0

    def spans_job(self) -> Job[list[Spans]]:
        spans = self.rests.spans(len(self.history))
        if not self.found:
            return spans
        pieces = Pieces.joined([found.pieces for found in self.found])
        by_form = np.concatenate([found.behaviours for found in self.found])
        by_return = _BY_PERIOD.take(return_periods(pieces, self.history.generations), mode="clip")
        behaviours = np.where(by_form == Behaviour.ACTIVE, by_return, by_form)
        yield 0.5
        behaviours[pieces_in_flight(pieces, list(self.judge.gliders.values()), self.world.space)] = Behaviour.GLIDER
        first_piece = 0
        for found in self.found:
            when, own = found.pieces.when[found.piece_of_cell], behaviours[first_piece:][found.piece_of_cell]
            spans.append(Spans.from_cells(found.lifetime_of_cell, when, own))
            first_piece += len(found.behaviours)
        yield 1.0
        return spans

    def _is_resting(self, window: Window) -> Array:
        """For each lifetime, whether nothing changes near it from the generation before the window to the one after."""
        history, lifetimes = self.history, window.lifetimes
        there_before = history.births[lifetimes] < max(window.start, 1)
        there_after = history.deaths[lifetimes] > min(window.stop, history.generations)
        unchanged: Array = there_before & there_after
        # A run without a step shows nothing to last.
        if not history.generations or _MIN_UNCHANGED * np.count_nonzero(unchanged) < len(lifetimes):
            return np.zeros(len(lifetimes), bool)
        near_changes = Vicinity(history.sites.T[:, lifetimes[~unchanged]], self.world)
        return unchanged & ~near_changes.holds_slots(self.slots[lifetimes])

    def _find_pieces(self, window: Window, within: Vicinity | None = None) -> None:
        """Add the pieces of a window to `found`: all of them, or those `within` a vicinity."""
        lifetimes = window.lifetimes
        if within:
            lifetimes = lifetimes[within.holds_slots(self.slots[lifetimes])]
        cells, lifetime_of_cell = Cells.during(self.history, np.sort(lifetimes), window.start, window.stop)
        labels = clusters(cells, TOUCHING, self.world.space)
        if within and len(labels):
            whole = self._rows_of_whole_pieces(cells, labels, within)
            cells, lifetime_of_cell, labels = cells.take(whole), lifetime_of_cell[whole], labels[whole]
        if len(labels):
            groups = Groups.by_label(cells, labels, self.world)
            behaviours = self.judge.behaviours(cells, labels)[groups.first_rows]
            piece_of_cell = groups.per_row(np.arange(len(groups), dtype=np.int64))
            pieces = Pieces.of(groups, cells)
            self.found.append(_WindowPieces(pieces, behaviours, lifetime_of_cell.astype(np.int32), piece_of_cell))

    def _rows_of_whole_pieces(self, cells: Cells, labels: Array, vicinity: Vicinity) -> Array:
        """Leaves out each piece that reaches the edge of the vicinity, since it may be cut from a larger one."""
        corners_inside = vicinity.holds(self._corners_around(cells.columns, TOUCHING))
        at_edge = ~corners_inside.reshape(len(labels), -1).all(axis=1)
        return np.flatnonzero(np.bincount(labels, weights=at_edge)[labels] == 0)

    def _vicinity_of_objects_job(self, window: Window) -> Job[Vicinity]:
        """Where the objects are in the generations at the two ends of a turmoil."""
        history = self.history
        if not self.object_sites:
            # So few generations are seen that a glider must be known when it first shows. Learn those that the run
            # ends with, and those that have names.
            self._sites_of_objects(np.flatnonzero(history.deaths >= len(history)), history.generations)
            self.judge.learn_named_objects()
        earlier, self.object_sites = self.object_sites, {}
        for end in (window.start, min(window.stop, history.generations)):
            yield (end - window.start) / (window.stop - window.start) / 2
            self.object_sites[end] = earlier[end] if end in earlier else self._sites_of_objects(window.lifetimes, end)
        yield 1.0
        return Vicinity(np.hstack(list(self.object_sites.values())), self.world)

    def _sites_of_objects(self, lifetimes: Array, generation: int) -> Array:
        """The sites of the small objects in one generation, with room for the gliders among them to fly."""
        history = self.history
        lifetimes = lifetimes[history.births[lifetimes] <= generation]
        lifetimes = lifetimes[history.deaths[lifetimes] > generation - history.decay]
        cells, _ = Cells.during(history, np.sort(lifetimes), generation, generation + 1)
        labels = clusters(cells, TOUCHING, self.world.space)
        small = np.flatnonzero(np.bincount(labels)[labels] <= MAX_CELLS_IN_TURMOIL)
        if not len(small):
            return np.empty((3, 0), np.int64)
        cells = cells.take(small)
        behaviours = self.judge.behaviours(cells, labels[small])
        room = self._corners_around(cells.columns[:, behaviours == Behaviour.GLIDER], _GLIDER_ROOM)
        return np.hstack([cells.columns[:, behaviours != Behaviour.ACTIVE], room])

    def _corners_around(self, points: Array, reach: int) -> Array:
        """[axis, corner]: the corners of a cube, or in 2D a square, round each point in turn."""
        ends = (-reach, reach)
        steps = np.array(list(product(ends, ends, (0,) if self.world.rule.lattice.flat else ends)), np.int64)
        corners: Array = (points[:, :, None] + steps.T[:, None]).reshape(3, -1)
        return corners


class _Rests:
    """Keeps track of which lifetimes rest, window after window, so that each rest becomes one still span."""

    def __init__(self, lifetime_count: int) -> None:
        self._resting = np.empty(0, np.int64)
        self._since = np.zeros(lifetime_count, np.int32)
        self._ended: list[Spans] = []

    def update(self, resting: Array, generation: int) -> None:
        """From this generation on, these lifetimes rest, and no others."""
        woken = self._resting[~np.isin(self._resting, resting)]
        self._ended.append(self._still_until(woken, generation))
        self._since[resting[~np.isin(resting, self._resting)]] = generation
        self._resting = resting

    def spans(self, end: int) -> list[Spans]:
        return [*self._ended, self._still_until(self._resting, end)]

    def _still_until(self, lifetimes: Array, generation: int) -> Spans:
        return Spans.uniform(lifetimes, self._since[lifetimes], generation, Behaviour.STILL)


class _FormJudge:
    """Tells what groups of cells do on their own, by running each form once. It collects the `gliders` it meets."""

    def __init__(self, world: World, last_generation: int, among_barriers: bool) -> None:
        self.gliders: dict[Pattern, GliderSteps] = {}
        self._world, self._last_generation = world, last_generation
        self._open_world = without_walls(world)
        self._between_barriers = World(BARRIER_RULE, Slab(4)) if among_barriers and world.rule == BARRIER_RULE else None
        self._seen: set[int] = set()  # hashes of forms
        self._verdicts: dict[int, int] = {}  # the `Behaviour` of each form that has been tried

    def behaviours(self, cells: Cells, piece_labels: Array) -> Array:
        """For each cell, what it does together with the cells near it.

        Most forms in the action show only once, so a form is not tried until it shows again, or at an end of the run.
        """
        groups = Groups.by_label(cells, clusters(cells, SHARING, self._world.space, piece_labels), self._world)
        hashes, examples, form_of_group, counts = np.unique(
            groups.hashes, return_index=True, return_inverse=True, return_counts=True
        )
        forms = hashes.tolist()
        seen_again = (counts > 1) | np.array([form in self._seen for form in forms], bool)
        at_an_end = np.isin(cells.when[groups.first_rows[examples]], (0, self._last_generation))
        untried = np.array([form not in self._verdicts for form in forms], bool)
        due = (seen_again | at_an_end) & untried & (groups.sizes[examples] <= MAX_CELLS)
        self._seen.update(forms)
        self._verdicts.update(dict.fromkeys(hashes[due].tolist(), Behaviour.ACTIVE))  # unless the trial shows more
        self._try(groups, examples[due])
        verdicts = np.array([self._verdicts.get(form, Behaviour.ACTIVE) for form in forms], np.int8)
        return groups.per_row(verdicts[form_of_group])

    def learn_named_objects(self) -> None:
        world = self._open_world
        if patterns := [one for one in nameable(world.rule).values() if world.space.holds(one.cells).all()]:
            cells = Cells.of(*patterns)
            self._try(Groups.by_label(cells, cells.when, world), np.arange(len(patterns), dtype=np.int64))

    def _try(self, groups: Groups, chosen: Array) -> None:
        """Try groups in the open. Among barriers, try those that fail and are two planes thick as Conway's Life."""
        failed = self._try_in(self._open_world, groups, chosen)
        if self._between_barriers:
            top_planes = np.maximum.reduceat(groups.columns[2], groups.starts)
            self._try_in(self._between_barriers, groups, failed[top_planes[failed] == 1])

    def _try_in(self, world: World, groups: Groups, chosen: Array) -> Array:
        """Note the verdicts on the chosen groups, and return those that do not recur."""
        trials = finish(trials_job(groups, chosen, world, MAX_PERIOD))
        if sparkling := [trial.with_sparks for trial in trials if trial.with_sparks]:
            cells = Cells.of(*sparkling)
            self._try_in(world, Groups.by_label(cells, cells.when, world), np.arange(len(sparkling), dtype=np.int64))
        results = [trial.members for trial in trials]
        for group, members in zip(chosen.tolist(), results, strict=True):
            behaviours = {behaviour_of(member.species) for member in members}
            if Behaviour.GLIDER in behaviours:  # then all the members travel together
                for member in members:
                    self._learn_glider(member, groups, group, world)
            if len(behaviours) == 1:
                self._verdicts[int(groups.hashes[group])] = behaviours.pop()
        failed: Array = chosen[np.array([not members for members in results], bool)]
        return failed

    def _learn_glider(self, member: Member, groups: Groups, group: int, world: World) -> None:
        """Know it from now on in every phase and orientation."""
        glider = member.species.pattern
        if isinstance(world.space, Slab):  # the species' own orientation may lie on its side, across the barriers
            glider = Pattern(groups.pattern(group).cells[member.cells])
        steps = self.gliders[glider] = glider_steps(glider, member.species.period, world, self._open_world)
        self._verdicts.update(dict.fromkeys(steps.hashes.tolist(), Behaviour.GLIDER))
