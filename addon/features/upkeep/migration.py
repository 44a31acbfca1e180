"""Brings the runs and scenes of earlier formats up to the present one, as their file opens.

Format 2 adds the `site` attribute and the anchors, nodes that follow the anchors and the camera, and a record of
the values that are ours. Format 3 adds attributes that read as zeros where they are missing, and settings.
Nothing changes its look, but for cells that an applied transform had left in their old size and turn.
"""

from contextlib import suppress

import bpy
import numpy as np
from bpy.types import Camera, Mesh, NodesModifier, Object, Scene

from ....engine import LifeError
from ....engine.film import anchors
from ....engine.film.looks import LOOKS, Look, slanting_suns
from ....engine.film.table import Table
from ...blender import arrays, compat, ownership
from ...blender.context import required
from ...blender.nodes import is_intact, tag_of
from ...blender.objects import data_of
from ...blender.tags import tags
from ...blender.updates import without_updates
from ...run import Run, parts, placement, storage, styling, timing
from ...run.instancing.modifier import ensure_modifier
from ...run.parts import parts_of
from ...scene import camera, captions, guide, lens, lighting, optics, roles, staging
from ...scene.settings import scene_settings
from ...scene.staging import staged_run
from . import amending

_FIRST_STUDIO = Look("2b3346", "11141d", "3a4358", 0.0, "5a6785", "e8ecf4", 0.3, slanting_suns(2.7, 0.55, 1.3))
_SQUARE_UNIT = 0.36  # as `lens.UNIT`, for a square picture


def upgrade_all() -> None:
    """What cannot be upgraded, such as a linked or an edited run, stays as it is, and still plays."""
    for run in Run.among(bpy.data.objects):
        upgrade_run(run)
    for scene in bpy.data.scenes:
        if not scene.library and staged_run(scene) and ownership.recorded(scene, staging.RANGE) is None:
            _upgrade_scene(scene)
        if (
            not scene.library
            and staged_run(scene)
            and not camera.direction(scene)
            and (shot := camera.keyed_shot(scene))
        ):
            camera.adopt_direction(scene, shot)


def upgrade_run(run: Run) -> None:
    if run.settings.format == 1:
        with suppress(LifeError):
            run.check_changeable()
            _upgrade_run(run, run.table)
    if run.settings.format == 2 and run.object.is_editable:
        _keep_slow_motion(run)
        timing.record_tempo(run)
        run.settings.format = storage.FORMAT


def _keep_slow_motion(run: Run) -> None:
    """Time slowed only under the collision move."""
    if not any(scene_settings(scene).camera == "collision" for scene in staging.scenes_of(run)):
        with without_updates():
            run.settings.slow_motion = 1


def _upgrade_run(run: Run, table: Table) -> None:
    if run.mesh.library or run.mesh.shape_keys:
        return
    if placement.SITE not in run.mesh.attributes:  # else another user of the mesh came first
        _add_sites(run.mesh, table)
    if (modifier := run.modifier) and is_intact(required(modifier.node_group)):
        if required(modifier.node_group).library:
            ensure_modifier(run.object)
        amending.amend_cells(required(modifier.node_group))
    for part in parts_of(run):
        if part.mode == "OBJECT" and required(part.data).is_editable:
            parts.add_sites(part)
    run.settings.format, run.object.add_rest_position_attribute = 2, True
    placement.note(run.object, run.to_local)
    with ownership.recording_only():
        styling.follow_menus(run)
        styling.update_stack(run)


def _add_sites(mesh: Mesh, table: Table) -> None:
    """The cells stay where they are. If they were all moved alike, that was an applied transform."""
    places = arrays.read_attribute(mesh, "position")[: len(table.site)]
    matrix = np.eye(4)
    if not np.array_equal(places, table.site):
        fitted = anchors.fit(table.site.astype(float), places.astype(float))
        matrix = fitted if anchors.agree(table.site, places, fitted) else matrix
    sites = anchors.with_anchors(table.site, len(mesh.vertices))
    storage.write_vertices(mesh, sites, np.concatenate([places, anchors.moved(sites[len(places) :], matrix)]))


def _upgrade_scene(scene: Scene) -> None:
    ownership.record(scene, staging.RANGE, scene_settings(scene).fitted)
    roles.adopt(scene)
    with suppress(LifeError), ownership.recording_only():
        _record_ours(scene, required(staged_run(scene)))
    text = roles.find(scene, captions.CAPTIONS)
    if text and text.is_editable and (modifier := roles.modifier_of(text)):
        group = required(modifier.node_group)
        if group.is_editable and tag_of(group) == captions.GROUP:
            amending.amend_captions(group)
            _upgrade_captions(scene, text, modifier)


def _record_ours(scene: Scene, run: Run) -> None:
    """Go through every value that we keep up, as format 1 had it."""
    look = _FIRST_STUDIO if run.settings.look == "studio" else LOOKS[run.settings.look]
    lighting.apply(scene, look)
    guide.apply(scene, look)
    if text := roles.find(scene, captions.CAPTIONS):
        captions.follow_settings(text, run, look, scene_settings(scene).captions)
    staging.mark_impact(scene, run)
    if shot := camera.keyed_shot(scene):
        staging.place_guide(scene, run, shot, staging.find_loop(scene, run, None)[0])
        camera.aim(required(roles.find(scene, camera.CAMERA)), shot)


def _upgrade_captions(scene: Scene, text: Object, modifier: NodesModifier) -> None:
    """They were fitted to one lens and one shape of picture."""
    for name in ("Title", "Subtitle"):
        if name in tags(text):
            ownership.record(text, f"input {name}", tags(text).pop(name))
    if not (viewer := text.parent) or viewer.type != "CAMERA":
        return
    compat.set_inputs(modifier, {"Camera": viewer, "Guide": roles.find(scene, guide.GUIDE)})
    if np.isclose(min(compat.get_input(modifier, "Corner")[:2]), 1 - lens.MARGIN):
        compat.set_inputs(modifier, {"Corner": (0.0, 0.0, 0.0)})
    # The lens or the picture's shape may have changed since they were fitted.
    units = min(optics.field_of_view(scene, data_of(viewer, Camera))), lens.UNIT, _SQUARE_UNIT
    factor = lens.UNIT / min(units, key=lambda unit: abs(unit * -text.location.z - text.scale.x))
    text.scale, text.location.xy = text.scale * factor, text.location.xy * factor
