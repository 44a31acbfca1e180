"""Keeps a scene's overlays in step with their run. The mesh is drawn again only when what it shows has changed."""

from collections.abc import Sequence
from contextlib import suppress
from zlib import crc32

import bpy
from bpy.types import Mesh, NodesModifier, Object, Scene

from ....engine import LifeError
from ....engine.film import cards, graph, shapes
from ....engine.film.legends import Coloured, Legend, legend_of
from ....engine.film.looks import LOOKS
from ....engine.film.palettes import linear
from ....engine.film.shapes import Paint, Shape
from ...blender import compat, ownership
from ...blender.nodes import is_intact
from ...blender.objects import add_nodes_modifier, data_of, is_shared
from ...run import Run, placement
from ...run.materials import surface
from .. import roles
from ..captions import CAPTIONS
from ..guide import GUIDE
from ..settings import needs_clock, scene_settings
from . import label_shapes, listing, nodes, room, storage
from .room import OVERLAYS
from .storage import Piece
from .typesetting import typeset

SWITCHES = "rule_card", "legend", "graph", "labels"  # settings of a scene, and hints
_DRAWN, _PAINTED = "drawn", "painted"


def is_wanted(scene: Scene) -> bool:
    return any(getattr(scene_settings(scene), name) for name in SWITCHES)


def described_run(scene: Scene) -> Run | None:
    """The run that the scene's overlays are about, while it is in the scene."""
    modifier = roles.modifier_of(roles.find(scene, OVERLAYS))
    run = Run.of(compat.get_input(modifier, "Run")) if modifier and "Run" in compat.input_names(modifier) else None
    return run if run and scene in run.object.users_scene else None


def describe(scene: Scene, run: Run) -> None:
    """Make the overlays be about a run, and show those that are switched on."""
    block = roles.find(scene, OVERLAYS) or _create(scene)
    compat.set_inputs(_mended_modifier(block), {"Run": run.object})
    follow(scene, always=True)


def _mended_modifier(block: Object) -> NodesModifier:
    """The user may have deleted it, its group, or a group within that."""
    modifier = roles.mended_modifier_of(block, nodes.group) or add_nodes_modifier(block, OVERLAYS)
    if not modifier.node_group or not is_intact(modifier.node_group):
        modifier.node_group = nodes.group()
        ownership.record(block, _DRAWN, "")  # since its drivers went with it
    return modifier


def switch_off(scene: Scene) -> None:
    """Their object stays, hidden, with its sizes and any keys. Blender evaluates nothing of it."""
    follow(scene, always=True)
    if (run := described_run(scene)) and run.object.is_editable:
        scenes = [scene_settings(each).captions or needs_clock(each) for each in run.object.users_scene]
        run.set_owned_inputs({"Clock": any(scenes)})


def _create(scene: Scene) -> Object:
    block = roles.create_with_nodes(scene, OVERLAYS, nodes.group())
    roles.show_only_to_camera(block)
    compat.tune_cycles(block, use_deform_motion=False)  # or motion blur would smear labels, and one digit into the next
    return block


def follow_run(run: Run) -> None:
    """After it has been simulated."""
    for scene in bpy.data.scenes:
        if is_wanted(scene) and described_run(scene) == run:
            follow(scene)
    follow_with_empties(run)


def follow_with_empties(run: Run) -> None:
    """It writes nothing if they are in step."""
    if not run.modifier or not (empties := listing.empties_of(run)):
        return
    with suppress(LifeError):  # a run that cannot be read
        run.check_readable()
        if [empty for empty in empties if _has_changed(empty, _DRAWN, (run.settings.stamp, _space(run)))]:
            listing.steer_empties(run, listing.labels_of(run))


def _space(run: Run) -> object:
    """What takes an object's path to the run's own space."""
    return placement.as_array(run.to_local).tolist(), bool(run.input("Stack")), run.input("Axis", None)


