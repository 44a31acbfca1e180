"""What differs between Blender 4.3 and 5.3, and calls that the type stubs get wrong."""

from collections.abc import Mapping, Sequence
from typing import Any, TypeAlias

import bpy
from bpy.types import ID, AnimData, FCurve, Material, NlaStrip, NodesModifier, NodeTree, UILayout, VectorFont, World

InputValue: TypeAlias = str | float | Sequence[float] | ID | None
Strip: TypeAlias = Any  # of the sequencer; its class was renamed in 4.4, and each type has properties of its own

EEVEE = "BLENDER_EEVEE" if bpy.app.version >= (5, 0) else "BLENDER_EEVEE_NEXT"
_LAYERED_ACTIONS = bpy.app.version >= (4, 4)
_FIVE = bpy.app.version >= (5, 0)
_COMPOSITOR_EFFECTS = bpy.app.version >= (5, 3)
WORKBENCH_FOCUSES_ORTHOGRAPHIC = bpy.app.version >= (5, 2)  # 4.3 blurs the whole of such a picture
HAS_COMPOSITOR_MODIFIER = _FIVE  # for strips
# A strip's properties: its first frame, the frame after its last, where its content starts, and a cut from that's end.
STRIP_START, STRIP_END, STRIP_ORIGIN, STRIP_TRIM = (
    ("left_handle", "right_handle", "content_start", "content_trim_end")
    if bpy.app.version >= (5, 2)
    else ("frame_final_start", "frame_final_end", "frame_start", "animation_offset_end")
)
SUGGESTING_FIELDS_PUSH_UNDO = not _FIVE  # 4.3 makes a step for a text field with suggestions, and 5.2 does not
STRIP_TRIM_START = "content_trim_start" if bpy.app.version >= (5, 2) else "animation_offset_start"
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


def input_names(modifier: Any) -> list[str]:
    """Those that hold a value."""
    sockets = [item for item in modifier.node_group.interface.items_tree if item.item_type == "SOCKET"]
    return [item.name for item in sockets if item.in_out == "INPUT" and item.socket_type != "NodeSocketGeometry"]


def get_input(modifier: NodesModifier, name: str) -> Any:
    holder, path = _input(modifier, name)
    return holder.value if path == "value" else holder.get(path[2:-2])


def set_inputs(modifier: NodesModifier, values: Mapping[str, InputValue]) -> None:
    for name, value in values.items():
        holder, path = _input(modifier, name)
        if path == "value":
            holder.value = value
        else:
            holder[path[2:-2]] = value
    modifier.id_data.update_tag()


def draw_input(layout: UILayout, modifier: NodesModifier, name: str, choices: str = "") -> None:
    """`choices` names the collection of `bpy.data` that a datablock input picks from."""
    if choices:
        layout.prop_search(*_input(modifier, name), bpy.data, choices, text=name)
    else:
        layout.prop(*_input(modifier, name), text=name)


def input_path(modifier: NodesModifier, name: str) -> str:
    """The path by which the modifier's object animates an input."""
    holder, path = _input(modifier, name)
    return str(holder.path_from_id(path) if path == "value" else holder.path_from_id() + path)


def fcurves(data: AnimData | NlaStrip | None) -> list[FCurve]:
    """Those of the action that a datablock's animation data, or a strip of the NLA, plays."""
    return list(_fcurve_collection(data))


def remove_fcurve(data: AnimData, fcurve: FCurve) -> None:
    _fcurve_collection(data).remove(fcurve)


def _fcurve_collection(data: Any) -> Any:
    if not data or not data.action:
        return ()
    if not _LAYERED_ACTIONS:
        return data.action.fcurves
    strips = [strip for layer in data.action.layers for strip in layer.strips]
    bag = strips[0].channelbag(data.action_slot) if strips and data.action_slot else None
    return bag.fcurves if bag else ()


def new_group(name: str, tree_type: Any) -> NodeTree:
    return bpy.data.node_groups.new(name, tree_type)


def cleared_node_tree(block: Material | World) -> NodeTree:
    """The emptied shader tree of a material or world."""
    if not _FIVE:
        block.use_nodes = True
    assert block.node_tree
    block.node_tree.nodes.clear()
    return block.node_tree


def compositor(scene: Any) -> NodeTree | None:
    """The scene's compositor tree. Of several effects, the first."""
    if _COMPOSITOR_EFFECTS:
        return next((effect.node_group for effect in scene.compositor_effects if effect.node_group), None)
    tree: NodeTree | None = scene.compositing_node_group if _FIVE else scene.node_tree
    return tree


