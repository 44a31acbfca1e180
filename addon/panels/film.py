"""The camera and the video."""

from pathlib import Path
from typing import Any

from ..actions import films
from ..operators.base import running
from ..staging import camera, stage
from ..storage import settings
from .base import RunPanel, paragraph
from .start import draw_progress


class LIFE3D_PT_film(RunPanel):
    bl_label = "Video"
    bl_order = 20

    def fill(self, context: Any, layout: Any) -> None:
        stored = settings(context.scene)
        row = layout.row()
        row.use_property_split = False
        row.prop(stored, "quality", expand=True)
        row = layout.row()
        row.scale_y = 1.3
        noun = {"frames": "Frames", "still": "Still"}.get(stored.format, "Video")
        row.operator("life3d.render", text=f"Render {noun}", icon="RENDER_ANIMATION")
        draw_progress(layout, rendering=True)
        if running or not stored.output:
            return
        if films.unfinished(context.scene):
            layout.operator("life3d.resume", text="Resume Last Render", icon="RECOVER_LAST")
        elif (output := Path(stored.output)).exists():
            row = layout.row(align=True)
            row.operator("wm.path_open", text="Watch", icon="PLAY").filepath = str(output)
            row.operator("wm.path_open", text="Folder", icon="FILE_FOLDER").filepath = str(output.parent)


class LIFE3D_PT_camera(RunPanel):
    bl_label = "Camera"
    bl_parent_id = "LIFE3D_PT_film"
    bl_options = {"DEFAULT_CLOSED"}

    def fill(self, context: Any, layout: Any) -> None:
        scene = context.scene
        if not stage.star(scene):
            paragraph(context, layout, "This scene keeps your own camera and lights.").active = False
            layout.operator("life3d.stage", icon="SCENE_DATA")
            return
        column = layout.column()
        for name in ("camera", "aspect", "guide", "captions", "loop"):
            column.prop(settings(scene), name)
        column.prop(scene.render, "use_motion_blur")
        if note := settings(scene).note:
            paragraph(context, layout, note, "ERROR")
        if not camera.is_ours(scene):
            paragraph(context, layout, "The camera follows your own keys.").active = False
        layout.operator("life3d.frame", icon="VIEW_CAMERA")


class LIFE3D_PT_output(RunPanel):
    bl_label = "Output"
    bl_parent_id = "LIFE3D_PT_film"
    bl_options = {"DEFAULT_CLOSED"}

    def fill(self, context: Any, layout: Any) -> None:
        stored, column = settings(context.scene), layout.column()
        column.prop(stored, "format")
        column.prop(context.scene.render, "resolution_percentage", text="Resolution")
        if stored.format != "mp4":
            column.prop(stored, "transparent")


CLASSES = (LIFE3D_PT_film, LIFE3D_PT_camera, LIFE3D_PT_output)
