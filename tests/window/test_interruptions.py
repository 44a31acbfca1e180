"""Whatever users do while a simulation or a render is under way. All share one window, since opening one is slow."""

import os

import numpy as np
import pytest
from build import build
from driver import HEIGHT, WIDTH, Window

INSIDE = """
import addon_utils, importlib, threading
EXTENSION = "bl_ext.user_default.life3d"

def ours(name):
    # After an upgrade, the names that inside.py imported are the old release's.
    return importlib.import_module(f"{EXTENSION}.addon.{name}")

def click(name, **options):
    group, _, name = name.rpartition(".")
    region = next(region for region in viewport().regions if region.type == "WINDOW")
    with bpy.context.temp_override(window=window, area=viewport(), region=region):
        return list(getattr(getattr(bpy.ops, group or "life3d"), name)("INVOKE_DEFAULT", True, **options))

def run():
    found = ours("ui.active_run").active_run(bpy.context)
    return found and found.object

def work():
    return [progress.done for progress in ours("ui.tasks").running().values()]

def idle():
    return not work()

def contents():
    return {o.name: o.life3d.stamp for o in bpy.data.objects if o.users_scene}

def hold(job):
    # However quick the machine, the job lasts until the test lets it go.
    turns = 0
    while not gate.is_set():
        gate.wait(0.01)
        yield (turns := turns + 1) / (turns + 500)
    return (yield from job)

def simulate_slowly():
    scenarios = ours("run.scenarios")
    rebake_job = scenarios.rebake_job
    scenarios.rebake_job = lambda *arguments, **options: hold(rebake_job(*arguments, **options))
    gate.clear()
    run().life3d.generations = 9
    try:
        return click("simulate")
    finally:
        scenarios.rebake_job = rebake_job

def begin():
    for block in list(bpy.data.objects):
        if block.life3d.format:
            bpy.data.objects.remove(block)
    with bpy.context.temp_override(window=window):
        bpy.ops.life3d.add("EXEC_DEFAULT", True, preset="4555-glider", generations=4)

gate = threading.Event()
draw_plainly()
space = viewport().spaces.active
space.show_region_toolbar = space.show_region_header = False
"""
SMALL = 400
IN_VIEWPORT = 150, HEIGHT - 180
DISABLE = "addon_utils.disable(EXTENSION, default_set=True)"
ENABLE = "addon_utils.enable(EXTENSION, default_set=True)"
LAST = "ours('run').Run(run()).table.generations"


@pytest.fixture(scope="module")
def shared(environment):
    opened = Window(os.environ["BLENDER"], environment)
    opened.ask(INSIDE)
    opened.move(*IN_VIEWPORT)
    yield opened
    opened.close()


@pytest.fixture
def window(shared):
    shared.log.clear()
    shared.ask("begin()")
    yield shared
    shared.until("idle()", 10)
    assert not any("Traceback" in line for line in shared.log), "\n".join(shared.log)


@pytest.fixture
def small(window):
    """With a small window, whose redraws are quick."""
    if window.ask("window.width") > SMALL:
        window.ask("space.show_region_ui = False")
        window.xdotool("search", "--name", "Blender", "windowsize", SMALL, SMALL)
        window.until(f"window.width <= {SMALL}", 10)
        window.move(*IN_VIEWPORT)


def simulate(window):
    before = window.ask("contents()")
    assert window.ask("simulate_slowly()") == ["RUNNING_MODAL"]
    return before


def reach_for_a_button(window):
    """Blender 4.3 drops a disabled add-on's modal operator at the next event, and crashes if another starts sooner."""
    window.move(*IN_VIEWPORT)


def let_go(window):
    window.ask("gate.set()")
    window.until("idle()", 20)


