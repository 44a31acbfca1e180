"""Adding a part, and bringing the run and the viewport to the parts."""

import numpy as np
from bpy.types import Object
from mathutils import Vector

from ....engine import LifeError, Pattern
from ....engine.film.bake import Bake
from ....engine.lab.composing import nearest_site
from ....engine.scenario import Part
from ...blender.context import Context, viewport_of
from ...run import Run, composition, parts, scenarios, timing
from ...run.composition import PartsState, mark_as_current
from ...run.parts import part_settings, parts_of
from ...scene.runs import update_run
from ...ui.active_run import changeable_run
from ...ui.operators import check_object_mode

_CLEARANCE = 5  # sites between a new part and the rest
_OUTDATED = "The seed or the rule has changed since. Press Edit Parts to start from the new one"


def composed_run(context: Context) -> Run:
    """The active run, whose parts must be there to edit."""
    check_object_mode(context)
    run = changeable_run(context)
    if (state := composition.state(run)) in (PartsState.CLOSED, PartsState.OUTDATED):
        raise LifeError(_OUTDATED if state is PartsState.OUTDATED else "Press Edit Parts first")
    return run


def add_part(run: Run, name: str, pattern: Pattern) -> Object:
    """A new part, clear of the others."""
    others, rule = parts_of(run), run.scenario.world.rule
    to_sites = parts.local_to_sites(run)
    low, high = np.array(
        Pattern.union(parts.placed(other, to_sites)[0].pattern for other in others).bounds, dtype=np.int64
    )
    corner = np.array([high[0] + _CLEARANCE, *((low + high)[1:] - pattern.size[1:]) // 2], dtype=np.int64)
    pattern = pattern.shift(nearest_site(corner - pattern.bounds[0], rule.lattice))
    return parts.create(run, Part(name, pattern), rule, part_settings(others[-1]).order + 1)


def update(run: Run, bake: Bake, arrangement: str) -> None:
    update_run(run, bake, keeping=scenarios.PENDING_SETTINGS)
    mark_as_current(run, arrangement)


def show_seed(context: Context, run: Run) -> None:
    """Go to generation 0. Leave the camera's view too, since the camera moves with each change."""
    timing.go_to(run, context.scene, 0)
    view = viewport_of(context.space_data)
    if view and view.view_perspective == "CAMERA" and context.scene.camera:
        seed = run.scenario.pattern
        centre = run.to_world @ Vector(np.mean(np.subtract(seed.bounds, run.origin, dtype=np.int64), axis=0))
        view.view_perspective, view.view_location = "PERSP", centre
        eye = context.scene.camera.matrix_world
        # Just in front of the camera, or it would be in the way.
        view.view_rotation, view.view_distance = eye.to_quaternion(), 0.9 * (eye.translation - centre).length
