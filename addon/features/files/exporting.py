"""File > Export, and copying."""

from pathlib import Path

import bpy
from bpy.props import BoolProperty
from bpy.types import Event, Menu, Scene

from ....engine import LifeError
from ....engine.analysis.objects import splitting
from ....engine.analysis.tally import CENSUS_COLUMNS, census_rows
from ....engine.document import Document
from ....engine.formats import as_text, write
from ....engine.formats.saving import write_csv, write_populations
from ....engine.jobs import Job
from ...blender.context import Context, required
from ...blender.translations import pgettext_rpt
from ...run import Run
from ...run.timing import shown_generation
from ...ui.active_run import required_run
from ...ui.file_dialogs import SaveDialog, check_target, chosen_path
from ...ui.operators import ReadingAction, Status
from ...ui.properties import choice, file_filter
from ...ui.tasks import Task

_FORMATS = {
    ".rle3": ("RLE3", "For Golly and Life3D. Keeps the rule, the space and the credit"),
    ".rle": ("RLE", "For Golly and LifeWiki. Only for a 2D rule"),
    ".vox": ("MagicaVoxel", "A voxel model, with a colour for each state"),
    ".npy": ("NumPy", "A grid of states, indexed [x, y, z]"),
}
_TABLES = {
    "populations": ("Populations", "The number of cells in every generation"),
    "census": ("Census", "The objects of the generation on screen, counted by species"),
}


def shown_document(run: Run, scene: Scene) -> Document:
    """The generation that is on screen, as a file would hold it."""
    scenario, (generation, pattern) = run.scenario, shown_generation(run, scene)
    return Document(
        pattern=pattern,
        rule=scenario.world.rule,
        space=scenario.world.space,
        title=scenario.title,
        credit=scenario.credit,
        story=f"Generation {generation}." if generation else scenario.story,
    )


class LIFE3D_OT_copy(ReadingAction):
    """Copy the generation on screen as RLE3, or as RLE under a 2D rule"""

    bl_idname = "life3d.copy"
    bl_label = "Copy Pattern"

    def act(self, context: Context) -> None:
        document = shown_document(required_run(context), context.scene)
        context.window_manager.clipboard = as_text(document)
        self.report({"INFO"}, pgettext_rpt("Copied {count:,} cells").format(count=len(document.pattern)))


class _Exporting(ReadingAction, SaveDialog):
    """The file browser warns before a file is replaced, so `check` must settle the name while it is open."""

    check_existing: BoolProperty(description="Warn before replacing a file", default=True, options={"HIDDEN"})
    overwrite: BoolProperty(description="Write over a file of that name", options={"SKIP_SAVE", "HIDDEN"})

    def suffix(self) -> str:
        raise NotImplementedError

    def suggested_path(self, context: Context) -> str:
        return bpy.path.clean_name(required_run(context).name) + self.suffix()

    def click(self, context: Context, event: Event) -> Status:
        self.overwrite = self.overwrite or self.check_existing
        return self.browse(context)

    def end_with(self, suffix: str) -> bool:
        """Whether the name had to change."""
        old = self.filepath
        if bpy.path.basename(old):
            stem = next((old[: -len(known)] for known in _FORMATS if old.lower().endswith(known)), old)
            self.filepath = old if old.lower().endswith(suffix) else bpy.path.ensure_ext(stem, suffix)
        return bool(self.filepath != old)


class LIFE3D_OT_export_pattern(_Exporting):
    """Save the generation on screen for Golly, MagicaVoxel or NumPy"""

    bl_idname = "life3d.export_pattern"
    bl_label = "Export Pattern"

    format: choice("Format", "The kind of file. Typing its suffix does the same", _FORMATS)
    filter_glob: file_filter(*_FORMATS)

    def click(self, context: Context, event: Event) -> Status:
        if self.format in (".rle", ".rle3"):
            self.format = ".rle" if required_run(context).scenario.world.rule.lattice.flat else ".rle3"
        self._format = self.format
        return super().click(context, event)

    def suffix(self) -> str:
        return str(self.format)

    def check(self, _context: object) -> bool:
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
            raise LifeError(
                pgettext_rpt("The format is {format}, but the file is called {name}").format(
                    format=self.format, name=path.name
                )
            )
        return path.with_name(path.name + self.format)

    def act(self, context: Context) -> str:
        path, document = self.target(), shown_document(required_run(context), context.scene)
        check_target(path, self.overwrite)
        about = {"title": document.title, "credit": document.credit, "story": document.story}
        notes = write(path, document.pattern, document.rule, document.space, **about)
        self.report(
            {"INFO"}, pgettext_rpt("Wrote {count:,} cells to {path}").format(count=len(document.pattern), path=path)
        )
        return ". ".join(notes)


class LIFE3D_OT_export_table(_Exporting, Task[Path]):
    """Save the run's populations, or a census of the generation on screen, for a spreadsheet"""

    bl_idname = "life3d.export_table"
    bl_label = "Export Table"
    doing = "Counting"

    table: choice("Table", "What to save", _TABLES)
    filter_glob: file_filter(".csv")

    def suffix(self) -> str:
        return ".csv"

    def check(self, _context: object) -> bool:
        return self.end_with(".csv")

    def start(self, context: Context) -> Job[Path]:
        path, run, overwrite = chosen_path(self.filepath), required_run(context), self.overwrite
        check_target(path, overwrite)
        scenario, history = run.scenario, run.table.history
        pattern = shown_generation(run, context.scene)[1] if self.table == "census" else None

        def writing() -> Job[Path]:
            if pattern is None:
                write_populations(path, history.populations)
            else:
                objects = yield from splitting(pattern, scenario.world, barriers=scenario.barriers)
                check_target(path, overwrite)  # the file may have appeared meanwhile
                write_csv(path, CENSUS_COLUMNS, census_rows(objects))
            return path

        return writing()

    def finish(self, context: Context, path: Path) -> None:
        self.report({"INFO"}, pgettext_rpt("Wrote {path}").format(path=path))


def _export_entries(menu: Menu, _context: object) -> None:
    layout = required(menu.layout)
    layout.operator("life3d.export_pattern", text="Life Pattern (.rle3, .rle, .vox, .npy)")
    layout.operator("life3d.export_table", text="Life Populations or Census (.csv)")


def register() -> None:
    bpy.types.TOPBAR_MT_file_export.append(_export_entries)


def unregister() -> None:
    bpy.types.TOPBAR_MT_file_export.remove(_export_entries)


CLASSES = (LIFE3D_OT_copy, LIFE3D_OT_export_pattern, LIFE3D_OT_export_table)
