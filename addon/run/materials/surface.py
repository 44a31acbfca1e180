"""A run's own shader group, and the swatch materials that all use it.

The swatches render alike. They differ only in the colour that Solid mode shows.
"""

import bpy
import numpy as np
from bpy.types import ColorRamp, Material, NodeTree, ShaderNodeGroup, ShaderNodeTree, ShaderNodeValToRGB

from ....engine.analysis.kinds import Behaviour
from ....engine.film import palettes
from ....engine.film.looks import CLAY, CLAY_SHARE, SHEET
from ....engine.film.marks import Sort, of_sort
from ....engine.film.palettes import BARRIER, Palette, linear
from ...blender import compat
from ...blender.context import required
from ...blender.nodes import Tree, group_in, is_intact, tag_of
from .. import Run
from ..instancing.shapes import SWATCHES, TONES
from ..settings import run_settings
from ..storage import FORMAT
from . import ramps
from .finishes import FINISHES, blend, cell_attribute
from .tints import tint_material

_EARLIER = "Is Earlier"
_ATTRIBUTES = ("tone", "earlier_tone", "fading", "kind")
_SHEET_OPACITY = 0.028
_STEPPED = ("kind", "fate")  # the colourings that use the ramp of kinds
_NEWBORN_TONES = 3  # swatches that cells take before they are a generation old


def ramp_node(run: Run) -> ShaderNodeValToRGB | None:
    """The one that colours the run, or None if it was deleted."""
    return ramps.find(run.settings.surface, ramps.KINDS if run.settings.colour in _STEPPED else ramps.GRADIENT)


def ramp(run: Run) -> ColorRamp | None:
    node = ramp_node(run)
    return node.color_ramp if node else None


def ensure_materials(run: Run) -> None:
    """Make the run's surface follow its look and colouring. What is missing or shared is made anew."""
    settings, palette = run.settings, _palette(run)
    before = [swatch.material for swatch in settings.swatches]
    if not settings.surface:
        settings.surface = _new_surface(run.name, palette)
    elif settings.surface.library or _is_shared(run):
        _copy_surface(run)
    group = required(settings.surface)
    ramps.restore(group, palette)
    if choice := group.nodes.get("Choice"):
        Tree(group).feed(choice.inputs[0], settings.colour in _STEPPED)
    _ensure_finish(group, settings.look)
    _ensure_swatches(run, group)
    # A material that the user put on the modifier stays.
    vacant = [name for name in SWATCHES if run.input(name, None) in (None, *before)]
    run.set_inputs({name: material for name, material in _materials(run).items() if name in vacant})
    match_swatches(run)


def ensure_sheet(run: Run) -> None:
    if of_sort(run.table.marks, Sort.SHEET) and run.has_input("Sheet") and not run.input("Sheet"):
        run.set_inputs({"Sheet": tint_material("Sheet", linear(SHEET), _SHEET_OPACITY)})


def shown_look(run: Run) -> str:
    """The one whose finish the surface has, whatever has been chosen since. Studio for a finish of the user's."""
    node = run.settings.surface.nodes.get("Finish") if run.settings.surface else None
    tag = tag_of(finish) if node and (finish := group_in(node)) else None
    return next((look for look in FINISHES if tag == f"Life3D {look.title()}"), "studio")


def can_fade(run: Run) -> bool:
    """An earlier release's surface cannot fade from one kind's colour to another's."""
    group = run.settings.surface
    return not group or _EARLIER in required(group.interface).items_tree


def renew(run: Run) -> None:
    """Take this release's surface and finish, with the ramps as they are. The old ones stay in the file."""
    if old := run.settings.surface:
        old.use_fake_user = True
        run.settings.surface = new = _new_surface(run.name, _palette(run))
        for name in ramps.NAMES:
            if source := ramps.find(old, name):
                ramps.copy(required(source.color_ramp), required(required(ramps.find(new, name)).color_ramp))
    ensure_materials(run)


def separate(run: Run) -> None:
    """Give a duplicate a surface of its own, so that its ramp colours it alone."""
    if run.settings.format <= FORMAT and run.object.is_editable and not run.object.override_library and _is_shared(run):
        ensure_materials(run)


def apply_material(run: Run) -> None:
    run.set_inputs(_materials(run))


def apply_palette(run: Run) -> None:
    for name in ramps.NAMES:
        if node := ramps.find(run.settings.surface, name):
            ramps.fill(node, _palette(run))


def stale_swatches(run: Run) -> list[tuple[Material, tuple[float, ...]]]:
    """Each swatch whose Solid colour no longer matches the ramp, with the colour it should have."""
    if not (colours := ramp(run)):
        return []
    steps = np.array([colours.evaluate((tone + 0.5) / TONES) for tone in range(TONES)], float)
    if run.settings.look == "clay" and run.settings.colour != "fate":
        neutral = steps[_NEWBORN_TONES if run.settings.colour == "age" else 0 :]
        neutral += (linear(CLAY) - neutral) * CLAY_SHARE
    wanted = [*map(tuple, steps.tolist()), linear(BARRIER)]
    return [
        (swatch.material, colour)
        for swatch, colour in zip(run.settings.swatches, wanted, strict=False)
        if swatch.material and not np.allclose(swatch.material.diffuse_color, colour, atol=1e-4)
    ]


