from itertools import product

ROWS = "[(row.name, row.count) for row in bpy.context.window_manager.life3d_census.rows]"


def test_the_census_follows_the_frame_and_frames_an_object(window, screenshots):
    window.ask("draw_plainly()")
    window.ask("bpy.ops.life3d.new_scene(preset='table-3-soup')")
    window.show_only("census")
    window.ask("window.scene.frame_set(window.scene.frame_end)")
    window.until(f"{ROWS}[:1] == [('Form A', 22)]")
    window.screenshot(screenshots / "census.png")
    left, bottom, width, height = window.ask("rectangle(sidebar())")
    for y, inset in product(
        range(bottom + height - 200, bottom, -17), (58, 44)
    ):  # the lenses are too narrow for `click` to find
        window.move(left + width - inset, y)
        if "life3d.frame_object" in window.ask("hovered()"):
            break
    window.xdotool("click", 1)
    assert window.ask("viewport().spaces.active.region_3d.view_perspective") == "PERSP"
    window.screenshot(screenshots / "census-framed.png")
    window.click("life3d.go_to")
    assert window.ask("window.scene.frame_current < window.scene.frame_end")
    window.ask("bpy.ops.life3d.new_scene(preset='4555-forms')")
    window.until(f"len({ROWS}) == 12")
    window.ask("bpy.context.window_manager.life3d_census.active = 11; sidebar().tag_redraw()")
    window.screenshot(screenshots / "census-names.png")


def test_clicks_lift_a_run_and_make_a_soup(window, screenshots):
    window.ask("draw_plainly()")
    window.ask("bpy.ops.life3d.new_scene(preset='pulsar')")
    window.show_only("lift", "soup")
    window.screenshot(screenshots / "soup-and-lift.png")
    window.click("life3d.lift")
    window.until("window.scene.name == 'Pulsar in 5766'")
    window.screenshot(screenshots / "lifted.png")
    window.click("life3d.soup")
    window.until("window.scene.name == 'Soup 0'")
