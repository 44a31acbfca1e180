"""A whole run as glTF, Alembic or USD. A background Blender steps through the frames, on a copy of the run."""

import json
from math import ceil, floor, inf
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import bpy
import numpy as np
from bpy.types import Scene

from ....engine import LifeError
from ....engine.formats import gltf
from ....engine.jobs import Job
from ....engine.packing import firsts
from ...blender.context import current_context
from ...blender.translations import pgettext_rpt
from ...render.process import Parent, worker_job
from ...run import Run, timing
from ...run.materials import surface
from .export_copy import NO_LIMIT, ExportCopy, cells_at, check_exportable, export_copy, extra_faces, needs_low_poly

MAX_FRAMES = 10_000
GLTF_SITES, GLTF_CELLS = 10_000, 3_000_000  # the cells of all frames together


class _Plan(NamedTuple):
    name: str
    first: int
    last: int
    fps: int
    fps_base: float
    low_poly: bool


def encoding_job(run: Run, scene: Scene, suffix: str, beside: Path) -> Job[bytes]:
    """Refuses at once what is too large. The work is done in a hidden folder within `beside`."""
    check_exportable(run)
    stretch = timing.stretch(scene)
    first, last = timing.keyframe_range(run) or (scene.frame_start / stretch, scene.frame_end / stretch)
    frames = range(floor(first), ceil(last) + 1)
    if len(frames) > MAX_FRAMES:
        raise LifeError(
            pgettext_rpt("An export takes up to {most:,} frames, and this run has {count:,}").format(
                most=MAX_FRAMES, count=len(frames)
            )
        )
    generations = np.array([timing.generation_at(run, frame) for frame in frames], dtype=float)
    counts = cells_at(run, generations)
    if not counts.any():
        raise LifeError("No cells show in any frame")
    if suffix == ".glb":
        _check_gltf(run, int(counts.sum(dtype=np.int64)))
        low_poly = needs_low_poly(run, int(counts.max()), most=inf)
    else:
        low_poly = needs_low_poly(run, int(counts.sum(dtype=np.int64)), extra_faces(run, generations))
    plan = _Plan(run.name, frames[0], frames[-1], scene.render.fps, scene.render.fps_base * stretch, low_poly)
    folder = TemporaryDirectory(prefix=".life3d-", dir=beside)
    source = Path(folder.name, "run.blend")
    with export_copy(run) as copy:  # which is local, even if the run is linked
        copy.run.object.modifiers.remove(copy.run.object.modifiers[-1])
        bpy.data.libraries.write(str(source), {copy.run.object}, path_remap="ABSOLUTE", fake_user=True)
        return _await_worker_job(folder, source, source.with_suffix(suffix), copy.run.object.name, json.dumps(plan))


def _check_gltf(run: Run, cells: int) -> None:
    advice = "Shorten the run, or use Alembic or USD"
    if cells > GLTF_CELLS:
        raise LifeError(
            pgettext_rpt(
                "glTF takes up to {most:,} cells over all frames, and this run has {cells:,}. {advice}"
            ).format(most=GLTF_CELLS, cells=cells, advice=advice)
        )
    history = run.table.history
    if run.input("Stack"):
        sites = history.populations.sum(dtype=np.int64)
    else:
        sites = np.count_nonzero(np.any([firsts(axis) for axis in history.sites.T], axis=0))
    if sites > GLTF_SITES:
        raise LifeError(
            pgettext_rpt("glTF takes runs that use up to {most:,} sites, and this one uses {sites:,}. {advice}").format(
                most=GLTF_SITES, sites=sites, advice=advice
            )
        )


def _await_worker_job(folder: TemporaryDirectory[str], source: Path, draft: Path, name: str, plan: str) -> Job[bytes]:
    with folder:
        arguments = "export", str(source), str(draft), json.dumps(name), plan
        yield from worker_job(bpy.app.binary_path, source.parent, *arguments, factory=True)
        return draft.read_bytes()


def writing_job(parent: Parent, source: str, draft: str, name: str, planned: str) -> Job[None]:
    """The background Blender's part. It starts in an empty file."""
    plan = _Plan(*json.loads(planned))
    libraries: Any = bpy.data.libraries
    with libraries.load(source) as (_, loaded):
        loaded.objects = [json.loads(name)]
    scene = current_context().scene
    scene.frame_start, scene.frame_end = plan.first, plan.last
    scene.render.fps, scene.render.fps_base = plan.fps, plan.fps_base
    copy = ExportCopy(Run(loaded.objects[0]), scene)
    loaded.objects[0].name, copy.run.object.name = "_", plan.name
    if draft.endswith(".glb"):
        Path(draft).write_bytes((yield from _gltf_job(copy, plan)))
    else:
        _write_alembic_or_usd(copy, plan, draft, parent)


def _gltf_job(copy: ExportCopy, plan: _Plan) -> Job[bytes]:
    surface.ensure_materials(copy.run)
    palette = [tuple(swatch.material.diffuse_color) for swatch in copy.run.settings.swatches]
    mesh = copy.as_one_cell(plan.low_poly)
    shape = gltf.Shape(
        np.array([mesh.vertices[corner.vertex_index].co for corner in mesh.loops], dtype=float),
        np.array([normal.vector for normal in mesh.corner_normals], dtype=float),
        np.array([triangle.loops for triangle in mesh.loop_triangles], dtype=np.int64),
    )
    if not len(shape.triangles):
        raise LifeError("The object that stands for a cell has no faces")
    read, frames = copy.as_points(), []
    for frame in range(plan.first, plan.last + 1):
        yield 0.9 * (frame - plan.first) / (plan.last + 1 - plan.first)
        copy.scene.frame_set(frame)
        cells = read()
        frames.append(gltf.Frame(cells.sites, cells.swatches, cells.scales))
    return gltf.encode(plan.name, shape, palette, frames, plan.fps / plan.fps_base)


def _write_alembic_or_usd(copy: ExportCopy, plan: _Plan, draft: str, parent: Parent) -> None:
    """Blender's own exporters write a mesh for each frame, as it would render."""

    def report(scene: Scene, *_: object) -> None:
        parent.tell(done=(scene.frame_current - plan.first) / (plan.last + 1 - plan.first))

    copy.run.set_inputs({"Render Limit": 0 if plan.low_poly else NO_LIMIT})
    copy.scene.frame_set(plan.first)
    bpy.app.handlers.frame_change_post.append(report)
    if draft.endswith(".abc"):
        copy.as_mesh(data_type="BYTE_COLOR", domain="CORNER")  # the only colours that Blender writes to Alembic
        state = bpy.ops.wm.alembic_export(
            filepath=draft,
            start=plan.first,
            end=plan.last,
            vcolors=True,
            uvs=False,
            orcos=False,
            export_custom_properties=False,
        )
    else:
        copy.as_mesh("displayColor")  # which viewers show without a material
        state = bpy.ops.wm.usd_export(
            filepath=draft, export_animation=True, export_materials=False, export_custom_properties=False
        )
    if state != {"FINISHED"}:
        raise LifeError("Blender could not write the file")
