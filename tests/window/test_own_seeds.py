"""Drawing, the clipboard, dropping a file and the file browser, with a real mouse and keyboard."""

GLIDER = "#N Glider\nx = 3, y = 3, rule = B3/S23\nbo$2bo$3o!"
TITLE = 400, 535  # of a dialog that opens at 500, 500. Over a field, Return would edit it
STYLE = 720, 448  # the first field of Adjust Last Operation, when that opens at 500, 500
HELPERS = """
from bpy_extras.view3d_utils import location_3d_to_region_2d
from mathutils import Vector

def region():
    return next(region for region in viewport().regions if region.type == "WINDOW")

def pixel(point):
    x, y = location_3d_to_region_2d(region(), viewport().spaces.active.region_3d, Vector(point))
    return int(x + region().x), int(y + region().y)

def seed():
    return [] if running() else list(Run(active()).scenario.pattern)

def invoke(operator, **options):
    with bpy.context.temp_override(window=window, area=viewport(), region=region()):
        operator("INVOKE_DEFAULT", True, **options)

def dialog():
    return any(area.type == "FILE_BROWSER" for area in window.screen.areas)
"""


def test_drawing_with_a_mirror_erasing_and_undo(window, screenshots):
    def point_at(*point):
        window.move(*window.ask(f"pixel({point})"))

    def holds(*cells):
        window.until(f"seed() == {sorted(cells)}", 20)

    window.ask(HELPERS)
    window.ask("bpy.data.objects['Cube'].hide_set(True)")
    window.ask("invoke(bpy.ops.life3d.draw)")
    window.ask("bpy.context.window_manager.life3d_brush.mirror[0] = True")
    point_at(1, -1, 0)
    window.xdotool("mousedown", 1)
    point_at(1, 1, 0)
    window.screenshot(screenshots / "stroke.png")
    window.xdotool("mouseup", 1)
    rows = [(x, y, 0) for x in (-1, 1) for y in (-1, 0, 1)]
    holds(*rows)
    point_at(1, 0, 0.5)
    window.screenshot(screenshots / "hover.png")
    window.xdotool("click", 1)
    holds(*rows, (1, 0, 1), (-1, 0, 1))
    point_at(1, -1.5, 0)
    window.xdotool("keydown", "ctrl")
    window.xdotool("click", 1)
    holds(*(cell for cell in rows if cell[1] >= 0), (1, 0, 1), (-1, 0, 1))
    window.xdotool("keyup", "ctrl")
    window.key("ctrl+z")
    holds(*rows, (1, 0, 1), (-1, 0, 1))
    window.key("ctrl+z")
    holds(*rows)

    # On its side, the run's Y points down. The floor is still level, and Level still goes up.
    window.ask("active().rotation_euler.x = -1.5708; bpy.context.window_manager.life3d_brush.level = 2")
    point_at(3, 4, 2)
    window.xdotool("click", 1)
    holds(*rows, (3, -2, 4), (-3, -2, 4))


def test_pasting_copying_exporting_and_dropping(window, screenshots, tmp_path):
    window.ask(HELPERS)
    window.move(500, 500)
    window.ask(f"bpy.context.window_manager.clipboard = {GLIDER!r}")
    window.ask("invoke(bpy.ops.life3d.paste)")
    window.move(*TITLE)
    window.screenshot(screenshots / "paste.png")
    window.key("Return")
    window.until("'Glider' in bpy.data.objects", 20)
    window.ask("invoke(bpy.ops.life3d.copy)")
    assert window.ask("bpy.context.window_manager.clipboard").endswith(GLIDER + "\n")

    window.ask(f"invoke(bpy.ops.life3d.export_pattern, filepath={str(tmp_path / 'out.rle')!r})")
    window.until("dialog()", 20)
    window.move(500, 500)
    window.screenshot(screenshots / "export.png")
    window.key("Return")
    window.until("not dialog()", 20)
    assert (tmp_path / "out.rle").read_text().endswith(GLIDER + "\n")

    # This is the operator that Blender calls for a dropped file.
    window.ask(f"invoke(bpy.ops.wm.drop_import_file, directory={f'{tmp_path}/'!r}, files=[{{'name': 'out.rle'}}])")
    window.move(*TITLE)
    window.key("Return")
    window.until("'Glider.001' in bpy.data.objects", 20)


def test_a_reveal_is_adjusted_afterwards(window, screenshots):
    runs = "[(o.life3d.duration, o.life3d.direction) for o in bpy.data.objects if Run.of(o)]"
    window.ask(HELPERS)
    window.move(500, 500)
    window.ask("invoke(bpy.ops.life3d.reveal, resolution=32, original='hand_over')")
    window.move(*TITLE)
    window.screenshot(screenshots / "reveal.png")
    window.key("Return")
    window.until(f"{runs} == [(96, 'reverse')]", 30)
    assert 1 < window.ask("window.scene.frame_current") < 72
    window.move(500, 500)
    window.key("F9")
    window.move(*STYLE)
    window.screenshot(screenshots / "adjust.png")
    window.xdotool("keydown", "ctrl")
    window.xdotool("click", 5)  # the wheel, to the next style
    window.xdotool("keyup", "ctrl")
    window.until(f"{runs} == [(96, 'forward')]", 30)
    assert window.ask("[bpy.data.objects['Cube'].animation_data.drivers[0].evaluate(at) for at in (72, 73)]") == [1, 0]
    window.key("Escape")
    window.move(300, 300)
    window.key("ctrl+z")
    window.until(f"not {runs} and bpy.data.objects['Cube'].visible_get()", 20)


def test_picking_a_site_to_explain(window, screenshots):
    def pick(point, site, *keys):
        window.ask("invoke(bpy.ops.life3d.pick_site)")
        window.move(*window.ask(f"pixel({point})"))
        window.xdotool(*keys)
        window.until(f"(Run(active()).input('Marker', None) or active()).location[:] == {site}", 20)

    window.ask(HELPERS)
    window.ask("bpy.data.objects['Cube'].hide_set(True)")
    window.ask("bpy.ops.life3d.add(preset='5766-ball', generations=2)")
    top = max(window.ask("[list(map(int, site)) for site in Run(active()).table.site]"), key=lambda site: site[2])
    x, y, z = top
    pick((x, y, z + 0.5), (x, y, z), "click", 1)
    pick((x, y, z + 0.5), (x, y, z + 1), "keydown", "ctrl", "click", 1, "keyup", "ctrl")
    window.screenshot(screenshots / "explained.png")
    window.key("ctrl+z")
    window.until(f"Run(active()).input('Marker').location[:] == {(x, y, z)}", 20)