def test_a_long_simulation_shows_progress_leaves_the_window_alive_and_stops_on_escape(window, tmp_path):
    """A real one: the acorn for as long as Blender allows."""
    before = window.ask("contents()")
    assert window.ask("click('add', preset='acorn', generations=100_000)") == ["RUNNING_MODAL"]
    pictures = []
    for name in ("earlier.rgb", "later.rgb"):
        window.until(f"work()[0] > {window.ask('work()')[0] + 0.011}", 20)
        window.screenshot(tmp_path / name)
        pictures.append(np.fromfile(tmp_path / name, np.uint8).reshape(HEIGHT, WIDTH, -1))
    changed = (pictures[0] != pictures[1]).any(axis=2)
    assert changed[-20:].any() and changed[:-20, WIDTH // 2 :].any()  # the status bar, and the sidebar
    frame = window.ask("window.scene.frame_current")
    window.key("Right")
    window.until(f"window.scene.frame_current == {frame + 1} and work()", 10)
    window.key("Escape")
    window.until("idle()", 10)
    assert window.ask("contents()") == before


def test_a_simulation_that_ends_later_is_one_undo_step(window, small):
    before = simulate(window)
    let_go(window)
    assert window.ask(LAST) == 9
    assert window.ask("click('ed.undo') and contents()") == before
    assert window.ask(f"click('ed.redo') and {LAST}") == 9


def test_the_stop_button(window, small):
    before = simulate(window)
    window.ask("click('stop', task='life3d.simulate')")
    window.until("idle()", 10)
    assert window.ask("contents()") == before


@pytest.mark.parametrize(
    "meanwhile",
    [
        "click('object.delete', confirm=False)",
        "click('ed.undo')",
        "click('edit_cells', cells='[(9, 9, 9)]')",
        "click('object.editmode_toggle')",
    ],
)
def test_a_simulation_never_overrules_what_happened_meanwhile(window, small, meanwhile):
    simulate(window)
    window.ask(meanwhile)
    window.until("len(work()) == 1")
    wanted = window.ask("contents()")
    let_go(window)
    assert window.ask("contents()") == wanted
    window.key("Escape")  # closes the message
    window.ask("bpy.context.mode == 'OBJECT' or click('object.editmode_toggle')")


def test_a_simulation_finds_its_run_after_undo_and_renaming_and_keeps_what_was_typed(window, small):
    window.ask("run().location.x = 3; click('ed.undo_push')")
    simulate(window)
    window.ask("click('ed.undo')")
    window.ask("run().name = 'Renamed'; run().life3d.rule = '5766'")
    let_go(window)
    assert window.ask(f"[{LAST}, run().name, run().life3d.rule]") == [9, "Renamed", "5766"]


def test_disabling_and_loading_during_a_simulation(window, small, tmp_path):
    path = str(tmp_path / "other.blend")
    window.ask(f"bpy.ops.wm.save_as_mainfile(filepath={path!r}, copy=True)")
    for interruption in ([DISABLE, ENABLE], [f"bpy.ops.wm.open_mainfile(filepath={path!r})"]):
        before = simulate(window)
        for code in interruption:
            window.ask(code)
            reach_for_a_button(window)
        let_go(window)
        assert window.ask("contents()") == before
    simulate(window)
    let_go(window)
    assert window.ask(LAST) == 9


def test_upgrading_during_a_simulation_keeps_the_run_and_the_users_preset(window, small, tmp_path):
    window.ask("bpy.ops.life3d.save_preset(title='Kept'); old = ours('run')")
    before, archive = simulate(window), str(build(tmp_path))
    window.ask(
        f"bpy.ops.extensions.package_install_files(filepath={archive!r}, repo='user_default', enable_on_install=True)"
    )
    let_go(window)
    assert window.ask("ours('run') is not old") and window.ask("contents()") == before
    # It looks through the modal operators.
    assert window.ask("ours('features.compose.auto_simulate').simulate_if_moved()") is None
    reach_for_a_button(window)
    simulate(window)
    let_go(window)
    assert window.ask(LAST) == 9
    window.ask("click('add', preset='my-kept')")
    window.ask("(ours('blender.user_folder').user_folder('presets') / 'my-kept.toml').unlink()")
    window.until("idle() and run().name == 'Kept'")


def test_pasting_and_a_stroke_are_one_undo_step_each(window, small):
    window.ask("click('copy')")
    states = [window.ask("contents()")]
    window.ask("with bpy.context.temp_override(window=window): bpy.ops.life3d.paste('EXEC_DEFAULT', True)")
    states.append(window.ask("contents()"))
    window.ask("click('draw', blank=True)")
    states.append(window.ask("contents()"))
    window.move(*IN_VIEWPORT)
    window.xdotool("click", 1)
    window.until(f"idle() and contents() != {states[-1]}", 10)
    drawn = window.ask("contents()")
    window.ask("click('census'); click('frame_object')")
    for state in reversed(states):
        assert window.ask("click('ed.undo') and contents()") == state
    assert window.ask("[click('ed.redo') for _ in range(3)] and contents()") == drawn


def test_only_its_button_or_disabling_stops_a_render_and_it_resumes_from_any_file(window, small, tmp_path):
    path, film = str(tmp_path / "other.blend"), tmp_path / "film.mp4"
    window.ask("window.scene.render.resolution_percentage, window.scene.frame_end = 4, 3")
    window.ask(f"bpy.ops.wm.save_as_mainfile(filepath={path!r}, copy=True)")
    threads = window.ask("threading.active_count()")
    # In one go, so that the film cannot be finished first.
    window.ask(f"click('render', filepath={str(film)!r}, quality='draft'); assert work(); {DISABLE}")
    window.ask(ENABLE)
    reach_for_a_button(window)
    window.ask("click('resume'); assert work(); click('stop', task='life3d.render')")
    window.until("idle()", 10)
    assert not film.exists()

    window.ask("films = ours('features.video.films'); resuming = films.resume_job; gate.clear()")
    window.ask("films.resume_job = lambda *arguments: hold(resuming(*arguments))")
    window.ask("click('resume'); films.resume_job = resuming")
    window.key("Escape")
    window.ask("click('object.delete', confirm=False); click('ed.undo'); click('ed.redo')")
    window.ask(f"bpy.ops.wm.open_mainfile(filepath={path!r})")
    window.ask("gate.set()")
    # A modal operator would hold up Auto Save.
    assert window.ask(f"[len(work()), threading.active_count() <= {threads}, len(window.modal_operators)]") == [
        1,
        True,
        0,
    ]
    window.until("idle()")
    assert film.stat().st_size and sorted(path.name for path in tmp_path.iterdir()) == ["film.mp4", "other.blend"]
