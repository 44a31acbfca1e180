"""Brings the runs and scenes of format 1 up to format 2, as their file opens. They look just as they did.

Format 2 adds the `site` attribute and the anchors, nodes that follow the anchors and the camera, and a record of
the values that are ours. Node groups are amended, not replaced, since users may have edited them.
"""

from contextlib import suppress
from typing import Any

import bpy
import numpy as np
from mathutils import Matrix

from ...engine import LifeError
from .. import arrays, compat, ownership, parts, placement, storage
from ..instancing import cells, modifier, reading
from ..nodes import REVISION, TAG, Socket, Tree, intact
from ..staging import camera, captions, crew, lens, stage
from ..storage import settings
from . import styling

_READERS = ("Life3D Moment", "Life3D Stack")
_SQUARE_UNIT = 0.36  # as `lens.UNIT`, for a square picture
_GAP = 260  # between nodes


def upgrade_all() -> None:
    """What cannot be upgraded, such as a linked or an edited run, stays as it is, and still plays."""
    amended: dict[Any, Any] = {}
    for run in [block for block in bpy.data.objects if storage.is_run(block) and settings(block).format == 1]:
        with suppress(LifeError):
            _upgrade_run(run, amended)
    for scene in bpy.data.scenes:
        if not scene.library and stage.star(scene) and ownership.recorded(scene, stage.RANGE) is None:
            _upgrade_scene(scene)


def _upgrade_run(run: Any, amended: dict[Any, Any]) -> None:
    storage.check(run)
    table, mesh, found = storage.table(run), run.data, modifier.find(run)
    if mesh.library or mesh.shape_keys:
        return
    if placement.SITE not in mesh.attributes:  # else another user of the mesh came first
        places = arrays.read_attribute(mesh, "position")[: len(table.site)]
        unmoved = np.array_equal(places, table.site)
        matrix = Matrix.Identity(4) if unmoved else placement.fit(table.site.astype(float), places.astype(float))
        storage.write_sites(mesh, table.site, len(mesh.vertices), matrix)
    if found and found.node_group.get(REVISION, 1) == 1 and intact(found.node_group):
        found.node_group = _amended(found.node_group, amended)
    for part in parts.of(run):
        if part.mode == "OBJECT" and part.data.is_editable:
            parts.add_sites(part)
    settings(run).format = storage.FORMAT
    styling.record_pace(run)
    with ownership.recording_only():
        styling.choose_shape_and_colour(run)
        styling.restack(run)


def _amended(old: Any, amended: dict[Any, Any]) -> Any:
    """A copy that reads `site`. The old group stays for any run that is not upgraded."""
    if old not in amended:
        new = amended[old] = old.copy()
        new[REVISION] = cells.NEWEST
        if not old.library:
            old.name, new.name = f"{old.name} 1.0", old.name
        for node in list(new.nodes):
            if node.type == "GROUP" and node.node_tree.get(TAG) in _READERS:
                node.node_tree = _amended(node.node_tree, amended)
            elif node.type == "INPUT_ATTRIBUTE" and node.inputs[0].default_value == "position":
                node.inputs[0].default_value = placement.SITE if new[TAG] in _READERS else "position"
        if new[TAG] == cells.NAME:
            _end_with(new, reading.placed(), "Table")
    return amended[old]


def _end_with(group: Any, last: Any, second_input: str) -> None:
    """Pass a group's result through another group."""
    tree = Tree(group)
    for output in [node for node in group.nodes if node.type == "GROUP_OUTPUT" and node.inputs[0].links]:
        source = tree.add("NodeGroupInput")
        result = tree.group(last, Socket(tree, output.inputs[0].links[0].from_socket), source[second_input])
        tree.feed(output.inputs[0], result)
        result.raw.node.location, source.raw.node.location = output.location, output.location
        source.raw.node.location.y -= _GAP
        output.location.x += _GAP


def _upgrade_scene(scene: Any) -> None:
    ownership.record(scene, stage.RANGE, settings(scene).fitted)
    scene.view_layers[0].update()  # a file does not hold its objects' matrices
    with suppress(LifeError), ownership.recording_only():
        stage.record_ours(scene)
    text = crew.find(scene, captions.CAPTIONS)
    nodes = crew.nodes_of(text)
    if nodes and text.is_editable and nodes.node_group.is_editable and nodes.node_group.get(TAG) == captions.GROUP:
        _upgrade_captions(scene, text, nodes)


def _upgrade_captions(scene: Any, text: Any, nodes: Any) -> None:
    """They were fitted to one lens and one shape of picture."""
    if nodes.node_group.get(REVISION, 1) == 1:
        _amend_captions(nodes.node_group)
    for name in ("Title", "Subtitle"):
        if name in text:
            ownership.record(text, f"input {name}", text.pop(name))
    if not (viewer := text.parent) or viewer.type != "CAMERA":
        return
    compat.set_inputs(nodes, {"Camera": viewer})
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
    group.interface.new_socket("Camera", socket_type="NodeSocketObject")
    _end_with(group, lens.in_view(), "Camera")
    group[REVISION] = captions.NEWEST
