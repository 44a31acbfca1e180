"""Every operator with something to do, the things users do in between, and what must hold afterwards."""

import sys
from contextlib import contextmanager
from zlib import crc32

import bpy
import numpy as np
import seen
from bl_ext.user_default.life3d.addon.blender import compat, keyframes
from bl_ext.user_default.life3d.addon.blender.objects import select_only
from bl_ext.user_default.life3d.addon.blender.user_folder import user_folder
from bl_ext.user_default.life3d.addon.run import Run, storage, timing
from bl_ext.user_default.life3d.addon.run.parts import parts_of
from bl_ext.user_default.life3d.addon.ui import live
from bl_ext.user_default.life3d.addon.ui.entrants import entrants
from bl_ext.user_default.life3d.engine.hints import CHOICES
from bl_ext.user_default.life3d.engine.lab.construction import ORDERS
from bl_ext.user_default.life3d.engine.seeds.dots import PARTS_OF_A_SOLID
from bl_ext.user_default.life3d.engine.seeds.reveals import STYLES

PRESETS = ("figure-10", "4555-glider", "5766-collision", "fcc-little-glider", "blinker", "conway-glider", "diehard")
RULES = ("4555", "5766", "FCC 3333", "B3/S23", "4/4/5/M", "B2/S", "B/S", "nonsense")
SPACES = ("unbounded", "torus 12", "box 20x20x20", "slab 4", "box 1x1x1", "ball")
INPUTS = {"Explode": (0.0, 0.5, 3.0), "Realize": (True, False), "Hold": (0.0, 0.5), "Ribbons": (0, 9), "Trails": (0, 3)}
GLIDER = "x = 3, y = 3, rule = B3/S23\nbo$2bo$3o!"


def arguments(name, random, folder, may_fail=False):
    """What to call an operator with."""
    pick, coin = random.choice, random.random() < 0.5
    generations = pick((0, 1, 7, 12))
    run = seen.active()

    def file(suffix):
        return {"filepath": str(folder / f"{random.getrandbits(48)}{suffix}")}

    def mostly(usual, *risky):
        return pick(risky) if may_fail and random.random() < 0.3 else usual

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
            has_cube = "Cube" in [
                (block.parent or block).name for block in chosen_objects()
            ]  # which must stay as it is
            return {
                "style": pick(list(STYLES)),
                "resolution": mostly(4, 1, 6),
                "original": "leave" if has_cube else pick(("leave", "hide", "hand_over")),
                "duration": pick((2, 9, 72)),
                "hold": pick((0, 5)),
                "inherit_material": coin,
            } | pick(({}, {"start_frame": pick((-9, 1, 30))}))
        case "explain_cell":
            return pick(({}, {}, {"site": [random.randrange(-2, 5) for _ in range(3)]}))
        case "phases":
            return {"generations": mostly("", "0-2", "3, 0", "900", "first")}
        case "add_to_edit":
            return {"title": pick(("", "A card")), "hold": pick((0, 1)), "fade": pick((0, 0.2, 60))}
        case "find_survivors":
            aiming = bpy.context.window_manager.life3d_aiming
            aiming.reach, aiming.turning = mostly(1, 0), False
        case "bound_by_object":
            return {"shape": "Cube"}
        case "soup":
            soup = bpy.context.window_manager.life3d_soup
            soup.rule, soup.size, soup.generations = pick(RULES), (6, 5, 4), min(generations, 3)
            soup.space, soup.seed = pick(("open", "box", "torus")), random.randrange(100)
            return {"staged": coin}
        case "build":
            build = bpy.context.window_manager.life3d_build
            build.source, build.part = mostly("text", "object", "image"), pick(list(PARTS_OF_A_SOLID))
            build.text, build.then = mostly("-", ".", " ", "\N{SNOWMAN}"), mostly("", ".")
            build.rule, build.order = mostly("5766", "B3/S23", "B/S", "nonsense"), pick(list(ORDERS))
            build.across, build.generations, build.erase = pick((1, 2)), pick((0, 1, 60)), random.random() < 0.3
            return {"staged": coin}
        case "discover":
            discover = bpy.context.window_manager.life3d_discover
            discover.rule, discover.soups = "5766", 500
        case "run_surprise":
            return {"staged": coin}
        case "save_preset":
            return {"title": "Under stress"}
    return {}


def chosen_objects():
    objects = bpy.context.view_layer.objects
    return [block for block in (*objects.selected, objects.active) if block]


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
    own |= {"hold_start": (0, 7), "brand_colour": ((0, 0, 0), (1, 0.2, 0)), "explode_axis": "xyz"}
    own |= {"slicer_cut": ("inside_box", "outside_box", "above_plane"), "material": (None, *bpy.data.materials[:1])}
    shot = {name: list(CHOICES[name]) for name in ("camera", "guide")}
    shot |= {"loop": either, "captions": either, "orthographic": either, "aspect": ("square", "portrait")}
    shot |= dict.fromkeys(("rule_card", "legend", "graph", "labels"), (True, True, False))
    shot |= {"heading": ("", "Été\n#1"), "counter": ("", "Step"), "caption_size": (0.5, 2), "depth_of_field": (0, 1)}
    owner, values = random.choice([(run, own | {"stack": either}), (bpy.context.scene, shot)])
    name = random.choice(list(values))
    setattr(owner.life3d, name, value := random.choice(values[name]))
    if random.random() < 0.5:  # as after a click, which a script cannot make
        live.catch_up(Run(run))
    return name, value


