"""Keeping a run's seed and its part objects in step."""

from enum import Enum, auto
from hashlib import blake2b
from typing import Any

import numpy as np
from mathutils import Vector

from ...engine import LifeError, Pattern
from ...engine.jobs import Job
from ...engine.lab.composing import nearest_site, recomposed
from ...engine.scenario import Part, Scenario
from .. import parts, storage, timing
from ..bake import Bake
from ..storage import settings
from . import runs

MAX_PARTS = 500
_CLEARANCE = 5  # sites between a new part and the rest


class State(Enum):
    CLOSED = auto()  # the run has no part objects
    CURRENT = auto()
    MOVED = auto()  # the objects have changed since the run was simulated
    OUTDATED = auto()  # the seed or the rule was changed in some other way


def state(run: Any) -> State:
    objects, marks = parts.of(run), parts.stored(run)
    if not objects:
        return State.CLOSED
    # The stamp changes with every simulation, and spares reading the seed until then.
    if marks.stamp != settings(run).stamp and marks.seed != _seed_digest(storage.scenario(run)):
        return State.OUTDATED
    return State.CURRENT if marks.layout == layout(objects) else State.MOVED


def layout(objects: list[Any]) -> str:
    """A digest of all that the objects say of the seed."""
    digest = blake2b(digest_size=12)
    for part in objects:
        marks = parts.stored(part)
        digest.update(marks.cells + repr((parts.pose(part), marks.phase, part.name)).encode())
    return digest.hexdigest()


def _seed_digest(scenario: Scenario) -> str:
    digest = blake2b(str(scenario.world.rule).encode(), digest_size=12)
    for part in scenario.parts:
        digest.update(part.pattern.cells.tobytes() + part.pattern.states.tobytes())
    return digest.hexdigest()


def _mark(run: Any, arrangement: str) -> None:
    marks = parts.stored(run)
    marks.stamp, marks.seed, marks.layout = settings(run).stamp, _seed_digest(storage.scenario(run)), arrangement


def open_parts(run: Any) -> list[Any]:
    """An object for each part of the seed, in place of any that are out of date."""
    scenario = storage.scenario(run)
    wanted = [part for part in scenario.parts if part.pattern]
    if not 0 < len(wanted) <= MAX_PARTS:
        raise LifeError(f"Only a seed of 1 to {MAX_PARTS} parts can be rearranged, and this has {len(wanted):,}")
    close_parts(run)
    made = [parts.create(run, part, scenario.world.rule, order) for order, part in enumerate(wanted)]
    _mark(run, layout(made))
    return made


def close_parts(run: Any) -> None:
    for part in parts.of(run):
        parts.remove(part)


def add_part(run: Any, name: str, pattern: Pattern) -> Any:
    """A new part, clear of the others."""
    others, rule = parts.of(run), storage.scenario(run).world.rule
    low, high = np.array(Pattern.union(parts.placed(other)[0].pattern for other in others).bounds, dtype=np.int64)
    corner = np.array([high[0] + _CLEARANCE, *((low + high)[1:] - pattern.size[1:]) // 2], dtype=np.int64)
    pattern = pattern.shift(nearest_site(corner - pattern.bounds[0], rule.lattice))
    return parts.create(run, Part(name, pattern), rule, parts.stored(others[-1]).order + 1)


def snap(run: Any) -> None:
    for part in parts.of(run):
        parts.set_pose(part, *parts.pose(part))
        if not parts.looks_right(part):
            parts.redraw(part)


def rebaking(run: Any) -> tuple[Job[Bake], str]:
    """The job that simulates the parts as they lie, and the layout to give `update` with its result."""
    objects = parts.of(run)
    placed, bodies = zip(*map(parts.placed, objects), strict=True)
    return runs.rebaking(run, recomposed(storage.scenario(run), list(placed), list(bodies))), layout(objects)


def update(run: Any, bake: Bake, arrangement: str) -> None:
    runs.update(run, bake, keeping=runs.TYPED)
    _mark(run, arrangement)


def show_seed(context: Any, run: Any) -> None:
    """Go to generation 0. Leave the camera's view too, since the camera moves with each change."""
    timing.go_to(run, context.scene, 0)
    view = getattr(context.space_data, "region_3d", None)
    if view and view.view_perspective == "CAMERA" and context.scene.camera:
        seed = storage.scenario(run).pattern
        centre = storage.to_world(run) @ Vector(
            np.mean(np.subtract(seed.bounds, storage.origin(run), dtype=np.int64), axis=0)
        )
        view.view_perspective, view.view_location = "PERSP", centre
        eye = context.scene.camera.matrix_world
        # Just in front of the camera, or it would be in the way.
        view.view_rotation, view.view_distance = eye.to_quaternion(), 0.9 * (eye.translation - centre).length
