"""A draft that is drawn once and scaled down is as good as one of five samples."""

import bpy
import numpy as np
import pytest
import seen
from bl_ext.user_default.life3d.addon.blender import compat
from bl_ext.user_default.life3d.addon.render import draft, supersampling


def drafted(on_cpu, look="studio"):
    bpy.ops.wm.read_homefile(use_empty=True)
    seen.new_scene("figure-10")
    scene, seen.active().life3d.look = bpy.context.scene, look
    scene.render.resolution_x, scene.render.resolution_y, scene.render.resolution_percentage = 322, 183, 50
    scene.render.image_settings.color_mode = "RGB"
    draft.prepare(scene, on_cpu=on_cpu)
    scene.frame_set(60)
    return scene


def picture(scene, path, sampler=None):
    bpy.ops.render.render()
    result = bpy.data.images["Render Result"]
    sampler.save(result, path) if sampler else result.save_render(str(path))
    return seen.pixels(path)[..., :3] * 255


@pytest.mark.parametrize("shape", [(2, 3, 2), (4, 3, 10), (14, 1, 6)])
def test_halving_equals_a_plain_weighted_sum(shape):
    large = np.random.default_rng(1).random(shape, np.float32)
    padded, weights = np.pad(large, ((1, 1), (0, 0), (1, 1)), "edge"), np.array([1, 4, 4, 1]) / 10
    small = supersampling.halved(large)
    assert small.shape == (shape[0] // 2, shape[1], shape[2] // 2)
    for row, channel, column in np.ndindex(small.shape):
        around = padded[2 * row : 2 * row + 4, channel, 2 * column : 2 * column + 4]
        assert small[row, channel, column] == pytest.approx(weights @ around @ weights, abs=1e-5)


@pytest.mark.parametrize("look", ["studio", "glass"])
def test_it_has_the_colours_of_five_samples_and_is_no_further_from_25(look, tmp_path):
    scene = drafted(False, look)
    assert scene.display.shading.show_specular_highlight and scene.display.render_aa == "5"
    usual = picture(scene, tmp_path / "usual.png")
    scene.display.render_aa, scene.render.resolution_percentage = "OFF", 100
    scene.render.resolution_x, scene.render.resolution_y = 161 * 5, 91 * 5
    exact = np.sqrt((picture(scene, tmp_path / "large.png") ** 2).reshape(91, 5, 161, 5, 3).mean((1, 3)))
    scene = drafted(True, look)
    assert supersampling.suits(scene) and not scene.display.shading.show_specular_highlight
    ours = picture(scene, tmp_path / "ours.png", supersampling.Supersampler(scene, tmp_path / "large.exr"))
    assert ours.shape == usual.shape == (91, 161, 3)
    assert np.abs((ours - usual).mean((0, 1))).max() < 1.5
    assert (ours - exact).std() < (usual - exact).std()
    assert not (tmp_path / "large.exr").exists()


def test_what_needs_its_samples_or_its_pixels_keeps_them():
    scene = drafted(True)
    switches = [(scene.render, name) for name in ("use_stamp", "use_border", "use_freestyle", "film_transparent")]
    for owner, name in [*switches, (scene.display.shading, "show_cavity")]:
        assert supersampling.suits(scene)
        setattr(owner, name, True)
        assert not supersampling.suits(scene), name
        setattr(owner, name, False)
    scene.life3d.depth_of_field = 0.5
    assert not supersampling.suits(scene)
    scene.life3d.depth_of_field = 0
    assert supersampling.suits(scene)
    compat.add_bloom(scene)
    assert not supersampling.suits(scene)


def test_a_metal_of_the_users_keeps_its_highlights():
    seen.new_scene("4555-glider")
    bpy.data.materials.new("Steel").metallic = 1
    draft.prepare(bpy.context.scene, on_cpu=True)
    assert bpy.context.scene.display.shading.show_specular_highlight
