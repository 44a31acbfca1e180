"""Runs in Blender for gallery.py: renders the guide's pictures of looks, shapes, colours and effects."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from math import radians
from pathlib import Path

import bpy
import own_nodes
from bl_ext.user_default.life3d.addon.scene import staging
from bl_ext.user_default.life3d.addon.scene.new_scene import create_scene, go_to, show_scene
from bl_ext.user_default.life3d.engine import presets
from bl_ext.user_default.life3d.engine.film.bake import bake_job
from bl_ext.user_default.life3d.engine.hints import CHOICES, ViewHints
from bl_ext.user_default.life3d.engine.jobs import finish
from bpy.types import Object

TILE = 280, 280
SAMPLES = 40
_PLAIN = {"look": "studio", "palette": "dusk", "colour": "age", "shape": "cube", "camera": "orbit", "guide": "floor"}


def stage(preset: str, generation: int, /, **hints: object) -> Object:
    """A scene of one frame, whose camera fits that generation. Of the preset's view it keeps only the impact."""
    scenario = presets.load(preset).scenario
    view = ViewHints.of(_PLAIN | {"impact": scenario.view.impact} | hints)
    length = scenario.generations if view.colour == "kind" else generation + 2
    scene = create_scene(finish(bake_job(replace(scenario, view=view, generations=length))), TILE)
    show_scene(scene, bpy.context.window)
    go_to(scene, generation)
    scene.frame_start = scene.frame_end = scene.frame_current
    staging.refresh(run := staging.staged_run(scene), camera_too=True)
    return run.object


crystal = partial(stage, "crystal-growth-1", 6)


def _shape(shape: str) -> None:
    stage("fcc-little-glider" if shape == "dodecahedron" else "4555-glider", 2, shape=shape)
    if shape == "object":
        bpy.ops.mesh.primitive_monkey_add()
        monkey = bpy.context.object
        monkey.hide_render = True
        staging.staged_run(bpy.context.scene).set_inputs({"Object": monkey})


def _logo(style: str, frame: int) -> None:
    """On a stage that was set for a glider."""
    stage("4555-glider", 2).hide_render = True
    scene = bpy.context.scene
    camera = scene.camera
    turn = camera.matrix_world.to_euler().z + radians(15)
    bpy.ops.object.text_add(
        location=camera.parent.matrix_world.translation, rotation=(radians(90), 0, turn), radius=4.6
    )
    text = bpy.context.object.data
    text.body, text.offset, text.align_x, text.align_y = "3D", 0.08, "CENTER", "CENTER"
    bpy.ops.life3d.reveal(style=style, start_frame=scene.frame_current - frame)


def _with_own_nodes() -> None:
    own_nodes.add_to(crystal())


_LOGO_FRAMES = {"sparks": 50, "flow": 46, "crystal": 40, "melt": 46}
_COLOURED = {
    "kind": ("5766-soup", 24),
    "state": ("pyroclastic", 12),
    "part": ("4555-chain", 0),
    "glider": ("4555-implosion", 8),
    "fate": ("4555-glider", 0),
}

# For each picture, its tiles by their labels. A tile is a function that makes its scene.
SHEETS: dict[str, dict[str, Callable[[], object]]] = {
    **{f"look-{look}": {look.title(): partial(crystal, look=look)} for look in CHOICES["look"]},
    "shapes": {shape.title(): partial(_shape, shape) for shape in CHOICES["shape"]},
    "colourings": {
        colour.title(): partial(stage, *_COLOURED.get(colour, ("crystal-growth-1", 6)), colour=colour, ribbons=0)
        for colour in CHOICES["colour"]
    },
    "palettes": {
        **{name.title(): partial(crystal, palette=name, colour="distance") for name in CHOICES["palette"]},
        "Brand, two colours": partial(crystal, palette="brand", brand="#ff6a3d #00205b", colour="distance"),
    },
    "effects": {
        "Ribbons and Flash": partial(stage, "figure-10", 36, colour="glider", camera="collision", ribbons=29),
        "Trails": partial(stage, "4555-glider", 14, trails=12),
        "Bonds": partial(stage, "4555-glider", 2, shape="sphere", bonds=True),
        "Cutaway": partial(stage, "amoeba", 30, cutaway=0.5),
        "Sheets": partial(stage, "gun-between-barriers", 20, colour="kind"),
        "Time as Height": partial(stage, "r-pentomino", 30, stack=True, colour="height"),
    },
    "guides": {name.title(): partial(stage, "4555-glider", 2, guide=name) for name in ("floor", "lattice", "cage")},
    "logo-styles": {name.title(): partial(_logo, name, frame) for name, frame in _LOGO_FRAMES.items()},
    "own-nodes": {"Before": crystal, "After": _with_own_nodes},
}


def render(folder: str, done: list[str]) -> None:
    """Each sheet that is not `done` gets a folder of numbered tiles."""
    for sheet in (name for name in SHEETS if name not in done):
        for number, (label, make) in enumerate(SHEETS[sheet].items()):
            bpy.ops.wm.read_homefile(use_empty=True)
            make()
            scene = bpy.context.scene
            settings = scene.life3d
            settings.captions, settings.heading, settings.subheading, settings.counter = True, label, "", ""
            settings.caption_size = 1.3
            scene.cycles.samples, scene.render.filepath = SAMPLES, str(Path(folder, sheet, f"{number}.png"))
            bpy.ops.render.render(write_still=True)
