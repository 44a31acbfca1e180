"""The rule card, the legend, the population graph and the labels of a scene's film."""

from typing import Any

import bpy
from bpy.props import CollectionProperty, IntProperty, StringProperty
from bpy.types import Depsgraph, Object, PropertyGroup, Scene, UILayout

from ...engine import LifeError
from ...engine.film.labels import MAX_CELLS, Label, labels_job
from ...engine.jobs import Job
from ..blender import compat
from ..blender.context import Context, current_context, required
from ..blender.settings import Settings
from ..blender.translations import pgettext_iface, pgettext_rpt
from ..blender.updates import updates_are_off, without_updates
from ..run import Run
from ..scene import roles, staging
from ..scene.overlays import listing, upkeep
from ..scene.overlays.room import OVERLAYS, left_by_cards
from ..scene.settings import scene_settings
from ..ui.active_run import active_run, changeable_run, finder, readable_run
from ..ui.operators import Action
from ..ui.panels import List, RunPanel, paragraph
from ..ui.properties import on_change, props
from ..ui.tasks import Task, draw_progress


def _no_objects() -> str:
    text = pgettext_rpt("No still life, oscillator or glider was found, in generations of up to {count:,} cells")
    return text.format(count=MAX_CELLS)


def _show(scene: Scene, run: Run | None) -> None:
    """A staged scene's camera then frames the action in the room that the cards leave."""
    room = left_by_cards(scene)
    if run and upkeep.is_wanted(scene):
        upkeep.describe(scene, run)
    else:
        upkeep.switch_off(scene)
    if (staged := staging.staged_run(scene)) and room != left_by_cards(scene):
        staging.refresh(staged)


def _subject(scene: Scene) -> Run | None:
    """Overlays that are showing keep to their run. Otherwise they take the one that the sidebar is about."""
    context, block = current_context(), roles.find(scene, OVERLAYS)
    described, active = upkeep.described_run(scene), active_run(context) if scene == context.scene else None
    if described and block and not block.hide_render:
        return described
    return active or described or staging.staged_run(scene) or next(iter(Run.among(scene.objects)), None)


def _switch(scene: Scene) -> None:
    _show(scene, _subject(scene))


def _switch_for(name: str, description: str) -> object:
    return props.BoolProperty(name=name, description=description, **on_change(_switch))


class LabelRow(PropertyGroup):
    """Its `name` is what the census calls the object."""

    text: StringProperty(
        name="Text", description="What the label says. Empty hides it", maxlen=120, **on_change(upkeep.follow)
    )
    key: StringProperty(description="The object's species and path")
    place: StringProperty(description="Which of its species it is")
    first: IntProperty(description="The generation in which it appears, or -1 if it is no longer in the run")
    last: IntProperty(description="The last generation that it is in")


class OverlaySettings(Settings):
    OWNER = Scene

    rule_card: _switch_for("Rule Card", "Show the rule in words and as a picture of counts")
    legend: _switch_for("Legend", "Say what the cells' colours mean")
    graph: _switch_for("Population Graph", "Draw the number of cells as it grows")
    labels: _switch_for("Labels", "Name each object, with a label that travels with it")
    label_rows: CollectionProperty(type=LabelRow, description="The objects of the run, as they appear")
    label_row: IntProperty(name="Label", description="An object, and its generations. Double-click to change its text")


class _Finding(Task[list[Label]]):
    """Define `use`."""

    doing = "Finding objects"

    @classmethod
    def ready(cls, context: Context) -> None:
        if not readable_run(context).modifier:
            raise LifeError("The run's modifier is gone. Simulate to restore it")

    def start(self, context: Context) -> Job[list[Label]]:
        run = readable_run(context)
        self._find = finder(run, unchanged=True)
        return labels_job(run.scenario, run.table)

    def finish(self, context: Context, found: list[Label]) -> str:
        run = self._find()
        if context.scene not in run.object.users_scene:
            raise LifeError("The run is not in this scene")
        self.use(context.scene, run, listing.labels_of(run, found))
        return "" if found else _no_objects()

    def use(self, scene: Scene, run: Run, labels: list[Label]) -> None:
        raise NotImplementedError


class LIFE3D_OT_label_objects(_Finding):
    """Name each still life, oscillator, glider and gun, with a label that travels with it"""

    bl_idname = "life3d.label_objects"
    bl_label = "Labels"

    def use(self, scene: Scene, run: Run, labels: list[Label]) -> None:
        with without_updates():
            scene_settings(scene).labels = True
        _show(scene, run)


class LIFE3D_OT_add_empties(_Finding):
    """Add an empty that travels with each object, for lights, cameras and things of your own to follow"""

    bl_idname = "life3d.add_empties"
    bl_label = "Add Empties"

    @classmethod
    def ready(cls, context: Context) -> None:
        changeable_run(context)
        super().ready(context)

    def use(self, scene: Scene, run: Run, labels: list[Label]) -> None:
        listing.add_empties(scene, run, labels)


