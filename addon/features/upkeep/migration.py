"""Brings the runs and scenes of format 1 up to format 2, as their file opens.

Format 2 adds the `site` attribute and the anchors, nodes that follow the anchors and the camera, and a record of
the values that are ours. Node groups are amended, not replaced, since users may have edited them.
Nothing changes its look, but for cells that an applied transform had left in their old size and turn.
"""

from contextlib import suppress
from typing import Any

import bpy
import numpy as np
from bpy.types import Mesh, Object, Scene
from mathutils import Matrix

from ....engine import LifeError
from ....engine.film.table import Table
from ...blender import arrays, compat, ownership
from ...blender.nodes import REVISION, TAG, Socket, Tree, is_intact
from ...run import Run, parts, placement, storage, styling, timing
from ...run.instancing import cells, reading
from ...run.instancing.modifier import ensure_modifier
from ...run.parts import parts_of
from ...scene import camera, captions, guide, lens, roles, staging
from ...scene.settings import scene_settings
from ...scene.staging import staged_run

_READERS = ("Life3D Moment", "Life3D Stack")
_SQUARE_UNIT = 0.36  # as `lens.UNIT`, for a square picture
_GAP = 260  # between nodes


def upgrade_all() -> None:
    """What cannot be upgraded, such as a linked or an edited run, stays as it is, and still plays."""
    for run in [block for block in bpy.data.objects if Run.of(block)]:
        upgrade_run(run)
    for scene in bpy.data.scenes:
        if not scene.library and staged_run(scene) and ownership.recorded(scene, staging.RANGE) is None:
            _upgrade_scene(scene)


def upgrade_run(run: Run) -> None:
    if run.settings.format == 1:
        with suppress(LifeError):
            run.check_changeable()
            _upgrade_run(run, run.table)


def _upgrade_run(run: Run, table: Table) -> None:
    if run.mesh.library or run.mesh.shape_keys:
        return
    if placement.SITE not in run.mesh.attributes:  # else another user of the mesh came first
        _add_sites(run.mesh, table)
    if (found := run.modifier) and is_intact(found.node_group):
        if found.node_group.library:
            ensure_modifier(run.object)
        _amend(found.node_group)
    for part in parts_of(run):
        if part.mode == "OBJECT" and part.data.is_editable:
            parts.add_sites(part)
    run.settings.format, run.add_rest_position_attribute = storage.FORMAT, True
    storage.note_placement(run)
    timing.record_pace(run)
    with ownership.recording_only():
        styling.choose_shape_and_colour(run)
        styling.update_stack(run)


def _add_sites(mesh: Mesh, table: Table) -> None:
    """The cells stay where they are. If they were all moved alike, that was an applied transform."""
    places = arrays.read_attribute(mesh, "position")[: len(table.site)]
    matrix = Matrix.Identity(4)
    if not np.array_equal(places, table.site):
        fitted = placement.fit(table.site.astype(float), places.astype(float))
        matrix = fitted if placement.agree(table.site, places, fitted) else matrix
    sites = storage.with_anchors(table.site, len(mesh.vertices))
    storage.write_vertices(mesh, sites, np.concatenate([places, placement.moved(sites[len(places) :], matrix)]))


def _amend(group: Any) -> None:
    """An amended group still plays a mesh of format 1."""
    if group.get(REVISION, 1) > 1 or group.library:
        return
    group[REVISION] = cells.NEWEST
    if group[TAG] == cells.NAME:
        for node in group.nodes:
            if node.type == "GROUP" and node.node_tree.get(TAG) in _READERS:
                _amend(node.node_tree)
        _end_with(group, reading.placed(), "Table")
    else:
        for node in [node for node in group.nodes if _samples_position(node)]:
            _read_site_instead(Tree(group), node)


def _samples_position(node: Any) -> bool:
    if node.type != "SAMPLE_INDEX" or not all(socket.links for socket in node.inputs if socket.enabled):
        return False
    source = node.inputs["Value"].links[0].from_node
    return bool(source.type == "INPUT_ATTRIBUTE" and source.inputs[0].default_value == "position")


def _read_site_instead(tree: Tree, sample: Any) -> None:
    table, row = (Socket(tree, sample.inputs[name].links[0].from_socket) for name in ("Geometry", "Index"))
    site = tree.group(reading.site(), table, row)
    site.raw.node.parent, site.raw.node.location = sample.parent, sample.location
    for target in [link.to_socket for link in sample.outputs["Value"].links]:
        tree.feed(target, site)
    tree.raw.nodes.remove(sample)


def _end_with(group: Any, last: Any, *inputs: str) -> None:
    """Pass a group's result through another group."""
    tree = Tree(group)
    for output in [node for node in group.nodes if node.type == "GROUP_OUTPUT" and node.inputs[0].links]:
        source = tree.add("NodeGroupInput")
        geometry = Socket(tree, output.inputs[0].links[0].from_socket)
        result = tree.group(last, geometry, *(source[name] for name in inputs))
        tree.feed(output.inputs[0], result)
        result.raw.node.location, source.raw.node.location = output.location, output.location
        source.raw.node.location.y -= _GAP
        output.location.x += _GAP


def _upgrade_scene(scene: Scene) -> None:
    ownership.record(scene, staging.RANGE, scene_settings(scene).fitted)
    roles.adopt(scene)
    with suppress(LifeError), ownership.recording_only():
        staging.record_ours(scene)
    text = roles.find(scene, captions.CAPTIONS)
    nodes = roles.nodes_of(text)
    if nodes and text.is_editable and nodes.node_group.is_editable and nodes.node_group.get(TAG) == captions.GROUP:
        _upgrade_captions(scene, text, nodes)


def _upgrade_captions(scene: Scene, text: Object, nodes: Any) -> None:
    """They were fitted to one lens and one shape of picture."""
    if nodes.node_group.get(REVISION, 1) == 1:
        _amend_captions(nodes.node_group)
    for name in ("Title", "Subtitle"):
        if name in text:
            ownership.record(text, f"input {name}", text.pop(name))
    if not (viewer := text.parent) or viewer.type != "CAMERA":
        return
    compat.set_inputs(nodes, {"Camera": viewer, "Guide": roles.find(scene, guide.GUIDE)})
    if np.isclose(min(compat.get_input(nodes, "Corner")[:2]), 1 - lens.MARGIN):
        compat.set_inputs(nodes, {"Corner": (0.0, 0.0, 0.0)})
    # The lens or the picture's shape may have changed since they were fitted.
    units = min(camera.lens(scene, viewer)), lens.UNIT, _SQUARE_UNIT
    factor = lens.UNIT / min(units, key=lambda unit: abs(unit * -text.location.z - text.scale.x))
    text.scale, text.location.xy = text.scale * factor, text.location.xy * factor


def _amend_captions(group: Any) -> None:
    tree = Tree(group)
    for source in [node for node in group.nodes if node.type == "GROUP_INPUT"]:
        targets = [link.to_socket for link in source.outputs["Corner"].links]
        corner = tree.group(lens.picture(), Socket(tree, source.outputs["Corner"]))
        corner.raw.node.location = source.location.x, source.location.y + _GAP
        for target in targets:
            tree.feed(target, corner)
    for name in ("Camera", "Guide"):
        group.interface.new_socket(name, socket_type="NodeSocketObject")
    _end_with(group, lens.in_view(), "Camera", "Run", "Guide")
    group[REVISION] = captions.NEWEST