def follow(scene: Scene, always: bool = False) -> None:
    """It writes nothing if all is in step. `always` overrides the user's own hiding."""
    block = roles.find(scene, OVERLAYS)
    if not block or not block.is_editable or not (modifier := roles.modifier_of(block)):
        return
    run = described_run(scene) if is_wanted(scene) else None
    shown = bool(run and run.modifier and scene.camera)
    if always or (block.hide_render == shown and ownership.is_ours(block, "hide_render", shown)):
        ownership.write(block, {"hide_render": not shown, "hide_viewport": not shown}, always=always)
    if not run or not shown:
        ownership.record(block, room.BLOCK, (0, 0))
        ownership.record(block, _DRAWN, "")
        return
    try:
        run.check_readable()
    except LifeError:  # its panel says why, and the overlays stay as they are
        return
    _connect(scene, block, modifier, run)
    legend = legend_for(run) if scene_settings(scene).legend else None
    if _has_changed(block, _DRAWN, _content(scene, run, legend)):
        _draw(scene, block, run, legend)
        _has_changed(block, _DRAWN, _content(scene, run, legend))  # the user's texts may have found other objects
        _follow_inputs(block, modifier, run)
        ownership.record(block, _PAINTED, "")
    mesh = data_of(block, Mesh)
    colours = {paint: _colour(run, paint) for paint in storage.paints(mesh)}
    if _has_changed(block, _PAINTED, colours):
        storage.repaint(mesh, colours)


def _follow_inputs(block: Object, modifier: NodesModifier, run: Run) -> None:
    """Those that this run lacks must not go on following another run's."""
    for name in nodes.FOLLOWED:
        if run.has_input(name):
            listing.follow_input(block, compat.input_path(modifier, name), -1, run, name)
        elif block.driver_remove(compat.input_path(modifier, name)):
            compat.set_inputs(modifier, {name: type(compat.get_input(modifier, name))()})


def _has_changed(block: Object, name: str, content: object) -> bool:
    digest = str(crc32(repr(content).encode()))
    if ownership.recorded(block, name) == digest:
        return False
    ownership.record(block, name, digest)
    return True


def _connect(scene: Scene, block: Object, modifier: NodesModifier, run: Run) -> None:
    if needs_clock(scene) and not run.input("Clock", 1) and run.object.is_editable:
        run.set_owned_inputs({"Clock": True}, always=True)  # they would be wrong without it
    if not block.parent:  # or motion blur would smear them as the camera moves
        block.parent = scene.camera
    captions = roles.find(scene, CAPTIONS) if scene_settings(scene).captions else None
    others = {"Captions": captions, "Guide": roles.find(scene, GUIDE), "Slicer": run.input("Slicer", None)}
    for name, other in others.items():
        if compat.get_input(modifier, name) != other:
            compat.set_inputs(modifier, {name: other})


def legend_for(run: Run) -> Legend | None:
    """None if the cells have a material of the user's, whose colours we cannot know."""
    settings = run.settings
    if settings.material or (settings.shape == "object" and run.input("Own Materials")) or not surface.ramp(run):
        return None
    shown = run.input("Old Age"), bool(run.input("Stack")), bool(run.input("Sheets"))
    return legend_of(Coloured(run.scenario, run.table, settings.colour, settings.look, *shown))


def _content(scene: Scene, run: Run, legend: Legend | None) -> object:
    """All that the mesh depends on."""
    settings = scene_settings(scene)
    switches, font = [getattr(settings, name) for name in SWITCHES], settings.caption_font
    texts = {row.key: row.text for row in listing.listed(scene) if row.text != row.name}
    labels = settings.labels and (texts, _space(run))
    return run.settings.stamp, run.name, switches, font and font.name, legend, labels


def _draw(scene: Scene, block: Object, run: Run, legend: Legend | None) -> None:
    settings, font = scene_settings(scene), typeset(scene_settings(scene).caption_font)
    shown, drawn = [], list[Shape]()
    if settings.rule_card:
        shown.append(cards.rule_card(font, run.scenario.world.rule))
    if legend:
        shown.append(cards.legend_card(font, legend))
    if settings.graph:
        populations = graph.living_populations(run.table.history, run.scenario.barriers)
        shown.append(graph.graph_card(font, populations))
        drawn.append(shapes.bare_points(len(populations)).marked(piece=Piece.POPULATIONS, count=populations))
    if settings.labels:
        listing.relist(scene, labels := listing.labels_of(run))
        drawn += label_shapes.drawn(font, run, listing.labelled(scene, labels))
    if is_shared(data_of(block, Mesh)):
        block.data = data_of(block, Mesh).copy()
    storage.write(data_of(block, Mesh), cards.arranged(shown) + drawn)
    ownership.record(block, room.BLOCK, cards.block_size(shown))


def _colour(run: Run, paint: Paint) -> Sequence[float]:
    if isinstance(paint, str):
        return linear(shapes.paints(LOOKS[run.settings.look]).get(paint, paint))
    ramp = surface.ramp(run)
    return tuple(ramp.evaluate(paint)) if ramp else linear("000000")
