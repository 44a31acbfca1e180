"""Operators and users' own moves in random order.

$SEQUENCES is how many to run, or a range of seeds such as 17-18. $LENGTH is the number of moves in each.
"""

import os
from random import Random

import bpy
import moves
import pytest
import seen
from bl_ext.user_default.life3d.addon.blender.nodes import is_intact
from bl_ext.user_default.life3d.addon.blender.objects import select_only
from bl_ext.user_default.life3d.addon.run import Run, timing
from bl_ext.user_default.life3d.addon.run.parts import parts_of

SEEDS = range(*map(int, os.environ.get("SEQUENCES", "6").split("-")))
LENGTH = int(os.environ.get("LENGTH", "12"))
# These take seconds, and change nothing in the file. test_undo.py has them.
SLOW = {"render", "export_gltf", "export_alembic", "export_usd", "surprise", "run_surprise"}
OFTEN = ["simulate"] * 4 + ["edit_parts", "simulate_parts", "edit_cells"] * 2
OFTEN += [
    "explain_cell",
    "explode",
    "add_slicer",
    "label_objects",
    "add_empties",
    "add_to_edit",
    "reveal",
    "dissolve",
] * 2
OFTEN += ["aim_part", "find_survivors", "place_survivor"] * 3


def operate(name, random, folder):
    operator, options = getattr(bpy.ops.life3d, name), moves.arguments(name, random, folder, may_fail=True)
    print(name, options)
    before = moves.snapshot()
    if refusal := moves.call(operator, **options):
        print("   ", refusal.strip())
        assert moves.snapshot() == before
    elif name == "collide":
        bpy.context.window_manager.life3d_lab.row = random.randrange(3)
    elif name == "find_survivors":
        bpy.context.window_manager.life3d_aiming.row = random.randrange(3)
    elif name in ("edit_parts", "add_part") and (parts := parts_of(Run(seen.active()))):
        select_only(random.choice(parts), bpy.context.view_layer)


@moves.own_presets_removed()
@pytest.mark.parametrize("seed", SEEDS)
def test_a_random_sequence_ends_with_the_engines_cells(seed, tmp_path):
    random, names = Random(seed), sorted(set(dir(bpy.ops.life3d)) - SLOW) + OFTEN
    bpy.ops.ed.undo_push()
    cube = moves.snapshot()[1]["Cube"]
    with moves.no_traceback():
        operate(random.choice(("add", "new_scene")), random, tmp_path)
        if seed % 4 == 3:  # aiming needs more steps in a row than chance would take
            seen.add("figure-10")
            for name in ("edit_parts", "add_part", "find_survivors"):
                operate(name, random, tmp_path)
        for _ in range(LENGTH):
            luck = random.random()
            if luck < 0.5:
                enabled = [name for name in names if getattr(bpy.ops.life3d, name).poll()]
                operate(random.choice(enabled), random, tmp_path)
            elif luck < 0.87:
                move = random.choice(moves.BY_HAND)
                print(move.__name__, end=" ")
                print(move(random))
                bpy.ops.ed.undo_push()
            else:
                print(step := random.choice(("undo", "undo", "redo")))
                moves.call(getattr(bpy.ops.ed, step))
        assert moves.snapshot()[1]["Cube"] == cube
        for scene in bpy.data.scenes:
            bpy.context.window.scene = scene
            for run in [block for block in scene.objects if Run.of(block) and block.is_editable]:
                if not ((found := Run(run).modifier) and is_intact(found.node_group)):
                    mend(run)
                if not timing.curve(Run(run)):
                    select_only(run, bpy.context.view_layer)
                    bpy.ops.life3d.reset_timing()
                moves.assert_shows_the_engines_cells(run, random)


def mend(run):
    """Simulating restores deleted node groups."""
    scenario, stored = Run(run).scenario, run.life3d
    stored.rule, stored.space = str(scenario.world.rule), str(scenario.world.space)
    select_only(run, bpy.context.view_layer)
    assert bpy.ops.life3d.simulate() == {"FINISHED"}
