"""Runs in the window's Blender, and answers the driver's questions."""

import json
import os
import select
import sys
import traceback

import bpy
from bl_ext.user_default.life3d.addon.run import Run, timing  # noqa: F401
from bl_ext.user_default.life3d.addon.ui.active_run import active_run
from bl_ext.user_default.life3d.addon.ui.tasks import running  # noqa: F401

window = bpy.context.window_manager.windows[0]


def active():
    run = active_run(bpy.context)
    return run and run.object


def viewport():
    return next(area for area in window.screen.areas if area.type == "VIEW_3D")


def sidebar():
    return next(region for region in viewport().regions if region.type == "UI")


def open_sidebar():
    view = bpy.context.preferences.view
    view.filebrowser_display_type, view.show_tooltips, view.smooth_view = "SCREEN", False, 0
    bpy.context.preferences.system.viewport_aa = "FXAA"
    viewport().spaces.active.show_region_ui = True


def choose_tab():
    try:
        sidebar().active_panel_category = "Life3D"
    except (AttributeError, TypeError):  # the tabs exist only once the region has been drawn
        return False
    sidebar().tag_redraw()
    return True


def hovered():
    """The Python call of the button under the mouse."""
    with bpy.context.temp_override(window=window, area=viewport(), region=sidebar()):
        if not bpy.ops.ui.copy_python_command_button.poll():
            return ""
        bpy.ops.ui.copy_python_command_button()
    return bpy.context.window_manager.clipboard


def answer():
    global window
    if select.select([sys.stdin], [], [], 0)[0] and (line := sys.stdin.readline()):  # empty once the driver has gone
        code, window = json.loads(line), bpy.context.window_manager.windows[0]
        try:
            try:
                compiled = compile(code, "question", "eval")
            except SyntaxError:
                compiled = compile(code, "question", "exec")
            reply = "answer: " + json.dumps(eval(compiled, globals()), default=str)
        except Exception:
            reply = "failure: " + json.dumps(traceback.format_exc())
        os.write(1, f"\n{reply}\n".encode())
    return 0.002


bpy.app.timers.register(answer, persistent=True)
