"""From a search to a video, and a part moved by hand, with the mouse and the keyboard."""

LAB = "bpy.context.window_manager.life3d_lab"
AIMING = "bpy.context.window_manager.life3d_aiming"
COMPOSE = "bl_ext.user_default.life3d.addon.features.compose"
SEED = "Run(active()).scenario"


def click_at(window, x, y):
    window.move(x, y)
    window.xdotool("click", 1)


def search(window):
    """Press Search, and return the place of the list's first row."""
    x, y = window.click("life3d.collide")
    window.until(f"len({LAB}.rows)")
    window.settle()
    y += window.ask("scroll(200)")
    return x, y - 140


def test_search_watch_and_render(window, screenshots, tmp_path):
    window.ask(f"bpy.ops.wm.save_as_mainfile(filepath={str(tmp_path / 'lab.blend')!r})")
    window.open_panel("find")
    window.open_panel("lab")
    x, y = search(window)
    window.screenshot(screenshots / "lab-found.png")

    for row in (1, 0):
        click_at(window, x, y - 64 * row)
        assert window.ask(f"{LAB}.row") == row
    window.until(f"window.screen.is_animation_playing and {SEED}.story.endswith(': Glider.')")
    assert window.ask("[len(bpy.data.scenes), window.scene.timeline_markers.keys()]") == [2, ["Impact"]]
    window.key("Escape")
    window.ask("window.scene.frame_set(window.scene.timeline_markers[0].frame - 30)")
    window.screenshot(screenshots / "lab-shown.png")

    window.ask("window.scene.render.resolution_percentage, window.scene.frame_end = 10, 8")
    window.click("life3d.render", shares=[0.62])
    window.until("any(area.type == 'FILE_BROWSER' for area in window.screen.areas)")
    window.move(600, 400)
    window.key("Return")
    window.until("window.scene.life3d.output and not running()")
    (video,) = tmp_path.glob("*.mp4")
    assert video.read_bytes()[4:8] == b"ftyp"


def test_a_part_moves_snaps_and_undoes(window, screenshots):
    window.ask("draw_plainly()")
    window.click("life3d.new_scene", shares=[0.62])
    window.until("window.scene.life3d.staged")
    window.show_only("compose")
    window.click("life3d.edit_parts")
    window.until("bpy.context.view_layer.objects.active.name == 'Glider'")
    window.move(400, 400)
    window.screenshot(screenshots / "compose.png")
    before, stamp = window.ask(f"[list({SEED}.pattern), active().life3d.stamp]")

    window.key("g", "x", "9", "period", "3")
    assert window.ask("active().life3d.stamp") == stamp  # not while it is held
    window.key("Return")
    window.until(f"{SEED}.view.impact is None")
    assert window.ask("bpy.context.view_layer.objects.active.location.x % 1") == 0
    window.key("shift+d", "z", "6", "Return")
    window.until(f"len({SEED}.parts) == 3")
    window.screenshot(screenshots / "compose-moved.png")

    window.key("ctrl+z")
    window.until(f"len({SEED}.parts) == 2")
    window.key("ctrl+z")
    window.until(f"list(map(list, {SEED}.pattern)) == {before}")


def test_a_click_on_a_survivor_places_the_part(window, screenshots):
    window.ask("draw_plainly()")
    window.ask("bpy.ops.life3d.new_scene(preset='figure-10'); bpy.ops.life3d.edit_parts(); bpy.ops.ed.undo_push()")
    window.show_only("compose")
    window.ask(f"from {COMPOSE}.forecasts import Outlook")
    window.until("Outlook.get().forecast is not None")
    before = window.ask(f"list({SEED}.pattern)")
    x, y = window.find("life3d.find_survivors")
    window.xdotool("click", 1)
    window.until(f"len({AIMING}.rows)")
    window.settle()  # until the list is drawn
    click_at(window, x, y - 170)
    window.until(f"{AIMING}.row == 1 and Outlook.get().forecast.ending.summary == {AIMING}.rows[1].name")
    window.screenshot(screenshots / "survivors.png")
    assert window.ask(f"{SEED}.pattern == {AIMING}.picked().start")
    window.move(400, 400)
    window.key("ctrl+z")
    window.until(f"list(map(list, {SEED}.pattern)) == {before}")
