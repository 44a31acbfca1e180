"""Tiny scenes that render at once, and whose colour tells their frame."""

import time
import wave
from pathlib import Path
from tempfile import TemporaryDirectory

import bpy
import numpy as np
import seen
from bl_ext.user_default.life3d.addon.blender import compat, strips

RATE = 48_000


def shot(name, frames=8, colour=(0.2, 0.5), view="Standard", size=(32, 16), fps=24, start=1):
    """An empty sky, whose red rises by a twentieth with each frame. It becomes the window's scene."""
    scene = bpy.context.window_manager.windows[0].scene = bpy.data.scenes.new(name)
    scene.frame_start, scene.frame_end, render = start, start + frames - 1, scene.render
    render.engine, render.fps, render.dither_intensity = "CYCLES", fps, 0
    render.resolution_x, render.resolution_y = size
    scene.cycles.samples, scene.cycles.use_denoising, scene.view_settings.view_transform = 1, False, view
    scene.camera = bpy.data.objects.new(name, bpy.data.cameras.new(name))
    scene.collection.objects.link(scene.camera)
    scene.world = bpy.data.worlds.new(name)
    tree = compat.cleared_node_tree(scene.world)
    sky = tree.nodes.new("ShaderNodeBackground")
    tree.links.new(sky.outputs[0], tree.nodes.new("ShaderNodeOutputWorld").inputs[0])
    sky.inputs[0].default_value = (0, *colour, 1)
    sky.inputs[0].driver_add("default_value", 0).driver.expression = "frame / 20"
    return scene


def picture(scene, frame):
    """What F12 shows, from 0 to 255."""
    scene.frame_set(frame)
    with bpy.context.temp_override(scene=scene):
        bpy.ops.render.render()
    with TemporaryDirectory() as folder:
        bpy.data.images["Render Result"].save_render(f"{folder}/frame.png", scene=scene)
        return pixels(Path(folder, "frame.png"))


def pixels(path):
    return seen.pixels(path)[..., :3] * 255


def beep(path, at, seconds=2):
    """A sound that is silent until `at` seconds."""
    times = np.arange(seconds * RATE) / RATE
    with wave.open(str(path), "wb") as file:
        file.setparams((1, 2, RATE, 0, "NONE", ""))
        file.writeframes((np.cos((times - at) * 2 * np.pi * 880) * (times >= at) * 16_000).astype("<i2").tobytes())
    return str(path)


def onset_and_length(path):
    """Of a film's sound, in seconds. It must begin in the first half second."""
    scene, heard = bpy.data.scenes.new("Listening"), path.with_suffix(".wav")
    scene.render.fps = 100
    scene.frame_end = len(strips.frames(compat.strips(scene).new_sound("Film", str(path), 1, 1)))
    with bpy.context.temp_override(scene=scene, view_layer=scene.view_layers[0]):
        bpy.ops.sound.mixdown(filepath=str(heard), container="WAV", codec="PCM", format="S16")
    deadline = time.monotonic() + 20  # from 5.2 it is written meanwhile
    while not (heard.exists() and heard.stat().st_size > 2 * RATE) and time.monotonic() < deadline:
        time.sleep(0.02)
    samples = np.frombuffer(heard.read_bytes().partition(b"data")[2][4 : 2 * RATE - 200], "<i2")[::2]
    return np.argmax(np.abs(samples) > 5000) / RATE, scene.frame_end / 100
