"""From shapes to a construction that has been seen to work."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ...errors import LifeError, is_whole
from ...jobs import Job, finish, subtask
from ...lattices import Array, vector
from ...pattern import Pattern
from ...spaces import UNBOUNDED
from ...world import World
from .clashes import can_stand
from .dots import Dot, dots_job
from .ordering import ORDERS, peeling_job, turns_of
from .recipes import Recipes, recipes_job
from .result import Construction
from .shapes import checked_shapes
from .timetable import Event, Timetable

MAX_PITCH = 16
MAX_GENERATIONS = 5000
RUN_UP = 16
HOLD = 32
FORCE = None


class Plan(NamedTuple):
    dot: Dot
    pitch: int
    events: list[tuple[int, Event]]
    standing: list[tuple[int, int]]


def construct(
    points: Array,
    world: World,
    *,
    order: str = "sweep",
    generations: int | None = None,
    seed: int = 0,
    erase: bool = False,
) -> Construction:
    return finish(construction_job([points], world, order=order, generations=generations, seed=seed, erase=erase))


def construction_job(
    shapes: Iterable[Array],
    world: World,
    *,
    order: str = "sweep",
    generations: int | None = None,
    seed: int = 0,
    erase: bool = False,
) -> Job[Construction]:
    rule = world.rule
    shapes = checked_shapes(shapes, rule.lattice)
    dots = yield from subtask(dots_job(rule), 0, 0.1)
    places, inverse = np.unique(np.concatenate(shapes), axis=0, return_inverse=True)
    numbers = np.split(inverse.ravel(), np.cumsum([len(s) for s in shapes])[:-1])
    most = max(len(d.makers) for d in dots)
    designs = sorted(
        ((d, p) for d in dots if len(d.makers) * 4 >= most for p in range(4, MAX_PITCH + 1, 1 + rule.lattice.is_fcc)),
        key=lambda x: (x[0].body.period > 1, -x[0].area / x[1] ** 2),
    )
    for dot, pitch in FORCE or designs:
        if not can_stand(dot.body, pitch, rule):
            continue
        random = np.random.default_rng(seed)
        makers = yield from subtask(recipes_job(dot.makers, dot.body, pitch, places), 0.1, 0.1)
        erasers = None
        if erase or len(shapes) > 1:
            erasers = yield from subtask(
                recipes_job((yield from subtask(dot.erasers_job(), 0.1, 0.1)), dot.body, pitch, places), 0.1, 0.1
            )
        table, events, standing, now, base = Timetable(places, pitch, 2 * len(inverse), random), [], [], RUN_UP, 0
        span = 0 if order == "together" else (generations or 100) - 30
        for k, (points, at) in enumerate(zip(shapes, numbers)):
            turns = turns_of(points, order, random)
            peel = yield from subtask(peeling_job(at, 1 - turns, makers), 0.1, 0.1)
            if peel is None:
                break
            wanted = (now + turns * span).astype(np.int64)
            table.expect(at, wanted)
            for i in peel[::-1]:
                events.append((base + i, table.make(at[i], makers, wanted[i])))
                yield 0.1 + 0.8 * len(events) / 2 / len(inverse)
            built = max(e.end for _, e in events)
            if k + 1 < len(shapes) or erase:
                peel = yield from subtask(peeling_job(at, turns, erasers), 0.1, 0.1)
                if peel is None:
                    break
                for i in peel:
                    events.append((base + i, table.erase(at[i], erasers, int(built + HOLD + turns[i] * span))))
                    yield 0.1 + 0.8 * len(events) / 2 / len(inverse)
                standing.append((built, built + HOLD - 1))
            else:
                standing.append((built, built))
            now, base = built + HOLD + 24, base + len(at)
        else:
            break
    else:
        raise LifeError("These dots cannot be built")
    cells = [[] for _ in inverse]
    for i, e in events:
        cells[i].append(e.recipe.glider_cells(-e.start) + places[e.place] * pitch)
    settled = max(e.end for _, e in events)
    result = Pattern() if erase else Pattern((shapes[-1][:, None] * pitch + dot.body.at(settled).cells).reshape(-1, 3))
    built = Construction(
        world=world,
        dot=dot.species,
        pitch=pitch,
        settled=settled,
        result=result,
        bounds=(
            vector(places.min(axis=0) * pitch + dot.sites.min(axis=0)),
            vector(places.max(axis=0) * pitch + dot.sites.max(axis=0)),
        ),
        standing=tuple(standing),
        gliders=sum(len(e.recipe.reaction.gliders) for _, e in events),
        note="",
        shapes=tuple(shapes),
        cells_by_dot=tuple(map(np.concatenate, cells)),
    )
    if (yield from subtask(world.advancing(built.start, settled), 0.9, 1)) != result:
        raise LifeError("The plan failed its simulation")
    return built
