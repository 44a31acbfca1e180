"""The title, the rule and the generation, as geometry that rides with the camera."""

from collections.abc import Mapping
from pathlib import Path

import bpy
from bpy.types import Camera, NodesModifier, NodeTree, Object, Scene, VectorFont
from mathutils import Vector

from ...engine import LifeError
from ...engine.film.looks import LOOKS, Look
from ...engine.scenario import Scenario
from ..blender import compat, ownership
from ..blender.context import required
from ..blender.nodes import TAG, tag_of
from ..blender.objects import is_shared
from ..blender.tags import tags
from ..blender.translations import pgettext_rpt
from ..run import Run
from . import lens, lettering, roles
from .guide import GUIDE
from .materials import flat_material, paint_flat
from .settings import needs_clock, scene_settings

CAPTIONS = "Captions"
GROUP, NEWEST = lettering.GROUP, 2  # the newest revision to which an old group can be amended
_BUILT_IN = "<builtin>"  # the path of Blender's own font


def show(scene: Scene, run: Run, scenario: Scenario, look: Look, wanted: bool, always: bool = False) -> None:
    """Hiding keeps the object, with any words that the user gave it. `always` overrides the user's own hiding."""
    captions = roles.find(scene, CAPTIONS) or (_create(scene) if wanted else None)
    had_group = roles.modifier_of(captions) is not None
    if not captions or not (modifier := roles.mended_modifier_of(captions, lettering.group)):
        run.set_owned_inputs({"Clock": wanted or needs_clock(scene)}, always)
        return
    objects: dict[str, Object | None] = {"Run": run.object}
    if "Camera" in compat.input_names(modifier):
        if not compat.get_input(modifier, "Camera"):  # they are new, or their camera was deleted
            captions.parent = captions.parent or scene.camera
        objects |= {"Camera": captions.parent, "Guide": roles.find(scene, GUIDE)}
    compat.set_inputs(modifier, {name: compat.get_input(modifier, name) or block for name, block in objects.items()})
    ownership.write_inputs(modifier, usual_words(scenario))
    if not compat.get_input(modifier, "Ink"):
        compat.set_inputs(modifier, {"Ink": flat_material("Ink")})
    if not had_group:
        _set_font(modifier, scene_settings(scene).caption_font)
    follow_settings(captions, run, look, wanted, always)


def _create(scene: Scene) -> Object | None:
    if not scene.camera:
        return None
    captions = roles.create_with_nodes(scene, CAPTIONS, lettering.group())
    roles.show_only_to_camera(captions)
    _set_font(required(roles.modifier_of(captions)), scene_settings(scene).caption_font)
    return captions


def usual_words(scenario: Scenario) -> dict[str, str]:
    return {"Title": scenario.title, "Subtitle": scenario.world.rule.heading}


def follow_settings(captions: Object, run: Run, look: Look, wanted: bool, always: bool = False) -> None:
    run.set_owned_inputs({"Clock": wanted or any(map(needs_clock, captions.users_scene))}, always)
    ownership.write(captions, {"hide_render": not wanted, "hide_viewport": not wanted}, always=always)
    if captions.parent and isinstance(viewer := captions.parent.data, Camera):
        depth = 1.5 * viewer.clip_start
        # Only together do the two keep the text's size.
        location, scale = (0, 0, -depth), (depth * lens.UNIT,) * 3
        if ownership.claim(captions, "place", captions.location[:] + captions.scale[:], (*location, *scale)):
            captions.location, captions.scale = Vector(location), Vector(scale)
    if modifier := roles.modifier_of(captions):
        paint_flat(modifier, "Ink", look.ink)


def read(scene: Scene, run: Run | None, name: str) -> str | float:
    """An input of the captions' modifier, or what it would be if they had it."""
    modifier = roles.modifier_of(roles.find(scene, CAPTIONS))
    if modifier and name in compat.input_names(modifier):
        value: str | float = compat.get_input(modifier, name)
        return value
    try:
        return (lettering.USUAL | (usual_words(run.scenario) if run else {})).get(name, "")
    except LifeError:  # a run that we cannot read
        return lettering.USUAL.get(name, "")


def write(scene: Scene, run: Run, inputs: Mapping[str, str | float]) -> None:
    """Set inputs as the user would in the modifier. Only one that an old group lacks brings the new group."""
    changed = {name: value for name, value in inputs.items() if value != read(scene, run, name)}
    if changed and (modifier := _made_modifier(scene, run)):
        if not changed.keys() <= set(compat.input_names(modifier)):
            _renew(scene, run, modifier)
        compat.set_inputs(modifier, changed)


def use_font(scene: Scene, run: Run) -> None:
    """Give the captions the scene's font, and pack it, so that the file renders anywhere."""
    font = scene_settings(scene).caption_font
    if font and font.is_editable and not font.packed_file and font.filepath != _BUILT_IN:
        try:
            font.pack()
        except RuntimeError:
            raise LifeError(pgettext_rpt("Cannot read the font {path}").format(path=font.filepath)) from None
    if modifier := _made_modifier(scene, run):
        if "Size" not in compat.input_names(modifier):
            _renew(scene, run, modifier)
        _set_font(modifier, font)


def load_font(path: str) -> VectorFont:
    """The file's own copy, if it has one."""
    try:
        return bpy.data.fonts.load(str(Path(path).expanduser().absolute()), check_existing=True)
    except RuntimeError:
        if Path(path).expanduser().is_file():
            fault = pgettext_rpt("The font file {path} is not a font that Blender can read")
        else:
            fault = pgettext_rpt("The font file {path} does not exist")
        raise LifeError(fault.format(path=path)) from None


def _made_modifier(scene: Scene, run: Run) -> NodesModifier | None:
    """Captions that are off are made, and hidden, to hold their settings."""
    if not roles.modifier_of(captions := roles.find(scene, CAPTIONS)):
        captions = captions or _create(scene)
        _keep_up(scene, run)
    return roles.modifier_of(captions) if captions and captions.is_editable else None


def _keep_up(scene: Scene, run: Run) -> None:
    show(scene, run, run.scenario, LOOKS[run.settings.look], scene_settings(scene).captions)


def _renew(scene: Scene, run: Run, modifier: NodesModifier) -> None:
    """The old group stays in the file, since the user may have edited it."""
    if (old := required(modifier.node_group)).is_editable:
        old.use_fake_user = True
    _change_group(modifier, lettering.group())
    _keep_up(scene, run)


def _change_group(modifier: NodesModifier, group: NodeTree) -> None:
    """Inputs keep their values by name; Blender would go by their order."""
    values = {name: compat.get_input(modifier, name) for name in compat.input_names(modifier)}
    values = lettering.USUAL | values | ({"Corner": tuple(values["Corner"])} if "Corner" in values else {})
    modifier.node_group = group
    compat.set_inputs(modifier, {name: values[name] for name in compat.input_names(modifier) if name in values})


def _set_font(modifier: NodesModifier, font: VectorFont | None) -> None:
    """Blender 4 has no socket for a font, so captions with one have their own copy of the group."""
    group = required(modifier.node_group)
    if tag_of(group) and not font:
        return
    if tag_of(group) or is_shared(group):
        group = group.copy()
        tags(group).pop(TAG, None)  # or new captions might be given it
        _change_group(modifier, group)
    for node in group.nodes:
        if node.bl_idname == "GeometryNodeStringToCurves":
            compat.set_font(node, font or bpy.data.fonts.load(_BUILT_IN, check_existing=True))
