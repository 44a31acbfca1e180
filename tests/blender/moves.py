"""Every operator with something to do, the things users do in between, and what must hold afterwards."""

import sys
from contextlib import contextmanager
from zlib import crc32

import bpy
import numpy as np
import seen
from bl_ext.user_default.life3d.addon.blender import compat
from bl_ext.user_default.life3d.addon.blender.objects import select_only
from bl_ext.user_default.life3d.addon.blender.user_folder import user_folder
from bl_ext.user_default.life3d.addon.run import Run, storage, timing
from bl_ext.user_default.life3d.addon.run.parts import parts_of
from bl_ext.user_default.life3d.addon.ui.entrants import entrants
from bl_ext.user_default.life3d.engine.hints import CHOICES

PRESETS = ("figure-10", "4555-glider", "5766-collision", "fcc-little-glider", "blinker", "conway-glider", "diehard")
RULES = ("4555", "5766", "FCC 3333", "B3/S23", "4/4/5/M", "B2/S", "B/S", "nonsense")
SPACES = ("unbounded", "torus 12", "box 20x20x20", "slab 4", "box 1x1x1", "ball")
GLIDER = "x = 3, y = 3, rule = B3/S23\nbo$2bo$3o!"


def arguments(name, random, folder):
    """What to call an operator with."""
    pick, coin = random.choice, random.random() < 0.5
    generations = pick((0, 1, 7, 12))
    run = seen.active()

    def file(suffix):
        return {"filepath": str(folder / f"{random.getrandbits(48)}{suffix}")}

    match name:
        case "add" | "new_scene":
            return {"preset": pick(PRESETS), "generations": generations}
        case "add_part":
            named = run and run.life3d.format == storage.FORMAT and entrants(Run(run).scenario.world.rule)
            return {"part": pick(list(named))} if named else {}
        case "show_shot":
            return {"scene": pick(bpy.data.scenes.keys())}
        case "find_preset":
            return {"preset": pick(PRESETS)}
        case "go_to":
            return {"generation": pick((0, 3, 10**6))}
        case "edit_cells":
            cells = [tuple(random.randrange(4) * pick((0, 1, 2)) for _ in range(3)) for _ in range(4)]
            return {"cells": str(cells), "erase": coin}
        case "add_slicer":
            return {"kind": pick(list(CHOICES["slicer"]))}
        case "draw":
            return {"blank": coin}
        case "import_pattern":
            (folder / "glider.rle").write_text(GLIDER)
            path = pick([folder / "glider.rle", *sorted(folder.glob("*.rle3"))])
            flat = pick(("flat", "stack", "finite", "endless"))
            return {"filepath": str(path), "generations": generations, "staged": coin, "flat": flat}
        case "export_pattern":
            return file(pick((".rle3", ".rle", ".vox", ".npy")))
        case "export_table":
            return file(".csv") | {"table": pick(("populations", "census"))}
        case "export_stl" | "export_gltf" | "export_alembic" | "export_usd":
            return file("")
        case "render":
            return file(".png") | {"quality": "draft"}
        case "collide":
            return {"rule": "B3/S23", "glider": "Glider", "target": "Block"}
        case "lift":
            return {"barriers": pick(("finite", "endless"))}
        case "seed_from_object":
            return {"rule": pick(RULES), "resolution": 5, "generations": min(generations, 3), "bounded": coin}
        case "reveal" | "dissolve":
            return {"style": "melt", "resolution": 4, "original": "leave", "start_frame": 1}
        case "bound_by_object":
            return {"shape": "Cube"}
        case "soup":
            soup = bpy.context.window_manager.life3d_soup
            soup.rule, soup.size, soup.generations = pick(RULES), (6, 5, 4), min(generations, 3)
            soup.space, soup.seed = pick(("open", "box", "torus")), random.randrange(100)
            return {"staged": coin}
        case "build":
            build = bpy.context.window_manager.life3d_build
            build.source, build.text, build.erase = "text", pick(".-"), random.random() < 0.3
            return {"staged": coin}
        case "discover":
            discover = bpy.context.window_manager.life3d_discover
            discover.rule, discover.soups = "5766", 500
        case "run_surprise":
            return {"staged": coin}
        case "save_preset":
            return {"title": "Under stress"}
    return {}


def call(operator, **options):
    """As a click does, with its undo step. Gives the message if it was refused."""
    try:
        operator("EXEC_DEFAULT", True, **options)
    except RuntimeError as error:
        assert "Traceback" not in str(error), error
        return str(error)
    return None


@contextmanager
def no_traceback():
    """Blender only prints what a setting's callback raises."""
    raised, hook = [], sys.excepthook
    sys.excepthook = lambda _kind, error, _trace: raised.append(error)
    try:
        yield
    finally:
        sys.excepthook = hook
    if raised:
        raise raised[0]


@contextmanager
def own_presets_removed():
    """The profile outlives a test."""
    try:
        yield
    finally:
        for path in user_folder("presets").glob("*.toml"):
            path.unlink()


