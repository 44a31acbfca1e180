"""The first five minutes, on a laptop. `click` and `find` reach only what is in view."""

FILM = "LastRender.get().progress"


def test_clicks_give_a_playing_animation_and_then_a_video(window, screenshots, tmp_path):
    assert window.ask("scroll(40)") == 0
    window.click("life3d.new_scene", shares=[0.62])
    window.until("window.scene.life3d.staged")
    window.settle()
    assert window.ask("scroll(40)") == 0
    window.click("screen.animation_play", shares=[0.62])
    window.until("window.screen.is_animation_playing and window.scene.frame_current > 5")
    window.xdotool("click", 1)
    window.until("not window.screen.is_animation_playing")
    window.screenshot(screenshots / "sidebar.png")

    # A short, small film, and a last film's folder for the file browser to open in.
    window.ask(f"scene = window.scene; scene.life3d.output = {str(tmp_path / 'earlier.mp4')!r}")
    window.ask("scene.frame_end, scene.render.resolution_percentage = 40, 10")
    window.ask("bpy.ops.ed.undo_push()")
    window.click("life3d.render")
    window.until("any(area.type == 'FILE_BROWSER' for area in window.screen.areas)")
    window.move(640, 450)
    window.key("Return")
    window.ask("from bl_ext.user_default.life3d.addon.features.video.operators import LastRender")
    window.until(f"{FILM} and {FILM}.time_in_words().startswith('About')")
    window.screenshot(screenshots / "rendering.png")
    assert window.ask("scroll(40)") == 0
    window.ask("bpy.ops.life3d.stop(task='life3d.render')")
    window.until("not running()")
    window.screenshot(screenshots / "stopped.png")
    window.click("life3d.resume")
    window.until("running()")
    assert window.ask(f"[{FILM}.made >= 2, {FILM}.frames]") == [True, 40]
    window.until("not running() and not window.scene.life3d.output.endswith('earlier.mp4')")
    assert b"avc1" in (tmp_path / "figure-10-turned-glider.mp4").read_bytes()
    assert window.ask("bpy.data.is_dirty")  # or Blender would quit without asking to save
    window.find("wm.path_open")
    window.screenshot(screenshots / "rendered.png")

    window.click("life3d.new_scene", shares=[0.62])  # the film is now another scene's, and its name takes the row
    window.until("window.scene != scene and not running()")
    window.find("figure-10-turned-glider.mp4", shares=[0.62])
    window.screenshot(screenshots / "elsewhere.png")
