"""File > Import, drag and drop, and pasting."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import bpy
from bpy.props import BoolProperty, IntProperty, StringProperty
from bpy.types import Event, Menu

from ....engine.document import Document
from ....engine.film.bake import MAX_GENERATIONS, Bake, bake_job
from ....engine.formats import READ_SUFFIXES, parse
from ....engine.jobs import Job, subtask
from ....engine.library.sources import as_scenario, open_source
from ....engine.scenario import Scenario
from ....engine.seeds.lifting import lift_job
from ....engine.seeds.placing import GENERATIONS
from ...blender.context import Context, required
from ...blender.translations import pgettext_rpt
from ...scene import preferences
from ...scene.new_scene import present_bake
from ...ui.file_dialogs import chosen_path
from ...ui.operators import Status, check_object_mode
from ...ui.panels import rule_in_words
from ...ui.properties import choice, file_filter, rule_field
from ...ui.tasks import Task

# How a 2D pattern runs: {value: (label, tooltip)}.
FLAT_WAYS = {
    "flat": ("Flat", "In its own plane"),
    "stack": ("Stacked in Time", "With its generations piled up as a sculpture"),
    "finite": ("Between Barriers", "Conway's Life only: doubled, under 5766, between barriers of real cells"),
    "endless": ("Endless Barriers", "Conway's Life only: doubled, under 5766, between barriers without an edge"),
}


def import_job(scenario: Scenario, way: str, budget: int | None) -> Job[Bake]:
    """`way` is one of `FLAT_WAYS`, and matters only under a 2D rule."""
    if not scenario.world.rule.lattice.flat or way == "flat":
        return (yield from bake_job(scenario, budget=budget))
    if way == "stack":
        return (yield from bake_job(replace(scenario, view=replace(scenario.view, stack=True)), budget=budget))
    lifted = yield from subtask(lift_job([scenario], way), 0, 0.3)
    return (yield from subtask(bake_job(lifted, budget=budget), 0.3, 1))


class _Importing(Task[Bake]):
    """Define `source`."""

    rule: rule_field(
        "Leave empty for the pattern's own. A model or a list has none, and then runs under 4555",
        options={"SKIP_SAVE"},
    )
    generations: IntProperty(
        name="Generations", description="How many to simulate", default=GENERATIONS, min=0, max=MAX_GENERATIONS
    )
    flat: choice("If 2D", "How to run a pattern that has a 2D rule", FLAT_WAYS)
    staged: BoolProperty(name="New Scene", description="Make a scene for it, with camera, lights and frame range")

    @classmethod
    def ready(cls, context: Context) -> None:
        check_object_mode(context)

    def draw(self, context: Any) -> None:
        layout = self.form()
        layout.prop(self, "rule", placeholder="The pattern's own")
        rule_in_words(context, layout, self.rule)
        for name in ("generations", "flat", "staged"):
            layout.prop(self, name)

    def source(self, context: Context) -> Document | Scenario:
        raise NotImplementedError

    def start(self, context: Context) -> Job[Bake]:
        scenario, self._notes = as_scenario(self.source(context), self.rule.strip() or None)
        # A preset's file says how long to run, unless the user does.
        if self.generations != GENERATIONS or self.properties.is_property_set("generations"):
            scenario = replace(scenario, generations=self.generations)
        if self.flat != "flat" and self.properties.is_property_set("flat") and not scenario.world.rule.lattice.flat:
            self._notes += (
                pgettext_rpt('"If 2D" has no effect, as {rule} is a 3D rule').format(rule=scenario.world.rule.name),
            )
        return import_job(scenario, self.flat, preferences.budget())

    def finish(self, context: Context, bake: Bake) -> str:
        check_object_mode(context)
        present_bake(context, bake, self.staged)
        return ". ".join(filter(None, (*self._notes, bake.note)))


class LIFE3D_OT_import_pattern(_Importing):
    """Run a pattern from Golly or LifeWiki, a MagicaVoxel model, a NumPy grid or a list of cells"""

    bl_idname = "life3d.import_pattern"
    bl_label = "Import Pattern"

    filepath: StringProperty(description="The file to read", subtype="FILE_PATH", options={"SKIP_SAVE", "HIDDEN"})
    filter_glob: file_filter(*READ_SUFFIXES, ".toml")

    def click(self, context: Context, event: Event) -> Status:
        if self.filepath:  # dropped on the viewport
            return context.window_manager.invoke_props_dialog(
                self, title=Path(self.filepath).name, confirm_text="Import"
            )
        context.window_manager.fileselect_add(self)
        return {"RUNNING_MODAL"}

    def source(self, context: Context) -> Document | Scenario:
        return open_source(chosen_path(self.filepath))


class LIFE3D_OT_paste(_Importing):
    """Run the pattern on the clipboard: RLE from Golly or a web page, RLE3, or a list of cells"""

    bl_idname = "life3d.paste"
    bl_label = "Paste Pattern"

    def click(self, context: Context, event: Event) -> Status:
        title = self.source(context).title
        return context.window_manager.invoke_props_dialog(self, title=title or self.bl_label, confirm_text="Paste")

    def source(self, context: Context) -> Document:
        return parse(context.window_manager.clipboard, "The clipboard")


class LIFE3D_FH_pattern(bpy.types.FileHandler):
    bl_label = "Life3D Pattern"
    bl_import_operator = LIFE3D_OT_import_pattern.bl_idname
    bl_file_extensions = ";".join(READ_SUFFIXES)

    @classmethod
    def poll_drop(cls, context: bpy.types.Context) -> bool:
        return context.area is not None and context.area.type == "VIEW_3D"


def _import_entry(menu: Menu, _context: object) -> None:
    required(menu.layout).operator("life3d.import_pattern", text="Life Pattern (.rle3, .rle, .vox, ...)")


def register() -> None:
    bpy.types.TOPBAR_MT_file_import.append(_import_entry)


def unregister() -> None:
    bpy.types.TOPBAR_MT_file_import.remove(_import_entry)


CLASSES = (LIFE3D_OT_import_pattern, LIFE3D_OT_paste, LIFE3D_FH_pattern)