class LIFE3D_OT_overlay_run(Action):
    """Make the scene's overlays be about the selected run"""

    bl_idname = "life3d.overlay_run"
    bl_label = "Describe This Run"

    @classmethod
    def ready(cls, context: Context) -> None:
        if not upkeep.is_wanted(context.scene):
            raise LifeError("Switch an overlay on first")
        if upkeep.described_run(context.scene) == readable_run(context):
            raise LifeError("The overlays describe this run already")

    def act(self, context: Context) -> None:
        _show(context.scene, readable_run(context))


class LIFE3D_UL_labels(List):
    def fill_row(self, context: Context, layout: UILayout, index: int) -> None:
        row, line = OverlaySettings.of(context.scene).label_rows[index], layout.split(factor=0.68)
        line.prop(row, "text", text="", emboss=False, placeholder=row.name)
        when = line.row()
        when.alignment, when.active = "RIGHT", False
        when.label(text=pgettext_iface("{first}-{last}").format(first=row.first, last=row.last), translate=False)

    def filter_items(self, _context: object, data: Any, _property: object) -> Any:
        wanted = self.filter_name.lower()
        rows = data.label_rows
        return [self.bitflag_filter_item * (row.first >= 0 and wanted in row.text.lower()) for row in rows], []


class LIFE3D_PT_overlays(RunPanel):
    bl_label = "Overlays"
    bl_parent_id = "LIFE3D_PT_explain"
    bl_order = 30
    bl_options = {"DEFAULT_CLOSED"}

    def fill_for(self, context: Context, layout: UILayout, run: Run) -> None:
        run.check_readable()
        scene, settings = context.scene, OverlaySettings.of(context.scene)
        grid = layout.grid_flow(row_major=True, columns=2, even_columns=True, align=True)
        grid.use_property_split = False
        for name, text in (("rule_card", "Rule Card"), ("legend", "Legend"), ("graph", "Graph")):
            grid.prop(settings, name, text=text, toggle=True)
        if settings.labels:
            grid.prop(settings, "labels", toggle=True)
        else:
            grid.operator("life3d.label_objects")  # which can be stopped
        draw_progress(layout, "life3d.label_objects")
        if upkeep.is_wanted(scene):
            self._details(context, layout, run)
        layout.operator("life3d.add_empties", icon="EMPTY_AXIS")

    def _details(self, context: Context, layout: UILayout, run: Run) -> None:
        scene, settings = context.scene, OverlaySettings.of(context.scene)
        if (described := upkeep.described_run(scene)) != run:
            text = (
                pgettext_iface("They describe {run}").format(run=described.name)
                if described
                else "They describe no run"
            )
            paragraph(context, layout, text, "INFO")
            layout.operator("life3d.overlay_run")
            return
        if not scene.camera:
            paragraph(context, layout, "They show once the scene has a camera", "INFO")
            return
        if settings.legend and not upkeep.legend_for(run):
            paragraph(context, layout, "A material of your own has no legend", "INFO")
        modifier, column = required(roles.modifier_of(roles.find(scene, OVERLAYS))), layout.column()
        has_cards = settings.rule_card or settings.legend or settings.graph
        for name in ["Card Size"] * has_cards + ["Label Size", "Most Labels"] * settings.labels:
            compat.draw_input(column, modifier, name)
        if settings.labels and (count := len(listing.listed(scene))):
            layout.template_list(
                "LIFE3D_UL_labels", "", settings, "label_rows", settings, "label_row", rows=min(count, 5)
            )
        elif settings.labels:
            paragraph(context, layout, _no_objects(), "INFO")


def _on_update(scene: Scene, depsgraph: Depsgraph) -> None:
    """For all that changes a run without simulating it: its palette, its ramp, its colouring or its place."""
    if depsgraph.mode != "VIEWPORT" or updates_are_off.get():
        return
    changed = [update.id.original for update in depsgraph.updates if update.id and update.is_updated_geometry]
    for run in Run.among(block for block in changed if isinstance(block, Object)):
        upkeep.follow_with_empties(run)
    if upkeep.is_wanted(scene):
        upkeep.follow(scene)


def _before_saving(*_: object) -> None:
    for scene in filter(upkeep.is_wanted, bpy.data.scenes):
        upkeep.follow(scene)


HANDLERS = {"depsgraph_update_post": _on_update, "save_pre": _before_saving}
CLASSES = (
    LabelRow,
    OverlaySettings,
    LIFE3D_OT_label_objects,
    LIFE3D_OT_add_empties,
    LIFE3D_OT_overlay_run,
    LIFE3D_UL_labels,
    LIFE3D_PT_overlays,
)
