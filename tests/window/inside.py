"""Runs in the window's Blender, and answers the driver's questions."""

import json
import os
import select
import sys
import traceback

import bpy
from bl_ext.user_default.life3d.addon.run import Run, timing  # noqa: F401
from bl_ext.user_default.life3d.addon.ui.active_run import active_run
from bl_ext.user_default.life3d.addon.ui.panels import Sidebar
from bl_ext.user_default.life3d.addon.ui.tasks import running  # noqa: F401

window = bpy.context.window_manager.windows[0]
_ours = {name.removeprefix("LIFE3D_PT_"): getattr(bpy.types, name) for name in dir(bpy.types) if "LIFE3D_PT_" in name}
panels = {name: panel for name, panel in _ours.items() if issubclass(panel, Sidebar)}
_marked = {}  # panels, with the headings that they had


def active():
    run = active_run(bpy.context)
    return run and run.object


def viewport():
    return next(area for area in window.screen.areas if area.type == "VIEW_3D")


def sidebar():
    return next(region for region in viewport().regions if region.type == "UI")


def rectangle(region):
    return region.x, region.y, region.width, region.height


def open_sidebar():
    view = bpy.context.preferences.view
    view.filebrowser_display_type, view.show_tooltips, view.smooth_view = "SCREEN", False, 0
    bpy.context.preferences.system.viewport_aa = "FXAA"
    viewport().spaces.active.show_region_ui = True


def draw_plainly():
    """Drawing without a graphics card is most of a test's cost."""
    space = viewport().spaces.active
    space.shading.type, space.overlay.show_overlays, space.show_gizmo = "WIREFRAME", False, False
    bpy.context.preferences.system.viewport_aa = "OFF"


def choose_tab():
    try:
        sidebar().active_panel_category = "Life3D"
    except (AttributeError, TypeError):  # the tabs exist only once the region has been drawn
        return False
    sidebar().tag_redraw()
    return True


def show_only(*names):
    """Python cannot open a panel, but can register it again: open, and with no parent."""
    for panel in sorted(panels.values(), key=lambda panel: not hasattr(panel, "bl_parent_id")):
        if panel.is_registered:
            bpy.utils.unregister_class(panel)
    for order, panel in enumerate(map(panels.get, names)):
        panel.bl_idname = panel.__name__ + "_open"  # by its id, Blender would keep it closed
        panel.bl_options, panel.bl_order = set(), order
        if hasattr(panel, "bl_parent_id"):
            del panel.bl_parent_id
        bpy.utils.register_class(panel)


def mark_heading(name):
    """Put a button in it, by which it can be found."""
    _marked[panels[name]] = panels[name].fill_heading
    panels[name].fill_heading = lambda _panel, _context, layout: layout.operator("life3d.stop", text="Here it is, then")
    sidebar().tag_redraw()


def unmark_heading():
    panel, panel.fill_heading = _marked.popitem()
    sidebar().tag_redraw()


def scroll(pixels):
    """Go down the sidebar, and tell how far it went: 0 if it shows all that it holds."""
    before = sidebar().view2d.region_to_view(0, 0)[1]
    with bpy.context.temp_override(window=window, area=viewport(), region=sidebar()):
        bpy.ops.view2d.pan(deltay=-pixels)
    return round(before - sidebar().view2d.region_to_view(0, 0)[1])


def hovered():
    """The Python call of the button under the mouse, or the path of the field."""
    with bpy.context.temp_override(window=window, area=viewport(), region=sidebar()):
        if bpy.ops.ui.copy_python_command_button.poll():
            bpy.ops.ui.copy_python_command_button()
        elif bpy.ops.ui.copy_data_path_button.poll():
            bpy.ops.ui.copy_data_path_button(full_path=True)
        else:
            return ""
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
