"""A user's edits to the cells' node groups do not leave the picture unasked."""

from pathlib import Path

import bpy
import pytest
import seen
from bl_ext.user_default.life3d.addon.blender.nodes import fingerprint, group_in, groups_within
from bl_ext.user_default.life3d.addon.blender.objects import select_only
from bl_ext.user_default.life3d.addon.run import Run
from bl_ext.user_default.life3d.addon.run.instancing import edits
from bl_ext.user_default.life3d.addon.run.instancing.cells import cells, huge_cells, teaching_cells
from bl_ext.user_default.life3d.addon.run.instancing.modifier import can_teach, is_for_huge_run, is_outdated
from bl_ext.user_default.life3d.engine import Pattern, World
from bl_ext.user_default.life3d.engine.film import table

FIXTURES = Path(__file__).parents[2] / "fixtures"


def add(**view):
    return Run(seen.add_scenario(Pattern([(0, 0, 0), (1, 0, 0)]), World("B/S0-26"), 1, **view))


def fixture(number):
    return str(FIXTURES / f"format-{number}.blend")


def opened(number):
    bpy.ops.wm.open_mainfile(filepath=fixture(number))
    return Run.among(bpy.data.objects)


def multiplying(group):
    products = (node for node in group.nodes if node.bl_idname == "ShaderNodeMath" and node.operation == "MULTIPLY")
    return next(node for node in products if not node.inputs[1].is_linked)


def first_node(kind):
    groups = sorted(groups_within(teaching_cells()), key=lambda group: group.name)
    return next((group, node) for group in groups for node in group.nodes if node.bl_idname == kind)


def inner_node(group):
    return next(node for node in group.nodes if group_in(node) and group_in(node).name == "Life3D Shape")


def edit_inner_copy(group):
    node = inner_node(group)
    node.node_tree = node.node_tree.copy()
    node.node_tree.nodes.new("GeometryNodeSubdivideMesh")


@pytest.mark.main_flow
def test_every_group_that_we_build_is_known():
    """A change to a group adds its new fingerprint to `AS_BUILT`."""
    groups = set().union(*(groups_within(build()) for build in (cells, teaching_cells, huge_cells)))
    assert {fingerprint(group): group.name for group in groups if fingerprint(group) not in edits.AS_BUILT} == {}


@pytest.mark.main_flow
def test_so_is_what_a_later_blender_makes_of_them():
    """From 4.5 on, Blender adds nodes before an older file's Curve to Mesh."""
    with bpy.data.libraries.load(str(FIXTURES / "groups-from-blender-4.3.blend")) as (stored, appended):
        appended.node_groups = stored.node_groups
    unknown = [group.name for group in appended.node_groups if fingerprint(group) not in edits.AS_BUILT]
    assert len(appended.node_groups) > 20 and unknown == []


@pytest.mark.parametrize(
    ("kind", "name", "value"),
    [
        ("GeometryNodeSetShadeSmooth", "Shade Smooth", False),
        ("GeometryNodeVolumeToMesh", "Threshold", 0.3),
        ("GeometryNodeCurvePrimitiveCircle", "Radius", 0.1),
        ("GeometryNodeMeshCone", "Vertices", 12),
        ("GeometryNodeStoreNamedAttribute", "Name", "mine"),
    ],
)
def test_a_typed_value_is_noticed(kind, name, value):
    group, node = first_node(kind)
    node.inputs[name].default_value = value
    assert fingerprint(group) not in edits.AS_BUILT


def test_a_value_node_is_read_by_its_output():
    group = cells()
    constant = group.nodes.new("ShaderNodeValue")
    before = fingerprint(group)
    constant.outputs[0].default_value += 1
    assert fingerprint(group) != before