def compositor_trees() -> list[NodeTree]:
    """All of the file's, whichever scene, effect or group uses them."""
    groups = [group for group in bpy.data.node_groups if group.type == "COMPOSITING"]
    return groups if _FIVE else [*groups, *filter(None, map(compositor, bpy.data.scenes))]


def scripts_allowed() -> bool | None:
    """Whether the open file's scripts may run, or None before 5.3, which does not say."""
    return getattr(bpy.app, "autoexec", None)


def add_bloom(scene: Any) -> NodeTree:
    """Give a scene with no compositor tree one that makes bright things glow."""
    scene.render.compositor_device = "CPU"  # the other crashes a Blender that has no OpenGL, as on a farm
    if _FIVE:
        tree: Any = new_group("Life3D Bloom", "CompositorNodeTree")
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
    nodes = [tree.nodes.new(kind) for kind in kinds]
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
    made: NodeTree = tree
    return made


def set_engine(scene: Any, engine: str) -> None:
    """The stubs know only the engine that needs no add-on."""
    scene.render.engine = engine


def set_view_transform(scene: Any, name: str) -> None:
    """The stubs know none, as they come from the colour configuration."""
    scene.view_settings.view_transform = name


def set_file_format(scene: Any, file_format: str) -> None:
    settings = scene.render.image_settings
    if _FIVE:
        settings.media_type = "VIDEO" if file_format == "FFMPEG" else "IMAGE"
    settings.file_format = file_format


def strips(scene: Any) -> Any:
    """The top level of a scene's sequencer, which is made if there is none."""
    return strips_in(scene.sequence_editor_create())


def strips_in(holder: Any) -> Any:
    """Those of a sequencer or of a meta strip."""
    return holder.strips if _LAYERED_ACTIONS else holder.sequences


def new_effect(collection: Any, name: str, kind: str, channel: int, frames: range, *inputs: Strip) -> Strip:
    extent = {"length": len(frames)} if _FIVE else {"frame_end": frames.stop}
    names = ("input1", "input2") if bpy.app.version >= (4, 5) else ("seq1", "seq2")
    return collection.new_effect(name, kind, channel, frames.start, **extent, **dict(zip(names, inputs, strict=False)))


def anchor_text(strip: Strip, vertical: str) -> None:
    """Set a text strip flush left, with its TOP or BOTTOM at its location."""
    if _LAYERED_ACTIONS:
        strip.alignment_x, strip.anchor_x, strip.anchor_y = "LEFT", "LEFT", vertical
    else:
        strip.align_x, strip.align_y = "LEFT", vertical


def show_in_sequencer(window: Any, scene: Any) -> None:
    """From 5.0 the sequencer shows a scene of the workspace's choosing, and not the window's."""
    window.scene = scene
    if _FIVE:
        window.workspace.sequencer_scene = scene


def is_rendering() -> bool:
    app: Any = bpy.app  # its stubs say that this call returns nothing
    return bool(app.is_job_running("RENDER"))


def use_matrix(transform: Any) -> None:
    """Make a Transform Geometry node take a matrix."""
    if _FIVE:
        transform.inputs["Mode"].default_value = "Matrix"
    else:
        transform.mode = "MATRIX"


def use_voxel_size(points_to_volume: Any) -> None:
    """Make a Points to Volume node take the size of its voxels, and not their number."""
    if _FIVE:
        points_to_volume.inputs["Resolution Mode"].default_value = "Size"
    else:
        points_to_volume.resolution_mode = "VOXEL_SIZE"


def centre_text(string_to_curves: Any) -> None:
    if "Align X" in string_to_curves.inputs:
        string_to_curves.inputs["Align X"].default_value = "Center"
    else:
        string_to_curves.align_x = "CENTER"


def set_font(string_to_curves: Any, font: VectorFont) -> None:
    if "Font" in string_to_curves.inputs:
        string_to_curves.inputs["Font"].default_value = font
    else:
        string_to_curves.font = font


def fill_overlaps(fill_curve: Any) -> None:
    """Make a Fill Curve node fill where outlines overlap, as those of a variable font do. Blender 4 cannot."""
    if "Fill Rule" in fill_curve.inputs:
        fill_curve.inputs["Fill Rule"].default_value = "Non-Zero"


def tune_cycles(block: ID, **values: object) -> None:
    """Cycles is an add-on, and a datablock has its settings only while that is on."""
    if cycles := getattr(block, "cycles", None):
        for name, value in values.items():
            setattr(cycles, name, value)


def has_denoiser() -> bool:
    """Linux distributions build Blender without one, and 4.3 then fails a render that asks for it."""
    import _cycles  # type: ignore[import-not-found]

    return bool(_cycles.with_openimagedenoise)