def match_swatches(run: Run) -> None:
    for material, colour in stale_swatches(run):
        material.diffuse_color[:] = colour


def with_surface(swatch: Material, old: NodeTree, new: NodeTree) -> Material:
    """A copy of a swatch that uses another shader group."""
    assert isinstance(new, ShaderNodeTree)
    copy = swatch.copy()
    for node in required(copy.node_tree).nodes:
        if isinstance(node, ShaderNodeGroup) and node.node_tree == old:
            node.node_tree = new
    return copy


def _palette(run: Run) -> Palette:
    return palettes.palette(run.settings.palette, run.brand)


def _is_shared(run: Run) -> bool:
    group = run.settings.surface
    trees = [swatch.material.node_tree for swatch in run.settings.swatches if swatch.material]
    if not group or group.users <= 1 + sum(group_in(node) == group for tree in trees for node in tree.nodes):
        return False
    return any(other != run.object and run_settings(other).surface == group for other in bpy.data.objects)


def _copy_surface(run: Run) -> None:
    """With its swatches, and whatever the user has done to those."""
    shared = required(run.settings.surface)
    own = run.settings.surface = shared.copy()
    for swatch in run.settings.swatches:
        if swatch.material:
            swatch.material = with_surface(swatch.material, shared, own)


def _ensure_finish(group: NodeTree, look: str) -> None:
    """A finish of the user's own stays."""
    if not isinstance(node := group.nodes.get("Finish"), ShaderNodeGroup):
        return
    finish = node.node_tree
    if not finish or not is_intact(finish) or tag_of(finish) not in (None, f"Life3D {look.title()}"):
        node.node_tree = FINISHES[look]()
        if not finish and "Colour" in group.nodes and "Output" in group.nodes:  # its links went with it
            group.links.new(group.nodes["Colour"].outputs[2], node.inputs[0])
            group.links.new(node.outputs[0], group.nodes["Output"].inputs[0])


def _ensure_swatches(run: Run, group: NodeTree) -> None:
    swatches = run.settings.swatches
    while len(swatches) < len(SWATCHES):
        swatches.add()
    made: Material | None = None
    for swatch in swatches:
        if not swatch.material or group not in map(group_in, swatch.material.node_tree.nodes):
            # A copy is quicker, since each change to a node makes Blender look through all the file's trees.
            swatch.material = made = made.copy() if made else _new_swatch(group)


def _materials(run: Run) -> dict[str, Material]:
    swatches = zip(SWATCHES, run.settings.swatches, strict=False)
    return {name: run.settings.material or swatch.material for name, swatch in swatches}


def _new_surface(name: str, palette: Palette) -> NodeTree:
    group = compat.new_group(f"{name} Surface", "ShaderNodeTree")
    with Tree(group) as tree:
        with tree.frame("Attributes"):
            is_earlier = tree.input(_EARLIER, "Float", "1 to give the colour that a cell fades from")
            now, earlier, fading, kind = (cell_attribute(tree, f"life_{name}") for name in _ATTRIBUTES)
            tone = is_earlier.remap(0, 1, now, earlier)
        with tree.frame("Colour"):
            gradient, kinds = (ramps.add(tree, ramp_name, tone, palette) for ramp_name in ramps.NAMES)
            colour = blend(0.0, gradient, kinds)
            colour.node.name = "Choice"
            ramp_colour, colour = colour, blend(fading, colour, tree.input("Earlier Colour", "Color"))
            colour = blend(tree.math("GREATER_THAN", kind, Behaviour.BARRIER - 0.5), colour, linear(BARRIER))
            colour.node.name = "Colour"
        finish = tree.group(FINISHES["studio"](), colour, name="Finish")
        tree.output("Surface", finish)
        finish.raw.links[0].to_node.name = "Output"
        tree.output("Ramp Colour", ramp_colour)
    return group


def _new_swatch(group: NodeTree) -> Material:
    material = bpy.data.materials.new(".Life3D Swatch")  # the dot keeps it out of menus
    material.roughness, material.use_raytrace_refraction = 0.35, True
    compat.tune_cycles(material, emission_sampling="NONE")  # or every cell would be a lamp to sample
    with Tree(compat.cleared_node_tree(material)) as tree:
        # One ramp must give two colours, so the group is used twice.
        surface = tree.group(group)
        if _EARLIER in surface.node.inputs:
            tree.feed(surface.node.inputs["Earlier Colour"], tree.group(group, 1.0)["Ramp Colour"])
        tree.add("ShaderNodeOutputMaterial", surface)
    return material
