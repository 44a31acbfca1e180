"""The user's own objects as seeds and as spaces. The objects themselves are only read."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from bpy.types import Depsgraph, Object
from mathutils import Matrix

from ....engine import LifeError, Rule, World
from ....engine.film.bake import Bake, bake_job
from ....engine.jobs import Job, subtask
from ....engine.lattices import Array, vector
from ....engine.region import Region
from ....engine.scenario import Part, Scenario
from ....engine.seeds.placing import confined, shifted
from ....engine.seeds.voxels import Solid, enclosing, voxelising
from ....engine.world import CELL_BUDGET
from ...blender import arrays
from ...blender.context import Context
from ...run import Run, scenarios
from ...scene.runs import add_run


@dataclass(frozen=True, kw_only=True)
class Filling:
    rule: Rule
    generations: int
    resolution: int
    shell: bool
    thickness: int
    density: float
    seed: int
    bounded: bool


def can_be_filled(block: Any) -> bool:
    return bool(block) and block.type in ("MESH", "FONT", "CURVE", "SURFACE", "META") and not Run.of(block)


def triangles(shape: Object, depsgraph: Depsgraph, frame: Matrix) -> Array:
    """An object's faces, after its modifiers, in the coordinates whose matrix to the world is `frame`."""
    evaluated = shape.evaluated_get(depsgraph)
    mesh = evaluated.to_mesh()
    try:
        if not mesh or not len(mesh.loop_triangles):
            raise LifeError(f'"{shape.name}" has no faces')
        points = arrays.read_attribute(mesh, "position")
        corners = arrays.read(mesh.loop_triangles, "vertices", (3,), np.intc)
    finally:
        evaluated.to_mesh_clear()
    matrix = np.array(frame.inverted_safe() @ evaluated.matrix_world, dtype=float)
    faces: Array = (points @ matrix[:3, :3].T + matrix[:3, 3])[corners]
    return faces


def unscaled_matrix(shape: Object) -> Matrix:
    """Its place and rotation, so that the lattice follows its own axes but keeps cubic cells."""
    location, rotation, _ = shape.matrix_world.decompose()
    return Matrix.LocRotScale(location, rotation, None)


def filling_job(faces: Array, name: str, how: Filling) -> Job[tuple[Bake, Solid]]:
    solid = yield from subtask(voxelising(faces, how.resolution, how.rule.lattice, how.thickness), 0, 0.2)
    pattern = (solid.shell(how.thickness) if how.shell else solid).pattern(how.density, how.seed, CELL_BUDGET)
    world = World(how.rule, Region.of(solid.mask) if how.bounded else None)
    scenario = Scenario(parts=(Part(name, pattern),), world=world, generations=how.generations, title=f"{name} Life")
    return (yield from subtask(bake_job(scenario), 0.2, 1)), solid


def add(context: Context, bake: Bake, solid: Solid, frame: Matrix, beside: bool) -> Any:
    """A run of the shape's size and rotation, where the shape is or to its right."""
    run = add_run(context, bake)
    at = solid.origin + solid.pitch * np.add(run.origin, (1.25 * len(solid.mask) * beside, 0, 0), dtype=float)
    run.object.matrix_world = frame @ Matrix.Translation(at.tolist()) @ Matrix.Scale(solid.pitch, 4)
    return run


def confining_job(run: Run, shape: Object, depsgraph: Depsgraph) -> Job[Bake]:
    """The run, with the inside of a shape for its space. Its cells stay where they are in the scene."""
    scenario, origin, stored = scenarios.edited(run), np.array(run.origin, dtype=np.int64), run.settings
    faces, colour, budget = triangles(shape, depsgraph, run.to_world) + origin, stored.colour, stored.budget

    def job() -> Job[Bake]:
        solid = yield from subtask(enclosing(faces, scenario.world.rule.lattice), 0, 0.2)
        inside = confined(shifted(scenario, vector(-solid.origin)), Region.of(solid.mask))
        if scenario.pattern and not inside.pattern:
            raise LifeError("No cell of the seed is inside that object")
        return (yield from subtask(bake_job(inside, colour, vector(origin - solid.origin), budget), 0.2, 1))

    return job()
