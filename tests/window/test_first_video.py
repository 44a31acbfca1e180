def test_clicks_give_a_playing_animation(window, screenshots):
    window.screenshot(screenshots / "opened.png")
    window.click("life3d.new_scene")
    window.until("window.scene.life3d.staged")
    window.click("screen.animation_play")
    window.until("window.screen.is_animation_playing and window.scene.frame_current > 70")
    window.screenshot(screenshots / "sidebar.png")
