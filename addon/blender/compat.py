"""Everything that differs between Blender 4.3 and 5.3."""

from typing import Any

import bpy
from bpy.types import Scene, UILayout

EEVEE = "BLENDER_EEVEE" if bpy.app.version >= (5, 0) else "BLENDER_EEVEE_NEXT"
_LAYERED_ACTIONS = bpy.app.version >= (4, 4)
_FIVE = bpy.app.version >= (5, 0)
_COMPOSITOR_EFFECTS = bpy.app.version >= (5, 3)
TAGS_VIDEO_COLOURS = bpy.app.version >= (4, 4)  # 4.3 converts them as BT.601, and does not say so


def _input(modifier: Any, name: str) -> tuple[Any, str]:
    """What holds a Geometry Nodes modifier's input, and the input's path within it."""
    identifier = next(
        item.identifier
        for item in modifier.node_group.interface.items_tree
        if item.name == name and item.item_type == "SOCKET" and item.in_out == "INPUT"
    )
    if hasattr(modifier, "properties"):
        return getattr(modifier.properties.inputs, identifier), "value"
    return modifier, f'["{identifier}"]'


def get_input(modifier: Any, name: str) -> Any:
    holder, path = _input(modifier, name)
    return holder.value if path == "value" else holder.get(path[2:-2])


def set_inputs(modifier: Any, values: dict[str, Any]) -> None:
    for name, value in values.items():
        holder, path = _input(modifier, name)
        if path == "value":
            holder.value = value
        else:
            holder[path[2:-2]] = value
    modifier.id_data.update_tag()


def draw_input(layout: UILayout, modifier: Any, name: str, choices: str = "") -> None:
    """`choices` names the collection of `bpy.data` that a datablock input picks from."""
    if choices:
        layout.prop_search(*_input(modifier, name), bpy.data, choices, text=name)
    else:
        layout.prop(*_input(modifier, name), text=name)


def input_path(modifier: Any, name: str) -> str:
    """The path by which the modifier's object animates an input."""
    holder, path = _input(modifier, name)
    return str(holder.path_from_id(path) if path == "value" else holder.path_from_id() + path)


def fcurves(block: Any) -> Any:
    """The F-curves that animate a datablock: a collection, or an empty tuple."""
    return fcurves_of(block.animation_data)


def fcurves_of(data: Any) -> Any:
    """The same for whatever has an action: a datablock's animation data, or a strip of the NLA."""
    if not data or not data.action:
        return ()
    if not _LAYERED_ACTIONS:
        return data.action.fcurves
    strips = [strip for layer in data.action.layers for strip in layer.strips]
    bag = strips[0].channelbag(data.action_slot) if strips and data.action_slot else None
    return bag.fcurves if bag else ()


def new_group(name: str, kind: Any) -> Any:
    return bpy.data.node_groups.new(name, kind)


def node_tree(block: Any) -> Any:
    """The emptied shader tree of a material or world."""
    if not _FIVE:
        block.use_nodes = True
    block.node_tree.nodes.clear()
    return block.node_tree


def compositor(scene: Scene) -> Any:
    """The scene's compositor tree, or None. Of several effects, the first."""
    if _COMPOSITOR_EFFECTS:
        return next((effect.node_group for effect in scene.compositor_effects if effect.node_group), None)
    return scene.compositing_node_group if _FIVE else scene.node_tree


def compositor_trees() -> list[Any]:
    """All of the file's, whichever scene, effect or group uses them."""
    groups = [group for group in bpy.data.node_groups if group.type == "COMPOSITING"]
    return groups if _FIVE else [*groups, *filter(None, map(compositor, bpy.data.scenes))]


def scripts_allowed() -> bool | None:
    """Whether the open file's scripts may run, or None before 5.3, which does not say."""
    return getattr(bpy.app, "autoexec", None)


def add_bloom(scene: Scene) -> None:
    """Give a scene with no compositor tree one that makes bright things glow."""
    scene.render.compositor_device = "CPU"  # the other crashes a Blender that has no OpenGL, as on a farm
    if _FIVE:
        tree = new_group("Life3D Bloom", "CompositorNodeTree")
        tree.interface.new_socket("Image", in_out="OUTPUT", socket_type="NodeSocketColor")
        if _COMPOSITOR_EFFECTS:
            scene.compositor_effects.new("Bloom").node_group = tree
        else:
            scene.compositing_node_group = tree
    else:
        scene.use_nodes = True
        tree = scene.node_tree
        tree.nodes.clear()
    kinds = "CompositorNodeRLayers", "CompositorNodeGlare", "NodeGroupOutput" if _FIVE else "CompositorNodeComposite"
    nodes: list[Any] = [tree.nodes.new(kind) for kind in kinds]
    layers, glare, output = nodes
    layers.scene, glare.location.x, output.location.x = scene, 320, 560
    tree.links.new(layers.outputs["Image"], glare.inputs["Image"])
    tree.links.new(glare.outputs["Image"], output.inputs[0])
    if _FIVE:
        glare.inputs["Type"].default_value = "Bloom"
    else:
        glare.glare_type = "BLOOM"
    if "Strength" in glare.inputs:
        for name, value in {"Threshold": 0.4, "Strength": 0.8, "Size": 0.5}.items():
            glare.inputs[name].default_value = value
    else:
        glare.threshold, glare.mix, glare.size = 0.4, -0.6, 8


def set_file_format(scene: Scene, file_format: str) -> None:
    settings = scene.render.image_settings
    if _FIVE:
        settings.media_type = "VIDEO" if file_format == "FFMPEG" else "IMAGE"
    settings.file_format = file_format


def strips(scene: Scene) -> Any:
    editor = scene.sequence_editor_create()
    return editor.strips if _LAYERED_ACTIONS else editor.sequences


def has_denoiser() -> bool:
    """Linux distributions build Blender without one, and 4.3 then fails a render that asks for it."""
    import _cycles  # type: ignore[import-not-found]

    return bool(_cycles.with_openimagedenoise)