def test_each_kind_of_edit_is_noticed_and_tidying_is_not():
    kinds = (
        lambda group: group.nodes.new("GeometryNodeSetPosition"),
        lambda group: group.nodes.remove(multiplying(group)),
        lambda group: group.links.remove(group.links[40]),
        lambda group: setattr(multiplying(group), "mute", True),
        lambda group: setattr(multiplying(group), "operation", "ADD"),
        lambda group: setattr(multiplying(group).inputs[1], "default_value", 7),
        lambda group: setattr(group.nodes["Instance on Points"].inputs["Rotation"], "default_value", (0, 0, 0.5)),
        lambda group: setattr(multiplying(group), "use_clamp", True),
        lambda group: multiplying(group).inputs[1].keyframe_insert("default_value"),
        lambda group: multiplying(group).inputs[1].driver_add("default_value"),
        edit_inner_copy,
    )
    for edit in kinds:
        group = cells().copy()
        assert not edits.edited_groups(group, cells())
        edit(group)
        assert edits.edited_groups(group, cells())
    group = cells().copy()
    group.name, multiplying(group).location, multiplying(group).name = "Mine", (5, 5), group.nodes.new("NodeFrame").name
    inner_node(group).node_tree.nodes.new("GeometryNodeSubdivideMesh")  # the next group has this one too
    assert not edits.edited_groups(group, cells())


def test_a_lesson_asks_once_and_changes_nothing_meanwhile():
    run, objects = add(), len(bpy.data.objects)
    (group := run.modifier.node_group).nodes.new("GeometryNodeSetPosition")
    colour = run.settings.colour
    run.settings.colour = "fate"
    assert run.settings.colour == colour
    for name in ("explain_cell", "count_neighbours", "explode", "add_slicer"):
        edits._asked.clear()
        with pytest.raises(RuntimeError, match=r'your edits to "Life3D Cells".*again'):
            getattr(bpy.ops.life3d, name)()
    assert run.modifier.node_group == group and len(bpy.data.objects) == objects
    assert bpy.ops.life3d.add_slicer() == {"FINISHED"} and can_teach(run.object) and group.use_fake_user
    assert can_teach(add(explode=1.0).object) and can_teach(add(colour="fate").object)  # a new run has no edits


def test_a_run_that_becomes_huge_asks_once(monkeypatch):
    run = add()
    (group := run.modifier.node_group).nodes.new("GeometryNodeSetPosition")
    monkeypatch.setattr(table, "HUGE_ROWS", 1)
    run.settings.generations = 3
    with pytest.raises(RuntimeError, match=r'your edits to "Life3D Cells".*again'):
        bpy.ops.life3d.simulate()
    assert run.modifier.node_group == group and run.table.generations == 1
    bpy.ops.life3d.simulate()
    assert is_for_huge_run(run.object) and group.use_fake_user and is_for_huge_run(add().object)


@pytest.mark.parametrize("number", [1, 2, 3])
def test_an_untouched_run_of_any_release_is_not_asked_about(number):
    runs = opened(number)
    assert runs and not any(edits.edited_groups(run.modifier.node_group, teaching_cells()) for run in runs)
    runs[0].settings.shape = "skin"
    assert runs[0].settings.shape == "skin" and not edits.edited_groups(runs[0].modifier.node_group, teaching_cells())


def test_nor_are_the_linked_groups_of_format_1_which_cannot_be_amended():
    with bpy.data.libraries.load(fixture(1), link=True) as (stored, linked):
        linked.objects = stored.objects
    runs = Run.among(linked.objects)
    assert runs and not any(edits.edited_groups(run.modifier.node_group, teaching_cells()) for run in runs)


def test_a_new_look_on_an_earlier_run_asks_once():
    opened(2)
    bpy.context.window.scene = bpy.data.scenes["Collision"]
    select_only((run := Run(bpy.data.objects["Collision"])).object, bpy.context.view_layer)
    run.settings.look, run.settings.shape = "neon", "sphere"
    run.modifier.node_group.nodes.new("GeometryNodeSetPosition")
    with pytest.raises(RuntimeError, match="your edits"):
        bpy.ops.life3d.update_look()
    for name, choice in (("look", "clay"), ("motion", "bud"), ("colour", "distance"), ("shape", "skin")):
        edits._asked.clear()
        before = getattr(run.settings, name)
        setattr(run.settings, name, choice)
        assert getattr(run.settings, name) == before and is_outdated(run.object)
    run.settings.shape = "skin"
    assert run.settings.shape == "skin" and not is_outdated(run.object)