def change_input(random):
    """In the modifier, where it may be keyed too."""
    if not (run := Run.of(seen.active())) or not run.object.is_editable:
        return None
    name = random.choice(list(INPUTS))
    run.set_inputs({name: (value := random.choice(INPUTS[name]))})
    if name == "Explode" and run.has_input(name) and random.random() < 0.5:
        keyframes.own_action(run.object)
        run.object.keyframe_insert(compat.input_path(run.modifier, name), frame=random.randrange(40))
    return name, value


def add_shape(random):
    random.choice((bpy.ops.object.text_add, bpy.ops.mesh.primitive_cone_add, bpy.ops.mesh.primitive_plane_add))()


def helpers():
    """What Life3D or the user has added."""
    return [o for o in bpy.context.view_layer.objects if o.name not in ("Cube", "Light") and o.is_editable]


def handle_helper(random):
    if not helpers():
        return None
    select_only(block := random.choice(helpers()), bpy.context.view_layer)
    name, deed = block.name, random.choice(("rename", "move", "duplicate", "unparent", "strip", "family"))
    if deed == "rename":
        block.name = "Mine"
    elif deed == "move":
        block.location.z += 2
    elif deed == "unparent":
        block.parent = None
    elif deed == "strip":
        block.modifiers.clear()
    else:
        for child in block.children if deed == "family" else ():
            child.select_set(child in helpers())
        bpy.ops.object.duplicate(linked=random.random() < 0.5)
    return name, deed


def reopen(random):
    """Or take from the saved file, as from another."""
    path, how = f"{bpy.app.tempdir}{random.getrandbits(48)}.blend", random.choice(("open", "open", "append", "link"))
    bpy.ops.wm.save_as_mainfile(filepath=path, copy=True, compress=False)
    if how == "open":
        before = snapshot()
        bpy.ops.wm.open_mainfile(filepath=path, load_ui=False)
        assert snapshot() == before
    elif (run := seen.active()) and run.is_editable:
        kind, name = random.choice((("Object", run.name), ("Scene", bpy.context.scene.name)))
        getattr(bpy.ops.wm, how)(directory=f"{path}/{kind}/", filename=name)
        how += f" {kind}"
    return how


def select(random):
    if objects := list(bpy.context.view_layer.objects):
        wanted = [o for o in objects if o.type in ("MESH", "FONT", "EMPTY") and not o.hide_select] or objects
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


def delete_scene(random):
    if others := [scene for scene in bpy.data.scenes if scene != bpy.context.scene and scene.name != "Scene"]:
        bpy.data.scenes.remove(random.choice(others))


def apply_transform(random):
    if (
        (run := seen.active())
        and run.is_editable
        and run.data.users == 1
        and run.name in bpy.context.view_layer.objects
    ):
        select_only(run, bpy.context.view_layer)
        run.scale, run.rotation_euler.x = (random.choice((0.5, 2)),) * 3, random.choice((0, 2))
        call(bpy.ops.object.transform_apply)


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
    *[change_input, handle_helper, reopen] * 2,
    *(delete_scene, apply_transform),
    *(add_shape, move_part, rename, delete, delete_data, duplicate, copy_scene, switch_scene, forget),
)


def snapshot():
    """All that an undo step must bring back."""
    for scene in bpy.data.scenes:
        scene.view_layers[0].update()
    scenes = {s.name_full: (sorted(s.objects.keys()), s.frame_start, s.frame_end) for s in bpy.data.scenes}
    return scenes, {block.name_full: _facts(block) for block in bpy.data.objects if block.users_scene}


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
    for name in filter(Run(run).has_input, ("Explode", "Fade")):
        if keys := keyframes.curve(run, compat.input_path(Run(run).modifier, name)):
            keys.mute = True
    Run(run).set_inputs({"Sheets": False, "Slice": False, "Explode": 0.0, "Fade": 0.0, "Realize": False})
    if run.life3d.shape in ("points", "skin"):  # which are no instances
        run.life3d.shape = "cube"
    Run(run).set_inputs({"Trails": 0, "Bonds": False, "Cutaway": 0.0, "Viewport Limit": 10**8})
    scene = bpy.context.scene
    Run(run).set_inputs({"Hold": 0.3})
    frame, share = divmod(timing.time_of(Run(run), random.randint(0, Run(run).table.generations)), 1)
    scene.frame_set(int(frame), subframe=share)
    generation = timing.generation_at(Run(run), frame + share)
    assert seen.cells(run) == seen.expected(run, round(generation)), (run.name, generation)
