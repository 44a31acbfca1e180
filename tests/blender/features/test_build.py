"""Build with Gliders."""

import bpy
import moves
import numpy as np
import pytest
import seen
from bl_ext.user_default.life3d.addon.features.build.settings import BuildSettings
from bl_ext.user_default.life3d.addon.run import Run, timing
from bl_ext.user_default.life3d.addon.run.materials import surface
from bl_ext.user_default.life3d.addon.scene.new_scene import go_to
from bl_ext.user_default.life3d.engine import Pattern, census
from bl_ext.user_default.life3d.engine.seeds.lettering import dots_of


def build(staged=True, **settings):
    chosen = bpy.context.window_manager.life3d_build
    for name in BuildSettings.__annotations__:
        chosen.property_unset(name)
    for name, value in settings.items():
        setattr(chosen, name, value)
    assert bpy.ops.life3d.build(staged=staged) == {"FINISHED"}
    return bpy.context.view_layer.objects.active


def finished(run):
    """The places in the scene of the last generation's cells."""
    Run(run).set_inputs({"Viewport Limit": 10**6})
    assert seen.cells(run, last := Run(run).table.generations) == seen.expected(run, last)
    return seen.matrices(run)[:, :3, 3]


def colours_shown(run):
    return {site: surface.ramp(Run(run)).evaluate(tone)[:3] for site, tone in seen.attribute(run, "life_tone").items()}


@pytest.mark.parametrize("rule", ["5766", pytest.param("B3/S23", marks=pytest.mark.main_flow)])
def test_gliders_alone_write_a_word_and_the_camera_ends_square_on_it(rule):
    run, scene = build(text="Hi", rule=rule), bpy.context.scene
    world = Run(run).scenario.world
    assert {species.kind for species in census(seen.cells(run, 0), world)} == {"glider"}
    opening = scene.camera.matrix_world.copy()
    places = finished(run)
    assert sum(census(seen.cells(run), world).values()) == len(dots_of("HI"))
    assert 0.75 < np.abs(seen.on_screen(places)).max() < 0.95
    assert np.abs(scene.camera.matrix_world.col[2].xyz).max() == pytest.approx(1, abs=1e-4)
    assert np.abs(opening.col[2].xyz).max() < 0.8


def test_an_exploded_word_stays_in_the_frame():
    run = build(text="I")
    bpy.ops.life3d.explode()
    bpy.context.scene.frame_set(bpy.context.scene.frame_end)
    assert 0.3 < np.abs(seen.on_screen(seen.matrices(run)[:, :3, 3])).max() < 1


def test_one_word_gives_way_to_the_next_and_the_film_loops():
    run, scene = build(text=".", then="-", erase=True), bpy.context.scene
    assert not len(finished(run)) and not scene.life3d.note
    views = []
    for frame in (scene.frame_start, scene.frame_end + 1):
        scene.frame_set(frame)
        assert not seen.matrices(run)[:, :3, :3].any()
        views.append(np.array(scene.camera.matrix_world))
    assert np.allclose(*views, atol=1e-3)
    go_to(scene)
    assert 0 < timing.nearest_generation(Run(run), scene) < Run(run).table.generations


def test_an_objects_dots_stand_in_its_place_and_have_its_colours():
    bpy.ops.object.text_add(location=(3, 2, 1), rotation=(1.2, 0, 0.5))
    left = bpy.context.object
    bpy.ops.object.duplicate()
    right = bpy.context.object
    left.data.body, right.data.body, right.data.offset_x = "L", "T", 1
    for block, colour in ((left, (1, 0, 0, 1)), (right, (0, 0, 1, 1))):
        block.data.materials.append(material := bpy.data.materials.new("Paint"))
        material.diffuse_color = colour
        block.select_set(True)
    bpy.context.view_layer.update()
    before = left.matrix_world.copy()
    run = build(staged=False, source="object", across=16)
    local = (np.linalg.inv(before) @ np.insert(finished(run), 3, 1, axis=1).T).T
    corners = np.array([corner[:] for block in (left, right) for corner in block.bound_box])
    assert np.allclose(
        [local.min(axis=0)[:3], local.max(axis=0)[:3]], [corners.min(axis=0), corners.max(axis=0)], atol=0.06
    )
    colours = colours_shown(run)
    assert (colours[min(colours)], colours[max(colours)]) == ((1, 0, 0), (0, 0, 1)) and len(set(colours.values())) == 2
    assert left.matrix_world == before and not left.hide_render


