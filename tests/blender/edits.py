"""What users change by hand in a staged scene with captions. None of it needs the extension."""

from collections.abc import Callable
from typing import NamedTuple

import bpy
import numpy as np
from bl_ext.user_default.life3d.addon.blender import compat


class Edit(NamedTuple):
    make: Callable
    read: Callable


def member(scene, role):
    return next(block for block in scene.objects if block.get("life3d_role") == role)


def node(tree, kind):
    return next(found for found in tree.nodes if found.type == kind)


def material(scene, role, name):
    return compat.get_input(member(scene, role).modifiers[0], name)


def setting(holder, name, value):
    return Edit(lambda scene: setattr(holder(scene), name, value), lambda scene: getattr(holder(scene), name))


def socket(tree, kind, identifier, value):
    def holder(scene):
        return next(found for found in node(tree(scene).node_tree, kind).inputs if found.identifier == identifier)

    return setting(holder, "default_value", value)


def modifier_input(role, name, value):
    return Edit(
        lambda scene: compat.set_inputs(member(scene, role).modifiers[0], {name: value}),
        lambda scene: compat.get_input(member(scene, role).modifiers[0], name),
    )


def add_hdri(scene):
    tree = scene.world.node_tree
    sky = [found for found in tree.nodes if found.type == "BACKGROUND"][-1]
    tree.links.new(tree.nodes.new("ShaderNodeTexEnvironment").outputs[0], sky.inputs[0])


GREEN = 0, 1, 0, 1
EDITS = {
    "camera's roll": setting(lambda scene: member(scene, "Camera").rotation_euler, "y", 0.2),
    "camera's tilt": setting(lambda scene: member(scene, "Camera").rotation_euler, "x", 1),
    "camera's side step": setting(lambda scene: member(scene, "Camera").location, "x", 2),
    "camera's clip end": setting(lambda scene: member(scene, "Camera").data, "clip_end", 77),
    "key light's strength": setting(lambda scene: member(scene, "Key Light").data, "energy", 9),
    "fill light's colour": setting(lambda scene: member(scene, "Fill Light").data, "color", (1, 0, 0)),
    "rim light's turn": setting(lambda scene: member(scene, "Rim Light"), "rotation_euler", (1, 2, 3)),
    "view transform": setting(lambda scene: scene.view_settings, "view_transform", "AgX"),
    "last frame": setting(lambda scene: scene, "frame_end", 99),
    "marker": setting(lambda scene: scene.timeline_markers[0], "frame", 5),
    "HDRI": Edit(add_hdri, lambda scene: "TEX_ENVIRONMENT" in [n.from_node.type for n in scene.world.node_tree.links]),
    "backdrop's corner": socket(lambda scene: scene.world, "MIX", "B_Color", GREEN),
    "floor's colour": socket(lambda scene: material(scene, "Guide", "Floor"), "BSDF_DIFFUSE", "Color", GREEN),
    "floor's level": modifier_input("Guide", "Level", -9.0),
    "guide's style": modifier_input("Guide", "Style", 3),
    "captions' colour": socket(lambda scene: material(scene, "Captions", "Ink"), "EMISSION", "Color", GREEN),
    "captions' place": setting(lambda scene: member(scene, "Captions").location, "x", 0.1),
    "captions' corner": modifier_input("Captions", "Corner", (1.0, 0.5, 0.0)),
    "captions' title": modifier_input("Captions", "Title", "Mine"),
    "hidden captions": setting(lambda scene: member(scene, "Captions"), "hide_render", True),
    "shape in the modifier": modifier_input("Run", "Shape", 2),
    "stack in the modifier": modifier_input("Run", "Stack", 3),
}


def all_values(scene):
    values = {name: edit.read(scene) for name, edit in EDITS.items()}
    return {name: v if isinstance(v, str) else np.round(np.array(v, float), 3).tolist() for name, v in values.items()}


def change_everything_in_the_sidebar(run, scene):
    """All but what asks by name for a thing to be replaced."""
    run.life3d.generations += 9
    bpy.ops.life3d.simulate()
    run.life3d.look = "neon"
    run.life3d.look, run.life3d.frames, run.life3d.palette, run.life3d.colour = "print", 3, "lagoon", "age"
    scene.life3d.aspect = "square"
