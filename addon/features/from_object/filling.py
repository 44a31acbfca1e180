"""Filling an object with cells, and making it a space. The object itself is only read."""

from dataclasses import dataclass

import numpy as np
from bpy.types import Depsgraph, Object
from mathutils import Matrix

from ....engine import LifeError, Rule, World
from ....engine.film.bake import Bake, bake_job
from ....engine.jobs import Job, subtask
from ....engine.lattices import Array, vector
from ....engine.region import Region
from ....engine.scenario import Part, Scenario
from ....engine.seeds.voxels import Voxels, voxelise_in_place_job, voxelising
from ....engine.world import CELL_BUDGET
from ...blender.context import Context
from ...blender.triangles import can_have_faces, triangles
from ...run import Run, scenarios
from ...run.styling import wanted_analyses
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


def can_be_filled(block: Object | None) -> bool:
    return block is not None and can_have_faces(block) and not Run.of(block)


def unscaled_matrix(block: Object) -> Matrix:
    """Its place and rotation, so that the lattice follows its own axes but keeps cubic cells."""
    location, rotation, _ = block.matrix_world.decompose()
    return Matrix.LocRotScale(location, rotation, None)


def filling_job(faces: Array, name: str, how: Filling) -> Job[tuple[Bake, Voxels]]:
    voxels = yield from subtask(voxelising(faces, how.resolution, how.rule.lattice, how.thickness), 0, 0.2)
    pattern = (voxels.shell(how.thickness) if how.shell else voxels).pattern(how.density, how.seed, CELL_BUDGET)
    world = World(how.rule, Region.of(voxels.mask) if how.bounded else None)
    scenario = Scenario(parts=(Part(name, pattern),), world=world, generations=how.generations, title=f"{name} Life")
    return (yield from subtask(bake_job(scenario), 0.2, 1)), voxels


def add_in_place_of(context: Context, bake: Bake, voxels: Voxels, axes: Matrix, beside: bool) -> Run:
    """A run of the object's size and rotation, where that is or to its right."""
    run = add_run(context, bake)
    aside = Matrix.Translation((1.25 * len(voxels.mask) * voxels.pitch * beside, 0, 0))
    run.object.matrix_world = axes @ aside @ placement(run, voxels)
    return run


def placement(run: Run, voxels: Voxels) -> Matrix:
    """From a run's own space to that of the triangles which it was made from."""
    at = voxels.origin + voxels.pitch * np.array(run.origin, float)
    return Matrix.Translation(at.tolist()) @ Matrix.Scale(voxels.pitch, 4)


def confining_job(run: Run, block: Object, depsgraph: Depsgraph) -> Job[Bake]:
    """The run, with the inside of an object for its space. Its cells stay where they are in the scene."""
    scenario, origin, settings = scenarios.edited(run), np.array(run.origin, dtype=np.int64), run.settings
    faces, wanted, budget = triangles(block, depsgraph, run.to_world) + origin, wanted_analyses(run), settings.budget

    def job() -> Job[Bake]:
        voxels = yield from subtask(voxelise_in_place_job(faces, scenario.world.rule.lattice), 0, 0.2)
        inside = scenario.shifted(vector(-voxels.origin)).confined(Region.of(voxels.mask))
        if scenario.pattern and not inside.pattern:
            raise LifeError("No cell of the seed is inside that object")
        return (yield from subtask(bake_job(inside, wanted, vector(origin - voxels.origin), budget), 0.2, 1))

    return job()
