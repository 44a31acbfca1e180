"""File > Import and Export, drag and drop, and the clipboard."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import bpy
from bpy.props import BoolProperty, EnumProperty, IntProperty, StringProperty

from ...engine import LifeError
from ...engine.analysis.tally import HEADING, census_rows
from ...engine.document import Document
from ...engine.formats import READ_SUFFIXES, as_text, parse, write
from ...engine.formats.saving import write_csv, write_populations
from ...engine.jobs import Job
from ...engine.library.sources import as_scenario, open_source
from ...engine.scenario import Scenario
from ...engine.seeds.lifting import splitting_between
from ...engine.seeds.placing import GENERATIONS
from .. import storage
from ..actions import exchange, exports, runs, scenes
from ..bake import MAX_GENERATIONS, Bake
from ..properties.run import named_rules
from .base import Action, Task, chosen_path, in_object_mode

_FORMATS = {
    ".rle3": ("RLE3", "For Golly and Life 3D. Keeps the rule, the space and the credit"),
    ".rle": ("RLE", "For Golly and LifeWiki. Only for a 2D rule"),
    ".vox": ("MagicaVoxel", "A voxel model, with a colour for each state"),
    ".npy": ("NumPy", "A grid of states, indexed [x, y, z]"),
}
_TABLES = {
    "populations": ("Populations", "The number of cells in every generation"),
    "census": ("Census", "The objects of the generation on screen, counted by species"),
}


def _menu(name: str, description: str, values: dict[str, tuple[str, str]]) -> Any:
    return EnumProperty(name=name, description=description, items=[(key, *texts) for key, texts in values.items()])


class _Arriving:
    """Define `source`."""

    rule: StringProperty(
        name="Rule",
        description="Leave empty for the pattern's own. A model or a list has none, and then runs under 4555",
        search=named_rules,
        search_options={"SUGGESTION"},
        options={"SKIP_SAVE"},
    )
    generations: IntProperty(
        name="Generations", description="How many to simulate", default=GENERATIONS, min=0, max=MAX_GENERATIONS
    )
    flat: _menu("If 2D", "How to run a pattern that has a 2D rule", exchange.FLAT_WAYS)
    staged: BoolProperty(name="New Scene", description="Make a scene for it, with camera, lights and frame range")

    @classmethod
    def ready(cls, context: Any) -> None:
        in_object_mode(context)

    def draw(self: Any, _context: Any) -> None:
        self.layout.use_property_split, self.layout.use_property_decorate = True, False
        self.layout.prop(self, "rule", placeholder="The pattern's own")
        for name in ("generations", "flat", "staged"):
            self.layout.prop(self, name)

    def source(self, context: Any) -> Document | Scenario:
        raise NotImplementedError

    def start(self: Any, context: Any) -> Job[Bake]:
        scenario, self._notes = as_scenario(self.source(context), self.rule.strip() or None)
        # A preset's file says how long to run, unless the user does.
        if self.generations != GENERATIONS or self.properties.is_property_set("generations"):
            scenario = replace(scenario, generations=self.generations)
        if self.flat != "flat" and self.properties.is_property_set("flat") and not scenario.world.rule.lattice.flat:
            self._notes += (f'"If 2D" has no effect, as {scenario.world.rule} is a 3D rule',)
        return exchange.arriving(scenario, self.flat)

    def finish(self: Any, context: Any, bake: Bake) -> str:
        in_object_mode(context)
        scenes.present(context, bake, self.staged)
        return ". ".join(filter(None, (*self._notes, bake.note)))


class LIFE3D_OT_import_pattern(_Arriving, Task):
    """Run a pattern from Golly or LifeWiki, a MagicaVoxel model, a NumPy grid or a list of cells"""

    bl_idname = "life3d.import_pattern"
    bl_label = "Import Pattern"

    filepath: StringProperty(description="The file to read", subtype="FILE_PATH", options={"SKIP_SAVE", "HIDDEN"})
    filter_glob: StringProperty(
        description="The files to show",
        default=";".join(f"*{suffix}" for suffix in (*READ_SUFFIXES, ".toml")),
        options={"HIDDEN"},
    )

    def invoke(self, context: Any, _event: Any) -> Any:
        if self.filepath:  # dropped on the viewport
            return context.window_manager.invoke_props_dialog(
                self, title=Path(self.filepath).name, confirm_text="Import"
            )
        context.window_manager.fileselect_add(self)
        return {"RUNNING_MODAL"}

    def source(self, _context: Any) -> Document | Scenario:
        return open_source(chosen_path(self.filepath))


class LIFE3D_OT_paste(_Arriving, Task):
    """Run the pattern on the clipboard: RLE from Golly or a web page, RLE3, or a list of cells"""

    bl_idname = "life3d.paste"
    bl_label = "Paste Pattern"

    def invoke(self, context: Any, _event: Any) -> Any:
        def ask() -> Any:
            title = self.source(context).title
            return context.window_manager.invoke_props_dialog(self, title=title or self.bl_label, confirm_text="Paste")

        return self.attempt(ask)

    def source(self, context: Any) -> Document:
        return parse(context.window_manager.clipboard, "The clipboard")


class LIFE3D_FH_pattern(bpy.types.FileHandler):
    bl_label = "Life 3D Pattern"
    bl_import_operator = LIFE3D_OT_import_pattern.bl_idname
    bl_file_extensions = ";".join(READ_SUFFIXES)

    @classmethod
    def poll_drop(cls, context: Any) -> bool:
        return bool(context.area) and context.area.type == "VIEW_3D"


class _Leaving:
    bl_options: Any = set()

    @classmethod
    def ready(cls, context: Any) -> None:
        if not (run := runs.active(context)):
            raise LifeError("Select a Life 3D run first")
        storage.table(run)


class LIFE3D_OT_copy(_Leaving, Action):
    """Copy the generation on screen as RLE3, or as RLE under a 2D rule"""

    bl_idname = "life3d.copy"
    bl_label = "Copy Pattern"

    def act(self, context: Any) -> None:
        document = exchange.document(runs.active(context), context.scene)
        context.window_manager.clipboard = as_text(document)
        self.report({"INFO"}, f"Copied {len(document.pattern):,} cells")


class _Exporting(_Leaving):
    """The file browser warns before a file is replaced, so `check` must settle the name while it is open."""

    filepath: StringProperty(description="The file to write", subtype="FILE_PATH", options={"SKIP_SAVE", "HIDDEN"})
    check_existing: BoolProperty(description="Warn before replacing a file", default=True, options={"HIDDEN"})
    overwrite: BoolProperty(description="Write over a file of that name", options={"SKIP_SAVE", "HIDDEN"})

    def browse(self, context: Any, ending: str) -> set[Any]:
        self.overwrite = self.overwrite or self.check_existing
        self.filepath = self.filepath or bpy.path.clean_name(runs.active(context).name) + ending
        context.window_manager.fileselect_add(self)
        return {"RUNNING_MODAL"}

    def end_with(self, suffix: str) -> bool:
        """Whether the name had to change."""
        old = self.filepath
        if bpy.path.basename(old):
            stem = next((old[: -len(known)] for known in _FORMATS if old.lower().endswith(known)), old)
            self.filepath = old if old.lower().endswith(suffix) else bpy.path.ensure_ext(stem, suffix)
        return bool(self.filepath != old)


class LIFE3D_OT_export_pattern(_Exporting, Action):
    """Save the generation on screen for Golly, MagicaVoxel or NumPy"""

    bl_idname = "life3d.export_pattern"
    bl_label = "Export Pattern"

    format: _menu("Format", "The kind of file. Typing its suffix does the same", _FORMATS)
    filter_glob: StringProperty(
        description="The files to show", default=";".join(f"*{suffix}" for suffix in _FORMATS), options={"HIDDEN"}
    )

    def invoke(self, context: Any, _event: Any) -> set[Any]:
        if self.format in (".rle", ".rle3"):
            self.format = ".rle" if storage.scenario(runs.active(context)).world.rule.lattice.flat else ".rle3"
        self._format = self.format
        return self.browse(context, self.format)

    def check(self, _context: Any) -> bool:
        typed = Path(self.filepath).suffix.lower()
        if self.format == self._format and typed in _FORMATS:
            self.format = typed
        self._format = self.format
        return self.end_with(self.format)

    def target(self) -> Path:
        """A script may name the format by the suffix, by `format`, or by both if they agree."""
        path = chosen_path(self.filepath)
        suffix = Path(path.name.lower().removesuffix(".gz")).suffix
        if suffix == self.format or not self.properties.is_property_set("format"):
            return path
        if suffix in _FORMATS:
            raise LifeError(f"The format is {self.format}, but the file is called {path.name}")
        return path.with_name(path.name + self.format)

    def act(self, context: Any) -> str:
        path, document = self.target(), exchange.document(runs.active(context), context.scene)
        exports.check(path, self.overwrite)
        about = {"title": document.title, "credit": document.credit, "story": document.story}
        notes = write(path, document.pattern, document.rule, document.space, **about)
        self.report({"INFO"}, f"Wrote {len(document.pattern):,} cells to {path}")
        return ". ".join(notes)


class LIFE3D_OT_export_table(_Exporting, Task):
    """Save the run's populations, or a census of the generation on screen, for a spreadsheet"""

    bl_idname = "life3d.export_table"
    bl_label = "Export Table"
    doing = "Counting"

    table: _menu("Table", "What to save", _TABLES)
    filter_glob: StringProperty(description="The files to show", default="*.csv", options={"HIDDEN"})

    def invoke(self, context: Any, _event: Any) -> set[Any]:
        return self.browse(context, ".csv")

    def check(self, _context: Any) -> bool:
        return self.end_with(".csv")

    def start(self, context: Any) -> Job[Path]:
        path, run, overwrite = chosen_path(self.filepath), runs.active(context), self.overwrite
        exports.check(path, overwrite)
        scenario, history = storage.scenario(run), storage.table(run).history
        pattern = exchange.shown(run, context.scene)[1] if self.table == "census" else None

        def writing() -> Job[Path]:
            if pattern is None:
                write_populations(path, history.populations)
            else:
                objects = yield from splitting_between(pattern, scenario.world, scenario.barriers)
                exports.check(path, overwrite)  # the file may have appeared meanwhile
                write_csv(path, HEADING, census_rows(objects))
            return path

        return writing()

    def finish(self, _context: Any, path: Path) -> None:
        self.report({"INFO"}, f"Wrote {path}")


def _import_entry(menu: Any, _context: Any) -> None:
    menu.layout.operator("life3d.import_pattern", text="Life Pattern (.rle3, .rle, .vox, ...)")


def _export_entries(menu: Any, _context: Any) -> None:
    menu.layout.operator("life3d.export_pattern", text="Life Pattern (.rle3, .rle, .vox, .npy)")
    menu.layout.operator("life3d.export_table", text="Life Populations or Census (.csv)")


CLASSES = (
    LIFE3D_OT_import_pattern,
    LIFE3D_OT_paste,
    LIFE3D_FH_pattern,
    LIFE3D_OT_copy,
    LIFE3D_OT_export_pattern,
    LIFE3D_OT_export_table,
)


def register() -> None:
    bpy.types.TOPBAR_MT_file_import.append(_import_entry)
    bpy.types.TOPBAR_MT_file_export.append(_export_entries)


def unregister() -> None:
    bpy.types.TOPBAR_MT_file_import.remove(_import_entry)
    bpy.types.TOPBAR_MT_file_export.remove(_export_entries)
