"""A run as a real mesh, a model to print, or an animation for other programs."""

from pathlib import Path
from typing import ClassVar

import bpy
from bpy.props import FloatProperty

from ....engine import LifeError
from ....engine.formats.fusing import JOINT, JOINTS
from ....engine.jobs import Job
from ...blender.context import Context
from ...blender.translations import pgettext_rpt
from ...run import Run, timing
from ...ui.active_run import finder, required_run
from ...ui.file_dialogs import SaveDialog, chosen_path
from ...ui.operators import Action, check_object_mode
from ...ui.properties import file_filter
from ...ui.tasks import Task
from . import export_copy, meshes, saving


def _exportable_run(context: Context) -> Run:
    run = required_run(context)
    check_object_mode(context)
    export_copy.check_exportable(run)
    return run


class _Exporting(Action):
    @classmethod
    def ready(cls, context: Context) -> None:
        _exportable_run(context)


class _Fusing(_Exporting):
    joint: FloatProperty(
        name="Joint",
        description="How far cubes overlap, as a share of a cell. Those that meet at an edge or a corner hold by this",
        default=JOINT,
        min=JOINTS[0],
        max=JOINTS[1],
        subtype="FACTOR",
    )


class LIFE3D_OT_make_mesh(_Exporting):
    """Add an ordinary mesh of what the run shows now, with its colours. The run stays as it is"""

    bl_idname = "life3d.make_mesh"
    bl_label = "Make Mesh"

    def act(self, context: Context) -> None:
        run = required_run(context)
        meshes.add(context, run, meshes.plain(run, timing.generation_now(run, context.scene)), "Mesh")


class LIFE3D_OT_make_solid(_Fusing, Task[meshes.Fused]):
    """Add one watertight mesh of the cells on screen, fused wherever they touch. The run stays as it is"""

    bl_idname = "life3d.make_solid"
    bl_label = "Make Solid"
    doing = "Exporting"
    bl_options = {"REGISTER", "UNDO"}

    def start(self, context: Context) -> Job[meshes.Fused]:
        run = required_run(context)
        self._run = finder(run)
        return meshes.fusing_job(run, timing.nearest_generation(run, context.scene), self.joint)

    def finish(self, context: Context, fused: meshes.Fused) -> str | None:
        check_object_mode(context)
        run = self._run()
        mesh, centre = meshes.solid(run, fused)
        meshes.add(context, run, mesh, "Solid", centre)
        return fused.warning


class _Writing(_Exporting, SaveDialog, Task[str | None]):
    """`filter_glob` lists the suffixes, the usual one first."""

    bl_options = set()
    doing = "Exporting"
    format: ClassVar[str]

    @classmethod
    def ready(cls, context: Context) -> None:
        if cls.format in saving.missing_formats():
            raise LifeError(
                pgettext_rpt("This Blender was built without {format}. The one from blender.org has it").format(
                    format=cls.format
                )
            )
        super().ready(context)

    def suggested_path(self, context: Context) -> str:
        return bpy.path.clean_name(required_run(context).name) + self.suffixes()[0]

    def suffixes(self) -> list[str]:
        return str(self.properties.filter_glob).replace("*", "").split(";")

    def target(self) -> Path:
        if not bpy.path.basename(self.filepath):
            raise LifeError("Choose a file")
        path = chosen_path(self.filepath)
        self._path = path if path.suffix.lower() in self.suffixes() else path.with_name(path.name + self.suffixes()[0])
        return self._path

    def start(self, context: Context) -> Job[str | None]:
        return saving.animation_job(_exportable_run(context), context.scene, self.target(), self.overwrite)

    def finish(self, context: Context, warning: str | None) -> str | None:
        self.report({"INFO"}, pgettext_rpt("Wrote {path}").format(path=self._path))
        return warning and pgettext_rpt("Wrote {name}. {warning}").format(name=self._path.name, warning=warning)


class LIFE3D_OT_export_stl(_Fusing, _Writing):
    """Save the cells on screen as one watertight model for 3D printing"""

    bl_idname = "life3d.export_stl"
    bl_label = "Export STL"
    format = "STL"

    filter_glob: file_filter(".stl")
    pitch: FloatProperty(
        name="Cell Size (mm)",
        description="The distance from one site to the next in the print, in millimetres",
        default=4,
        min=0.01,
        max=1000,
        soft_min=0.5,
        soft_max=20,
    )

    def start(self, context: Context) -> Job[str | None]:
        run = _exportable_run(context)
        generation = timing.nearest_generation(run, context.scene)
        return saving.stl_job(run, generation, self.joint, self.pitch, self.target(), self.overwrite)


class _Animating(_Writing):
    slice, pause = 0.0, 0.1  # another Blender does the work


class LIFE3D_OT_export_gltf(_Animating):
    """Save the whole run as an animation for the web and game engines. For runs that use up to 10,000 sites"""

    bl_idname = "life3d.export_gltf"
    bl_label = "Export glTF"
    format = "glTF"

    filter_glob: file_filter(".glb")


class LIFE3D_OT_export_alembic(_Animating):
    """Save the whole run as an Alembic cache, with a coloured mesh for each frame"""

    bl_idname = "life3d.export_alembic"
    bl_label = "Export Alembic"
    format = "Alembic"

    filter_glob: file_filter(".abc")


class LIFE3D_OT_export_usd(_Animating):
    """Save the whole run as USD, with a coloured mesh for each frame"""

    bl_idname = "life3d.export_usd"
    bl_label = "Export USD"
    format = "USD"

    filter_glob: file_filter(".usdc", ".usd", ".usda")


CLASSES = (
    LIFE3D_OT_make_mesh,
    LIFE3D_OT_make_solid,
    LIFE3D_OT_export_stl,
    LIFE3D_OT_export_gltf,
    LIFE3D_OT_export_alembic,
    LIFE3D_OT_export_usd,
)
