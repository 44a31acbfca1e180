"""Runs in the window's Blender for screenshots.py: sets up what a screenshot shows, and says where that is."""

import bpy
import own_nodes
from bl_ext.user_default.life3d.addon.run import timing
from bl_ext.user_default.life3d.addon.scene.preferences import EXTENSION
from bl_ext.user_default.life3d.addon.ui.active_run import active_run
from bpy.types import Area, Context, Panel, Region, Window

SCALE = 1.25  # of the interface, so that its text stays sharp on the page
_TABS = 30  # pixels across the sidebar's tabs
_EDGE = 24  # pixels around the node editor in which its scroll bars and arrows lie


class POSING_PT_preferences(Panel):
    """The add-on's preferences alone, since Blender's own page also shows the path at which it is installed."""

    bl_label = "Preferences"
    bl_space_type, bl_region_type = "VIEW_3D", "HEADER"
    bl_ui_units_x = 24

    def draw(self, context: Context) -> None:
        preferences = context.preferences.addons[EXTENSION].preferences
        preferences.layout = self.layout
        preferences.draw(context)


bpy.utils.register_class(POSING_PT_preferences)


def _window() -> Window:
    return bpy.context.window_manager.windows[0]


def _area() -> Area:
    return max(_window().screen.areas, key=lambda area: area.width * area.height)


def _region(kind: str) -> Region:
    return next(region for region in _area().regions if region.type == kind)


def _in_the_editor(kind: str = "WINDOW") -> object:
    return bpy.context.temp_override(window=_window(), area=_area(), region=_region(kind))


def enlarge() -> None:
    bpy.context.preferences.view.ui_scale = SCALE


def go_to(generation: int) -> None:
    timing.go_to(active_run(bpy.context), _window().scene, generation)


def pause() -> None:
    with _in_the_editor():
        bpy.ops.screen.animation_cancel(restore_frame=False)


def clear_the_stage() -> None:
    """Give the sidebar the window's whole height and a plain background, and spend no time on drawing cells."""
    bpy.context.preferences.system.use_region_overlap = False
    _area().spaces.active.shading.type = "WIREFRAME"
    with _in_the_editor():
        bpy.ops.screen.screen_full_area()


def add_two_shots() -> None:
    for preset, title in (("4555-glider", "The glider"), ("4555-collision", "A collision")):
        bpy.ops.life3d.new_scene(preset=preset)
        _window().scene.life3d.edit_title = title
        bpy.ops.life3d.add_to_edit(title=title)


def take_up_the_brush() -> None:
    """With an object selected and a later generation on screen, so that no button is disabled."""
    bpy.ops.life3d.new_scene(preset="4555-glider")
    with _in_the_editor():
        bpy.ops.life3d.draw()
        bpy.ops.object.text_add()
    go_to(2)


def bare_the_viewport() -> None:
    """So that a pop-up is all that it shows. The active run is far out of sight."""
    _window().scene = bpy.data.scenes.new("Bare")
    bpy.ops.life3d.add(preset="4555-glider")
    active_run(bpy.context).object.location.z = 10**5
    view = _area().spaces.active
    view.show_region_ui = view.show_region_toolbar = view.show_region_tool_header = view.show_region_header = False
    view.show_gizmo = view.overlay.show_overlays = False


def pop_up(name: str) -> None:
    with _in_the_editor():
        if "_MT_" in name:
            bpy.ops.wm.call_menu(name=name)
        else:
            bpy.ops.wm.call_panel(name=name, keep_open=False)


def open_own_nodes() -> None:
    bpy.ops.life3d.new_scene(preset=own_nodes.PRESET, generations=1)
    for node in own_nodes.add_to(active_run(bpy.context).object).nodes:
        node.select = False
    _area().ui_type = "GeometryNodeTree"
    editor = _area().spaces.active
    bpy.context.preferences.themes[0].node_editor.grid_levels = 0
    editor.show_region_ui = editor.overlay.show_context_path = False


def frame_the_nodes() -> None:
    with _in_the_editor():
        bpy.ops.node.view_all()


def _rectangle(left: float, bottom: float, right: float, top: float) -> str:
    """As ImageMagick writes one, counting down from the top of the window."""
    return f"{right - left:.0f}x{top - bottom:.0f}+{left:.0f}+{_window().height - top:.0f}"


def whole_window() -> str:
    return _rectangle(0, 0, _window().width, _window().height)


def sidebar_rectangle() -> str:
    region = _region("UI")
    right = region.x + region.width - _TABS
    return _rectangle(region.x + 2, region.y + 8, right, region.y + region.height)


def editor_rectangle() -> str:
    region = _region("WINDOW")
    return _rectangle(
        region.x + _EDGE, region.y + _EDGE, region.x + region.width - _EDGE, region.y + region.height - _EDGE
    )
