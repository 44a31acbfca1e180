"""Keeping a run's seed and its part objects in step."""

from enum import Enum, auto
from hashlib import blake2b

from bpy.types import Object

from ...engine import LifeError
from ...engine.film.bake import Bake
from ...engine.jobs import Job
from ...engine.lab.composing import recomposed
from ...engine.scenario import Scenario
from ...engine.seeds.drawing import reseeded
from ..blender.translations import pgettext_rpt
from . import Run, parts, scenarios
from .parts import part_settings, parts_of

MAX_PARTS = 500


class PartsState(Enum):
    CLOSED = auto()  # the run has no part objects
    CURRENT = auto()
    MOVED = auto()  # the objects have changed since the run was simulated
    OUTDATED = auto()  # the seed or the rule was changed in some other way


def state(run: Run) -> PartsState:
    objects, marks = parts_of(run), part_settings(run.object)
    if not objects:
        return PartsState.CLOSED
    # The stamp changes with every simulation, and spares reading the seed until then.
    if marks.stamp != run.settings.stamp and marks.seed != _seed_digest(run.scenario):
        return PartsState.OUTDATED
    return PartsState.CURRENT if marks.layout == arrangement(run, objects) else PartsState.MOVED


def arrangement(run: Run, objects: list[Object]) -> str:
    """A digest of all that the objects say of the seed."""
    digest, to_sites = blake2b(digest_size=12), parts.local_to_sites(run)
    for part in objects:
        marks = part_settings(part)
        digest.update(marks.cells + repr((parts.pose(part, to_sites), marks.phase, part.name)).encode())
    return digest.hexdigest()


def _seed_digest(scenario: Scenario) -> str:
    digest = blake2b(str(scenario.world.rule).encode(), digest_size=12)
    for part in scenario.parts:
        digest.update(part.pattern.cells.tobytes() + part.pattern.states.tobytes())
    return digest.hexdigest()


def mark_as_current(run: Run, digest: str) -> None:
    marks = part_settings(run.object)
    marks.stamp, marks.seed, marks.layout = run.settings.stamp, _seed_digest(run.scenario), digest


def open_parts(run: Run) -> list[Object]:
    """An object for each part of the seed, in place of any that are out of date."""
    scenario = run.scenario
    wanted = [part for part in scenario.parts if part.pattern]
    if not 0 < len(wanted) <= MAX_PARTS:
        text = pgettext_rpt("Only a seed of 1 to {most} parts can be rearranged, and this has {count:,}")
        raise LifeError(text.format(most=MAX_PARTS, count=len(wanted)))
    close_parts(run)
    objects = [parts.create(run, part, scenario.world.rule, order) for order, part in enumerate(wanted)]
    mark_as_current(run, arrangement(run, objects))
    return objects


def close_parts(run: Run) -> None:
    for part in parts_of(run):
        parts.remove(part)


def snap(run: Run) -> None:
    to_sites = parts.local_to_sites(run)
    for part in parts_of(run):
        parts.set_pose(part, *parts.pose(part, to_sites), to_sites)
        if not parts.looks_right(part):
            parts.redraw(part)


def as_they_lie(run: Run) -> Scenario:
    """The run's scenario with a part for each of `parts_of`, wherever they are now. It is not checked."""
    to_sites = parts.local_to_sites(run)
    return reseeded(run.scenario, (parts.placed(part, to_sites)[0] for part in parts_of(run)))


def bake_parts_job(run: Run) -> tuple[Job[Bake], str]:
    """The job that simulates the parts as they lie, and the arrangement to give `mark_as_current` with its result."""
    objects, to_sites = parts_of(run), parts.local_to_sites(run)
    placed, bodies = zip(*(parts.placed(part, to_sites) for part in objects), strict=True)
    return scenarios.rebake_job(run, recomposed(run.scenario, list(placed), list(bodies))), arrangement(run, objects)
