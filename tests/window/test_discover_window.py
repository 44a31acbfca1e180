"""The Discover panel, with the mouse and the keyboard."""

SETTINGS = "bpy.context.window_manager.life3d_discover"


def test_escape_keeps_the_finds_and_a_click_plays_one(window, screenshots):
    window.ask("draw_plainly()")
    window.ask("from bl_ext.user_default.life3d.addon.features.discover.settings import Discoveries")
    window.show_only("discover")
    window.ask(f"{SETTINGS}.rule, {SETTINGS}.soups = '4555', 10**8")
    window.click("life3d.discover")
    window.until("len(Discoveries.get().finds) and bool(running())", 60)
    window.screenshot(screenshots / "discover-searching.png")
    window.key("Escape")
    window.until("not running()")
    assert window.ask(f"[len(bpy.data.scenes), {SETTINGS}.seed]") == [1, 0]
    window.click("life3d.show_find", shares=[0.62])
    window.until("window.screen.is_animation_playing and window.scene.name == 'Discover'")
    window.key("Escape")
    window.screenshot(screenshots / "discover-shown.png")