def change_setting(random):
    if not (run := seen.active()):
        return None
    either = (False, True)
    own = {name: list(CHOICES[name]) for name in ("shape", "colour", "palette", "look", "motion", "direction")}
    own |= {"hold_end": (0, 9), "duration": (0, 3, 50), "slow_motion": (1, 4), "use_second_colour": either}
    own |= {"rule": RULES, "space": SPACES, "generations": (0, 1, 9), "frames": (0.3, 1, 5), "start": (-20, 1, 40)}
    shot = {name: list(CHOICES[name]) for name in ("camera", "guide")}
    shot |= {"loop": either, "captions": either, "orthographic": either, "aspect": ("square", "portrait")}
    owner, values = random.choice([(run, own | {"stack": either})] * 2 + [(bpy.context.scene, shot)])
    name = random.choice(list(values))
    setattr(owner.life3d, name, value := random.choice(values[name]))
    return name, value


def select(random):
    if objects := list(bpy.context.view_layer.objects):
        wanted = [o for o in objects if o.type == "MESH" and not o.hide_select] or objects
        select_only(chosen := random.choice(wanted), bpy.context.view_layer)
        return chosen.name
    return None


def move_part(random):
    if (run := seen.active()) and parts_of(Run(run)):
        part = random.choice(parts_of(Run(run)))
        part.location.x += random.uniform(-3, 3)
        part.rotation_euler.z += random.choice((0, 1.5))
        part.life3d_part.phase += 1


def rename(random):
    if run := seen.active():
        run.name = random.choice(("Run", "Camera.001", 'Été "#1" \\', "x" * 80))


def delete(random):
    if objects := [o for o in bpy.context.scene.objects if o.name not in ("Cube", "Light")]:
        run = seen.active()
        name = (chosen := random.choice([run] if run and random.random() < 0.4 else objects)).name
        bpy.data.objects.remove(chosen)
        return name
    return None


def delete_data(random):
    blocks = getattr(bpy.data, random.choice(("node_groups", "materials", "actions", "worlds")))
    if blocks:
        name = (chosen := random.choice(list(blocks))).name
        blocks.remove(chosen)
        return name
    return None


def duplicate(random):
    if run := seen.active():
        select_only(run, bpy.context.view_layer)
        bpy.ops.object.duplicate(linked=random.random() < 0.5)


def copy_scene(random):
    bpy.ops.scene.new(type=(kind := random.choice(("EMPTY", "LINK_COPY", "FULL_COPY"))))
    return kind


def switch_scene(random):
    bpy.context.window.scene = random.choice(list(bpy.data.scenes))


def scrub(random):
    bpy.context.scene.frame_set(random.randrange(-5, 90))


def forget(_random):
    """As after opening the file again."""
    storage.clear_cache()


BY_HAND = (
    *[change_setting] * 5,
    *[select] * 2,
    *[scrub] * 2,
    *(move_part, rename, delete, delete_data, duplicate, copy_scene, switch_scene, forget),
)


def snapshot():
    """All that an undo step must bring back."""
    for scene in bpy.data.scenes:
        scene.view_layers[0].update()
    scenes = {s.name: (sorted(s.objects.keys()), s.frame_start, s.frame_end) for s in bpy.data.scenes}
    return scenes, {block.name: _facts(block) for block in bpy.data.objects if block.users_scene}


def _facts(block):
    keys = [[tuple(point.co) for point in curve.keyframe_points] for curve in compat.fcurves(block.animation_data)]
    places = np.empty(3 * len(block.data.vertices) if block.type == "MESH" else 0, np.float32)
    if len(places):
        block.data.vertices.foreach_get("co", places)
    stored = block.life3d
    place = (
        None if keys or (block.type == "LIGHT" and block.animation_data) else np.round(block.matrix_basis, 3).tolist()
    )
    lesson = [run.input(name) for name in ("Explain", "Counts", "Explode")] if (run := Run.of(block)) else None
    return (
        stored.stamp,
        stored.colour,
        lesson,
        stored.rule,
        stored.generations,
        crc32(places),
        place,
        keys,
        block.hide_render,
    )


def assert_shows_the_engines_cells(run, random):
    """With everything turned off that shows more cells or fewer."""
    run.life3d.stack = False
    Run(run).set_inputs({"Sheets": False, "Slice": False, "Explode": 0.0})
    if run.life3d.shape in ("points", "skin"):  # which are no instances
        run.life3d.shape = "cube"
    Run(run).set_inputs({"Trails": 0, "Bonds": False, "Cutaway": 0.0, "Viewport Limit": 10**8})
    scene = bpy.context.scene
    scene.frame_set(timing.frame_of(Run(run), random.randint(0, Run(run).table.generations)))
    generation = timing.generation_at(Run(run), scene.frame_current)
    if abs(generation - round(generation)) > 1e-3:  # a skipped generation falls between two frames
        scene.frame_set(scene.frame_current + 1)
        generation = timing.generation_at(Run(run), scene.frame_current)
    assert seen.cells(run) == seen.expected(run, round(generation)), (run.name, generation)
