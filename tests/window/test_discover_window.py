"""The Discover panel, with the mouse and the keyboard."""

SETTINGS = "bpy.context.window_manager.life3d_discover"
# Python cannot open a panel, but can register it again: open, and first.
OPEN = """
from bl_ext.user_default.life3d.addon.features.discover.settings import Discoveries
panel = bpy.types.LIFE3D_PT_discover
bpy.utils.unregister_class(panel)
panel.bl_idname, panel.bl_options, panel.bl_order = "LIFE3D_PT_discover_open", set(), 0
bpy.utils.register_class(panel)
bpy.utils.unregister_class(bpy.types.LIFE3D_PT_presets)
"""


def test_escape_keeps_the_finds_and_a_click_plays_one(window, screenshots):
    window.ask(OPEN)
    window.ask(f"{SETTINGS}.rule, {SETTINGS}.soups = '4555', 10**8")
    window.click("life3d.discover")
    window.until("len(Discoveries.get().finds) and bool(running())", 60)
    window.screenshot(screenshots / "discover-searching.png")
    window.key("Escape")
    window.until("not running()")
    assert window.ask(f"[len(bpy.data.scenes), {SETTINGS}.seed]") == [1, 0]
    window.click("life3d.show_find")
    window.until("window.screen.is_animation_playing and window.scene.name == 'Discover'")
    window.key("Escape")
    window.screenshot(screenshots / "discover-shown.png")
