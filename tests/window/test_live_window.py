"""Changing and drawing on a run while it plays, with a real mouse and keyboard."""

import os

import pytest
from driver import Window
from test_own_seeds import HELPERS

LIVE = """
from bl_ext.user_default.life3d.addon.ui import earlier_seeds, live
live.PATIENCE = 100  # however busy the machine

def play():
    window.scene.render.fps = 1
    invoke(bpy.ops.screen.animation_play)

def state():
    run = Run(active())
    return [run.settings.stamp, run.settings.rule, run.table.generations, active().life3d_soup.seed]

chosen = bpy.context.window_manager.life3d_soup
chosen.size, chosen.generations = (12, 12, 12), 12
draw_plainly()
space = viewport().spaces.active
space.show_region_toolbar = space.show_region_header = space.show_object_viewport_mesh = False
"""
PLAYING = "window.screen.is_animation_playing"


@pytest.fixture(scope="module")
def window(environment):
    opened = Window(os.environ["BLENDER"], environment)
    opened.ask(HELPERS + LIVE)
    yield opened
    opened.close()
    assert not any("Traceback" in line for line in opened.log), "\n".join(opened.log)


def test_each_change_is_one_undo_step_and_playback_goes_on(window):
    def changed(act):
        before = window.ask("state()")
        act()
        window.until(f"state()[0] != {before[0]!r}", 20)
        assert window.ask(PLAYING)
        states.append(window.ask("state()"))
        return states[-1][1:]

    def type_in(place, text):
        window.move(*place)
        window.xdotool("click", 1)
        window.xdotool("type", text)
        window.key("Return")

    def drag(x, y):
        window.move(x, y)
        window.xdotool("mousedown", 1)
        for step in range(1, 4):
            window.xdotool("mousemove_relative", 12 * step, 0)
        assert window.ask("state()[0]") != states[-1][0]  # before the button is let go
        window.xdotool("mouseup", 1)

    window.ask("invoke(bpy.ops.life3d.soup)")
    window.until("active() and not running()")
    window.show_only("rule_editor")
    toggle = window.find("life3d_rule.survive", shares=[0.66])
    window.show_only("soup")
    rule, seed, generations = (window.find(f"life3d_soup.{name}", [0.66]) for name in ("rule", "seed", "generations"))
    states = [window.ask("state()")]
    window.ask("play()")
    assert changed(lambda: type_in(seed, "7")) == ["4555", 12, 7]
    assert changed(lambda: drag(*generations))[1] > 12
    assert changed(lambda: type_in(rule, "5766"))[0] == "5766"
    window.show_only("rule_editor")
    window.move(*toggle)
    assert changed(lambda: window.xdotool("click", 1))[0] != "5766"
    window.ask("invoke(bpy.ops.screen.animation_cancel)")
    for state in reversed(states[:-1]):
        window.ask("invoke(bpy.ops.ed.undo)")
        window.until(f"state() == {state}", 20)
    window.ask("invoke(bpy.ops.ed.redo)")
    window.until(f"state() == {states[1]}", 20)


def test_soup_and_a_glider_are_drawn_on_a_run_that_plays(window, screenshots):
    def stroke(start, end, name):
        stamp = window.ask("window.scene.frame_set(30) or state()[0]")
        window.move(*window.ask(f"pixel({start})"))
        window.xdotool("mousedown", 1)
        window.move(*window.ask(f"pixel({end})"))
        window.screenshot(screenshots / name)
        window.xdotool("mouseup", 1)
        window.until(f"not running() and state()[0] != {stamp!r}", 20)
        assert window.ask(PLAYING)

    window.ask("[block.hide_set(True) for block in bpy.data.objects]; show_only('seed')")
    window.ask("invoke(bpy.ops.life3d.draw, blank=True); viewport().spaces.active.region_3d.view_distance = 70")
    window.ask("brush = bpy.context.window_manager.life3d_brush; brush.tip = 'glider'")
    window.ask("play()")
    stroke((-10, -10, 0), (-15, -5, 0), "glider.png")
    moved = "(np.mean(Run(active()).table.history[40].bounds, 0) - np.mean(Run(active()).scenario.pattern.bounds, 0))"
    window.ask("import numpy as np")
    assert window.ask(f"[len(seed()), {moved}.tolist()]") == [10, [-10, 10, 0]]
    window.ask("brush.tip, brush.radius = 'soup', 5")
    stroke((4, 4, 0), (10, 8, 0), "soup.png")
    assert window.ask("len(seed())") > 150
    assert window.ask("len(earlier_seeds.scenario(Run(active()), 0).pattern)") == 10
    window.ask("invoke(bpy.ops.screen.animation_cancel)")
