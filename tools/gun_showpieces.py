"""Search for what to put in a gun's stream: an eater, or the stream of a second gun.

    python tools/gun_showpieces.py "B5,8,12/S2,4" eaters
    python tools/gun_showpieces.py "B5,8,10/S8" crossings

Every glider of a stream is the one before it, a period later, so one glider stands for them all. It is run against
each target in every orientation, phase and place across its lane. The targets are the commonest objects at rest that
some soups leave, and the glider itself. What works for one glider is then tried with whole guns. Finds are printed as
the parts of a preset.
"""

import sys
from collections import Counter
from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

import numpy as np

from life3d.engine import BudgetError, Kind, Pattern, World, census, soup, split
from life3d.engine.analysis.species import known
from life3d.engine.batch import Batch
from life3d.engine.jobs import finish
from life3d.engine.lab.relics import relics_job
from life3d.engine.lattices import Symmetry, Vector, vector
from life3d.engine.steppers.batches import advance_batch

SOUPS, TARGETS = 1000, 6
GENERATIONS = 36  # for a meeting to be over
ALONG = np.array([1, 0, 0], np.int64)  # the lane
ACROSS = range(-6, 7)  # sites from the middle of the lane
EATER_DISTANCE = 36  # sites from the gun
MAX_LEFT = 120  # cells after a meeting that is worth a census
TRIED = 6  # placings of each outcome, with the whole gun


class Placing(NamedTuple):
    """As in a preset: a pattern is advanced, then turned, then moved."""

    phase: int
    turn: Symmetry
    at: Vector

    def of(self, pattern: Pattern, world: World) -> Pattern:
        return world.advance(pattern, self.phase).transform(self.turn).shift(self.at)

    def __str__(self) -> str:
        axes = " ".join("-" * (sum(row) < 0) + "xyz"[np.flatnonzero(row)[0]] for row in self.turn)
        return f'phase = {self.phase}, turn = "{axes}", at = {list(self.at)}'


def middle(pattern: Pattern) -> np.ndarray:
    return np.sum(pattern.bounds, axis=0, dtype=np.int64) // 2


def meetings(glider: Pattern, targets: list[Pattern], world: World) -> list[Pattern]:
    """What becomes of the glider and each target."""
    ends = [Pattern()] * len(targets)
    starts = Batch.overlaid([Batch.of([glider] * len(targets)), Batch.of(targets)])
    later = advance_batch(starts, world, GENERATIONS)
    for index, number in enumerate(later.ids.tolist()):
        ends[number] = later.pattern(index)
    return ends


def forms(pattern: Pattern, period: int, world: World) -> Iterator[tuple[Placing, Pattern]]:
    """Each phase and orientation that differs from the others."""
    seen = set()
    for phase, turn in product(range(period), world.rule.lattice.symmetries):
        form = (placing := Placing(phase, turn, (0, 0, 0))).of(pattern, world)
        if (shape := form.shift(-form.cells[0])) not in seen:
            seen.add(shape)
            yield placing, form


class Stream:
    """The named gun of a rule, and its leading glider along +X in generation `time`."""

    def __init__(self, world: World) -> None:
        self.world = world
        self.name, self.gun = next((name, cells) for name, cells in known(world.rule).items() if name.endswith("gun"))
        (species,) = census(self.gun, world)
        self.period, self.lap = species.period, species.emits[0].period
        self.time = 3 * self.period
        leaders = [one for one in split(world.advance(self.gun, self.time), world) if one.displacement[0] > 0]
        self.glider = max(leaders, key=lambda one: one.pattern.bounds[1][0]).pattern


def eaters(stream: Stream) -> None:
    world, sizes, symmetries = stream.world, (4, 5, 6, 7), ("none", "x", "xy", "xyz", "all")
    soups = (soup(sizes[k % 4], 0.4, k, symmetry=symmetries[k % 5]).shift(200 * k, 0, 0) for k in range(SOUPS))
    counts = census(world.advance(Pattern.union(soups), 24), world, stream.period)
    at_rest = [one for one, _ in counts.most_common() if one.kind in (Kind.STILL, Kind.OSCILLATOR)]
    ahead = middle(stream.glider) + 12 * ALONG
    for species in at_rest[:TARGETS]:
        tried, found = 0, []
        for _, form in forms(species.pattern, species.period, world):
            offsets = ahead - middle(form) + np.array(list(product(range(stream.lap), ACROSS, ACROSS)), np.int64)
            targets, unharmed = [form.shift(at) for at in offsets], world.advance(form, GENERATIONS)
            ends = meetings(stream.glider, targets, world)
            tried += len(targets)
            found += [one for one, end, at in zip(targets, ends, offsets, strict=True) if end == unharmed.shift(at)]
        print(f"{species}: of {tried:,} placings, {len(found)} eat a glider", flush=True)
        if eater := next(filter(None, (eater_of_stream(stream, target) for target in found[:TRIED])), None):
            print(f"  It eats the stream with cells = {[list(cell) for cell in eater]}")