def test_dots_take_their_colours_from_a_texture_on_each_instance():
    bpy.ops.mesh.primitive_plane_add(size=1)
    material = bpy.data.materials["Material"]
    texture = material.node_tree.nodes.new("ShaderNodeTexImage")
    texture.image = bpy.data.images.new("Flag", 2, 2)
    texture.image.pixels[:] = 1, 0, 0, 1, 0, 1, 0, 1, 0, 0, 1, 1, 1, 1, 1, 1
    material.node_tree.links.new(texture.outputs[0], material.node_tree.nodes["Principled BSDF"].inputs[0])
    (flag := bpy.context.object).data.materials.append(material)
    flags = bpy.data.collections.new("Flags")
    for x in (0, 1):
        flags.objects.link(copy := flag.copy())
        copy.location.x = x
    bpy.ops.object.collection_instance_add(collection="Flags")
    run = build(source="object", across=4)
    finished(run)
    shown = colours_shown(run)
    low, high = np.min(list(shown), axis=0), np.max(list(shown), axis=0) + 1
    places = {(*((np.array(site) - low) * (4, 1, 2) // (high - low))[::2].tolist(), rgb) for site, rgb in shown.items()}
    rows = [(1, 0, 0), (0, 1, 0)], [(0, 0, 1), (1, 1, 1)]
    assert places == {(x, z, rows[z][x % 2]) for x in range(4) for z in range(2)}


@pytest.mark.parametrize("is_float", [False, True])
def test_an_images_colours_reach_the_dots_and_a_saved_preset(is_float):
    image = bpy.data.images.new("Flag", 3, 1, alpha=True, float_buffer=is_float)
    grey = 0.2159 if is_float else 128 / 255
    image.pixels[:] = 1, 0, 0, 1, 0, 0, 0, 0, grey, grey, 1, 1
    run = build(source="image", image=image)
    with moves.own_presets_removed():
        bpy.ops.life3d.save_preset(title="Flag")
        again = seen.new_scene("my-flag")
    assert Run(again).scenario.pattern == Run(run).scenario.pattern and bpy.context.scene.life3d.camera == "front"
    finished(again)
    colours = colours_shown(again)
    assert (*colours[min(colours)], *colours[max(colours)]) == pytest.approx((1, 0, 0, 0.216, 0.216, 1), abs=0.01)
    again.life3d.palette = "moss"
    assert surface.ramp(Run(again)).interpolation == "LINEAR"


def test_a_solid_is_built_in_three_dimensions():
    bpy.ops.mesh.primitive_monkey_add()
    run = build(source="object", part="volume", across=5)
    assert min(Pattern(finished(run).round()).size) > 10


@pytest.mark.parametrize(
    ("settings", "fault"),
    [
        ({"text": " "}, "nothing|no "),
        ({"text": "生命"}, "生"),
        ({"text": "GLIDERS " * 60}, "up to"),
        ({"rule": "Clouds"}, "glider"),
        ({"source": "image"}, "Choose an image"),
        ({"source": "object"}, "Select a mesh"),
    ],
)
def test_what_cannot_be_built_says_why_and_makes_nothing(settings, fault):
    bpy.ops.object.select_all(action="DESELECT")
    before = seen.datablocks()
    with pytest.raises(RuntimeError, match=fault):
        build(**settings)
    assert seen.datablocks() == before
