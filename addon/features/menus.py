"""Our entries in the viewport's Add menu, and in the right-click menu of a run."""

from typing import Any

import bpy
from bpy.types import Menu

from ..blender.context import is_playing, required
from ..run import Run
from ..scene.staging import staged_run
from ..ui.active_run import active_run


class LIFE3D_MT_add(Menu):
    bl_label = "Life3D"

    def draw(self, _context: Any) -> None:
        layout = required(self.layout)
        layout.operator_context = "INVOKE_REGION_WIN"
        layout.menu_contents("LIFE3D_MT_add_start_here")
        layout.operator("life3d.find_preset", text="Find Preset...", icon="VIEWZOOM").add = True
        layout.separator()
        layout.operator("life3d.soup", text="Random Soup", icon="PARTICLES").staged = False
        layout.operator("life3d.draw", icon="GREASEPENCIL").blank = True
        layout.operator("life3d.seed_from_object", icon="MONKEY")
        layout.separator()
        layout.operator("life3d.import_pattern", text="Import Pattern...", icon="IMPORT").staged = False
        layout.operator("life3d.paste", icon="PASTEDOWN").staged = False


class LIFE3D_MT_run(Menu):
    bl_label = "Life3D"

    def draw(self, context: Any) -> None:
        layout, playing = required(self.layout), is_playing(context)
        layout.operator_context = "INVOKE_REGION_WIN"
        layout.operator(
            "screen.animation_play", text="Pause" if playing else "Play", icon="PAUSE" if playing else "PLAY"
        )
        layout.operator("life3d.simulate", icon="FILE_REFRESH")
        if run := active_run(context):
            layout.prop_menu_enum(run.settings, "look")
            layout.prop_menu_enum(run.settings, "palette")
        layout.separator()
        layout.operator("life3d.draw", icon="GREASEPENCIL")
        layout.operator("life3d.take_generation", icon="REW")
        layout.separator()
        if staged_run(context.scene) == run:
            layout.operator("life3d.frame", icon="VIEW_CAMERA")
        else:
            layout.operator("life3d.stage", icon="SCENE_DATA")
        layout.operator("life3d.render", text="Render...", icon="RENDER_ANIMATION")
        layout.operator("life3d.make_mesh", icon="MESH_DATA")
        layout.operator("life3d.save_preset", text="Save as Preset...", icon="PRESET_NEW")


def _draw_add_entry(menu: Menu, _context: Any) -> None:
    required(menu.layout).menu(LIFE3D_MT_add.__name__, icon="MESH_GRID")


def _draw_run_entry(menu: Menu, context: Any) -> None:
    if Run.of(context.view_layer.objects.active):
        layout = required(menu.layout)
        layout.menu(LIFE3D_MT_run.__name__, icon="MESH_GRID")
        layout.separator()


def register() -> None:
    bpy.types.VIEW3D_MT_add.append(_draw_add_entry)
    bpy.types.VIEW3D_MT_object_context_menu.prepend(_draw_run_entry)


def unregister() -> None:
    bpy.types.VIEW3D_MT_add.remove(_draw_add_entry)
    bpy.types.VIEW3D_MT_object_context_menu.remove(_draw_run_entry)


CLASSES = (LIFE3D_MT_add, LIFE3D_MT_run)