def eater_of_stream(stream: Stream, target: Pattern) -> Pattern | None:
    """The target as the gun's seed must have it, further down the lane, if nothing ever gets past it."""
    world, laps = stream.world, 6 * stream.period
    eater = target.shift((EATER_DISTANCE - int(middle(target)[0])) // stream.lap * stream.lap, 0, 0)
    history = world.run(stream.gun | eater, 2 * laps, 10**6)
    if not history.complete or history.sites[:, 0].max() > eater.bounds[1][0] + 4:
        return None
    before, after = (history[when].where(history[when].cells[:, 0] > 16) for when in (laps, 2 * laps))
    return eater if before == after else None


def crossings(stream: Stream) -> None:
    """The second gun is in step with the first, but for the glider's own period."""
    world, place = stream.world, middle(stream.glider) + 10 * ALONG
    for title, heading, turn in (
        ("At right angles", (0, 1, 0), ((0, 1, 0), (1, 0, 0), (0, 0, 1))),
        ("Head on", (-1, 0, 0), ((-1, 0, 0), (0, 1, 0), (0, 0, 1))),
    ):
        hits = []
        for phase in range(stream.lap):
            other = Placing(phase, turn, (0, 0, 0)).of(stream.glider, world)
            along = range(2 * stream.lap)
            steps = product(along, ACROSS, ACROSS) if heading[0] else product(along, ACROSS, ACROSS[6:])
            offsets = place - 10 * np.array(heading, np.int64) - middle(other) + np.array(list(steps), np.int64)
            targets = [other.shift(at) for at in offsets]
            alone, other_alone = (world.advance(one, GENERATIONS) for one in (stream.glider, other))
            for at, end in zip(offsets, meetings(stream.glider, targets, world), strict=True):
                if len(end) <= MAX_LEFT and end != alone | other_alone.shift(at):
                    hits.append((Placing(phase, turn, vector(at)), end))
        finds = {"nothing": [placing for placing, end in hits if not end]}
        hits = [(placing, end) for placing, end in hits if end]
        all_relics = finish(relics_job(Batch.of([end for _, end in hits]), world))
        for (placing, _), relics in zip(hits, all_relics, strict=True):
            if all(relic.species.period for relic in relics):
                words = ", ".join(sorted(f"{relic.species} {relic.displacement}" for relic in relics))
                finds.setdefault(words, []).append(placing)
        print(f"{title}: {stream.lap * len(offsets):,} placings have {len(finds)} outcomes", flush=True)
        for placings in sorted(finds.values(), key=len, reverse=True):
            for placing in placings[:TRIED]:
                if words := streams_that_leave(stream, placing):
                    print(f"  With the second gun at {placing}: {words}", flush=True)
                    break


def streams_that_leave(stream: Stream, placing: Placing) -> str:
    """The gliders that get away in two periods, if both guns last and what lies between them repeats."""
    world, laps = stream.world, 2 * stream.period
    guns = stream.gun | placing.of(stream.gun, world)
    try:
        before = world.advance(guns, laps * (120 // laps), 20_000)
        after = world.advance(before, laps, 20_000)
    except BudgetError:
        return ""
    low, high = np.array(guns.bounds, np.int64) + np.array([[-12], [12]], np.int64)
    near, near_after = (one.where(((one.cells >= low) & (one.cells <= high)).all(axis=1)) for one in (before, after))
    if not guns <= before or near != near_after:
        return ""
    old, new = (
        Counter(f"{one.species} {one.displacement}" for one in split(pattern, world, 12) if any(one.displacement))
        for pattern in (before, after)
    )
    return ", ".join(f"{count} x {words}" for words, count in sorted((new - old).items()))


if __name__ == "__main__":
    searched = Stream(World(sys.argv[1]))
    {"eaters": eaters, "crossings": crossings}[sys.argv[2]](searched)
