"""Every panel, opened and drawn in a real window, and the camera's frame beside them."""

import os
import subprocess

import pytest
from driver import Window

WATCH = """
drawn, refusals = set(), []

def watched(fill):
    def watching(panel, context, layout):
        try:
            fill(panel, context, layout)
        except Exception as error:
            refusals.append(repr(error))
            raise
        drawn.add(type(panel).__name__.removeprefix("LIFE3D_PT_"))
    return watching

for panel, fill in [(panel, panel.fill) for panel in panels.values()]:
    panel.fill = watched(fill)

def frame_and_room():
    # The left, bottom, right and top of each, with the frame as Blender projects it.
    from bpy_extras.view3d_utils import location_3d_to_region_2d as project
    regions, camera = {region.type: region for region in viewport().regions}, window.scene.camera
    main, view = regions["WINDOW"], viewport().spaces.active.region_3d
    camera = camera.evaluated_get(window.view_layer.depsgraph)
    corners = [camera.matrix_world @ corner for corner in camera.data.view_frame(scene=window.scene)]
    xs, ys = zip(*(project(main, view, corner) for corner in corners))
    frame = min(xs) + main.x, min(ys) + main.y, max(xs) + main.x, max(ys) + main.y
    return frame, (regions["TOOLS"].x + regions["TOOLS"].width, main.y, sidebar().x, regions["TOOL_HEADER"].y)

draw_plainly()
"""
STEPS = [
    "None",
    "bpy.ops.life3d.add(preset='conway-glider')",
    "bpy.ops.life3d.new_scene(preset='figure-10'); bpy.ops.life3d.collide(); bpy.ops.life3d.edit_parts()",
    "bpy.ops.life3d.explain_cell(); bpy.ops.life3d.add_slicer(); bpy.ops.life3d.explode()",
    "bpy.ops.life3d.colour_by_fate(); bpy.ops.life3d.add_to_edit()",
    "active().life3d.shape = 'object'",
    "timing.curve(Run(active())).keyframe_points[0].co.x = 0",
]
NEW_SCENE = "bpy.ops.life3d.new_scene(preset='4555-glider')"
FACTS = "{size}, {count:,} frames, {seconds:.1f} s"
PURPOSE = "Lay generations side by side, as a figure in a new scene."


@pytest.fixture(scope="module")
def window(environment):
    opened = Window(os.environ["BLENDER"], environment)
    opened.ask(WATCH)
    yield opened
    opened.close()
    assert not any("Traceback" in line for line in opened.log), "\n".join(opened.log)


def test_every_panel_draws(window):
    window.show_only(*window.ask("list(panels)"))
    for step in STEPS:
        window.ask(f"{step}; sidebar().tag_redraw()")
        window.settle()
    assert window.ask("refusals") == []
    assert window.ask("sorted(drawn)") == window.ask("sorted(panels)")
    assert window.ask("len(drawn)") >= 27
    assert window.ask("scroll(40)") == 40 == -window.ask("scroll(-40)")


def test_a_translation_is_drawn_and_the_users_names_are_left_alone(window):
    def drawn_with(messages):
        made_up = {(context, text): messages[text] for text in messages for context in ("*", "Operator")}
        window.ask(f"bpy.app.translations.register('made_up', {{'fr_FR': {made_up}}}); sidebar().tag_redraw()")
        pixels = window.pixels()[bottom : bottom + height, left + 10 : left + width - 40]
        window.ask("bpy.app.translations.unregister('made_up')")
        return pixels

    def rows_changed_by(messages):
        return (drawn_with(messages) != plain).any(axis=(1, 2)).sum()

    window.ask("bpy.ops.life3d.new_scene(preset='figure-10'); bpy.ops.life3d.add_to_edit(edit='Zork')")
    window.ask("view = bpy.context.preferences.view; view.language, view.use_translate_interface = 'fr_FR', True")
    window.show_only("phases", "edit")
    left, bottom, width, height = window.ask("rectangle(sidebar())")
    plain = drawn_with({})
    assert 5 < rows_changed_by({"Add to Edit": "Au montage"}) < 20
    assert 5 < rows_changed_by({FACTS: "{seconds:.0f} secondes en {size}"}) < 20
    assert rows_changed_by({FACTS: "960 \N{MULTIPLICATION SIGN} 540, {count} frames, 10.5 s", "Zork": "Autre"}) == 0
    assert rows_changed_by({PURPOSE: "Un mot de plus. " * 9}) > 100  # it takes more lines, and moves all below it
    window.ask("view.language = 'en_US'")


@pytest.fixture(scope="module")
def made_without_a_window(environment, tmp_path_factory):
    path = str(tmp_path_factory.mktemp("file") / "glider.blend")
    code = f"import bpy; {NEW_SCENE}; bpy.ops.wm.save_as_mainfile(filepath={path!r})"
    subprocess.run([os.environ["BLENDER"], "-b", "--python-expr", code], env=environment, check=True)
    return f"bpy.ops.wm.open_mainfile(filepath={path!r})"


@pytest.mark.parametrize("size", [(1366, 768), (1280, 720), (1920, 1080)])
def test_the_cameras_whole_frame_fills_the_room_beside_the_sidebar(window, size, made_without_a_window):
    def margins_after(step):
        window.ask(step)
        window.settle()
        frame, room = window.ask("frame_and_room()")
        return frame[0] - room[0], frame[1] - room[1], room[2] - frame[2], room[3] - frame[3]

    window.show_only("camera")
    window.xdotool("search", "--name", "Blender", "windowsize", *size)
    window.until(f"window.width == {size[0]}", 10)
    window.ask(made_without_a_window)
    assert min(margins_after("open_sidebar(); draw_plainly()")) > 0
    for step in (NEW_SCENE, "window.scene.life3d.aspect = 'portrait'"):
        left, bottom, right, top = margins_after(step)
        assert min(left, bottom, right, top) > 0 and min(left + right, bottom + top) < 70
