PICKED = "bpy.context.window_manager.life3d.preset"
RUNS = "[block.name for block in window.scene.objects if Run.of(block)]"


def test_a_preset_is_picked_by_its_picture_and_added_from_the_menu(window, screenshots):
    x, y = window.click("LIFE3D_PT_gallery", shares=(0.62,))
    window.move(x, y - 160)  # the second row of pictures, whatever the column
    window.screenshot(screenshots / "gallery.png")
    window.xdotool("click", 1)
    assert window.ask(PICKED) in ("4555-kaleidoscope", "crystal-growth-1", "clouds", "445")

    window.click("life3d.find_preset", shares=(0.83,))
    window.xdotool("type", "conway's pulsar")
    window.key("Return")
    window.screenshot(screenshots / "found.png")
    window.key("Escape")
    assert window.ask(PICKED) == "pulsar"

    window.move(300, 500)
    window.key("shift+a")
    window.xdotool("type", "Life3D 4555 Knot")  # Blender searches a menu as one types
    window.key("Return")
    window.until(f"{RUNS} == ['4555 Knot']", seconds=30)

    window.ask("with bpy.context.temp_override(window=window): bpy.ops.life3d.save_preset('INVOKE_DEFAULT')")
    window.settle()
    window.xdotool("type", "Typed")  # with no click on the field
    window.key("Return", "Return")
    assert window.ask(PICKED) == "my-typed"
    window.screenshot(screenshots / "saved.png")

    window.key("ctrl+z")
    assert window.ask(RUNS) == []
