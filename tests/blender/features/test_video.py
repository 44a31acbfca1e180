"""Rendering to files."""

import json
import os
import shutil
import struct
import subprocess
import threading
from pathlib import Path

import bpy
import exhibits
import numpy as np
import pytest
import seen
from bl_ext.user_default.life3d.addon.blender import compat
from bl_ext.user_default.life3d.addon.features.video import films, unfinished
from bl_ext.user_default.life3d.addon.render.job import RenderJob, rendered
from bl_ext.user_default.life3d.engine.jobs import finish

# Like ACES, it has none of Blender's names for views. Its one view is sRGB's curve.
STUDIO_CONFIG = """
ocio_profile_version: 2
roles: {reference: linear, scene_linear: linear, default: linear, default_float: linear, data: raw,
        default_byte: screen, default_sequencer: screen, color_picking: screen, texture_paint: linear}
displays:
  Monitor:
    - !<View> {name: Film, colorspace: screen}
colorspaces:
  - !<ColorSpace> {name: linear}
  - !<ColorSpace> {name: raw, isdata: true}
  - !<ColorSpace>
    name: screen
    to_scene_reference: !<ExponentWithLinearTransform> {gamma: 2.4, offset: 0.055}
"""
OTHER_RELEASE = """
import bpy

def register():
    bpy.types.Object.life3d = bpy.props.IntProperty()

def unregister():
    del bpy.types.Object.life3d
"""
NO_CYCLES = """
import bpy

def register():
    addons = bpy.context.preferences.addons
    addons.remove(addons["cycles"])
"""


def short_scene(frames=4):
    seen.new_scene("figure-10")
    scene = bpy.context.scene
    scene.frame_start, scene.frame_end = 60, 59 + frames
    scene.render.resolution_x, scene.render.resolution_y = 131, 75
    return scene


def render_settings(scene):
    return [
        (holder.bl_rna.name, prop.identifier, str(getattr(holder, prop.identifier)))
        for holder in (scene, scene.render, scene.render.image_settings, scene.cycles, scene.display.shading)
        for prop in holder.bl_rna.properties
        if prop.type in ("BOOLEAN", "INT", "FLOAT", "STRING", "ENUM") and not getattr(prop, "is_array", False)
    ]


@pytest.mark.main_flow
def test_an_mp4_lands_at_an_awkward_path_and_the_scene_stays_as_it_was(tmp_path):
    scene = short_scene(2)
    scene.cycles.samples, scene.cycles.use_denoising = 4, False  # denoising takes minutes under emulation
    before, output = (render_settings(scene), seen.datablocks()), tmp_path / "é {x} #" / "-take #1.mp4"
    assert bpy.ops.life3d.render(filepath=str(output), quality="good") == {"FINISHED"}
    assert (render_settings(scene), seen.datablocks()) == before and not bpy.data.filepath
    assert list(output.parent.iterdir()) == [output] and b"avc1" in output.read_bytes()
    clip = bpy.data.movieclips.load(str(output))
    assert (clip.frame_duration, *clip.size) == (2, 130, 74)


def test_a_file_is_replaced_only_when_asked(tmp_path):
    short_scene()
    output = tmp_path / "film.webm"
    output.write_text("mine")
    with pytest.raises(RuntimeError, match="exists"):
        bpy.ops.life3d.render(filepath=str(output))
    assert output.read_text() == "mine"
    bpy.ops.life3d.render(filepath=str(output), overwrite=True)
    data = output.read_bytes()
    colour_space = data[data.index(b"\x49\x83\x42", data.index(b"V_VP9")) + 3] >> 5  # of the first key frame
    assert colour_space == (2 if bpy.app.version >= (4, 4) else 1)  # BT.709 or BT.601


def test_frames_can_be_transparent(tmp_path):
    scene = short_scene(3)
    scene.life3d.format, scene.life3d.transparent = "frames", True
    bpy.ops.life3d.render(filepath=str(tmp_path / "frames"))
    assert [path.name for path in (tmp_path / "frames").iterdir() if path.name.endswith("60.png")]
    alpha = seen.pixels(rendered(tmp_path / "frames")[2])[..., 3]
    assert alpha[0, 0] == 0 and alpha.max() == 1


def start(scene, output, frames=2):
    """A draft that has made some frames and is still going, and its record."""
    job = films.new_film_job(scene, output, "draft", overwrite=True, announce=print)
    next(job)
    render_job = RenderJob.resumed(output)
    while len(rendered(render_job.take_folder)) < frames:
        next(job)
    return job, render_job


def stamps(folder):
    return {path.name: path.stat().st_mtime_ns for path in rendered(folder)}


def test_an_interrupted_render_is_found_without_its_scene_and_resumes_as_it_was(tmp_path):
    scene, output = short_scene(16), tmp_path / "frames"
    scene.life3d.format, threads = "frames", threading.active_count()
    job, render_job = start(scene, output, 3)
    assert threading.active_count() == threads
    for operator, options in (("render", {"overwrite": True}), ("resume", {}), ("discard_render", {})):
        with pytest.raises(RuntimeError, match="Another render is writing"):
            getattr(bpy.ops.life3d, operator)(filepath=str(output), **options)
    job.close()
    render_job.frame(61).write_bytes(b"")  # as after a power cut
    finished = stamps(render_job.take_folder)
    assert len(finished) < 16 and not output.exists()
    with pytest.raises(RuntimeError, match="unfinished render"):
        bpy.ops.life3d.render(filepath=str(output))
    assert stamps(render_job.take_folder) == finished

    bpy.ops.wm.read_homefile(use_factory_startup=True)
    assert unfinished.films(bpy.context.scene) == [(output, f"{len(finished)} of 16 frames")]
    assert bpy.types.LIFE3D_PT_video.poll(bpy.context)
    bpy.ops.life3d.resume()
    assert len(stamps(output)) == 16 and list(tmp_path.iterdir()) == [output]
    assert [name for name, _ in finished.items() - stamps(output).items()] == ["frame_00061.png"]
    assert seen.pixels(rendered(output)[-1])[0, 0, :3].max() < 0.5 and not unfinished.films(bpy.context.scene)


def test_a_new_render_takes_no_frame_from_an_interrupted_one(tmp_path):
    scene = short_scene(24)
    scene.name, scene.life3d.format = "Frames", "frames"
    start(scene, tmp_path / "frames")[0].close()
    assert films.free_path(scene) == tmp_path / "frames-2"
    bpy.context.view_layer.objects.active.life3d.look, scene.frame_end = "print", 61
    bpy.ops.life3d.render(filepath=str(tmp_path / "frames"), overwrite=True)
    assert [seen.pixels(path)[0, 0, :3].min() > 0.8 for path in rendered(tmp_path / "frames")] == [True, True]


def test_a_render_that_fails_leaves_the_old_film_and_can_be_discarded(tmp_path):
    output = tmp_path / "film.mp4"
    output.write_text("good")
    job, render_job = start(short_scene(), output, 0)
    job.close()
    (render_job.take_folder / "partial.png").symlink_to("/dev/full")
    with pytest.raises(RuntimeError, match="disk full"):
        bpy.ops.life3d.resume()
    bpy.ops.life3d.discard_render(filepath=str(output))
    assert [path.read_text() for path in tmp_path.iterdir()] == ["good"]


def test_a_film_left_by_release_1_0_0_is_found_beside_the_file_and_finished(tmp_path):
    scene, take = short_scene(3), tmp_path / ".old.mp4.life3d" / ("5a" * 16)
    take.mkdir(parents=True)
    bpy.ops.wm.save_as_mainfile(filepath=str(take / "scene.blend"), copy=True)
    saved = {"output": "C:/moved/old.mp4", "quality": "draft", "transparent": False, "overwrite": False, "scale": 0.5}
    (take.parent / "order.json").write_text(json.dumps(saved | {"scene": scene.name, "recipe": "", "take": take.name}))
    white = bpy.data.images.new("White", 64, 36)
    white.generated_color = 1, 1, 1, 1
    white.save(filepath=str(take / "frame_00060.png"))
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "work.blend"))
    assert unfinished.films(scene) == [(tmp_path / "old.mp4", "1 frame")]
    with pytest.raises(RuntimeError, match="unfinished render"):
        bpy.ops.life3d.render(filepath=str(tmp_path / "old.mp4"))
    bpy.ops.life3d.resume()
    clip = bpy.data.movieclips.load(str(tmp_path / "old.mp4"))
    assert (clip.frame_duration, *clip.size) == (3, 64, 36)
    assert played(tmp_path / "old.mp4").min() > 250


def played(video):
    """The first frame as a player shows it, in bytes."""
    image = bpy.data.images.load(str(video))
    return np.reshape(image.pixels[:], (image.size[1], image.size[0], 4))[..., :3] * 255


@pytest.mark.parametrize("config", ["Blender's", "a studio's"])
def test_an_mp4_has_the_frames_colours_pixels_and_pace(tmp_path, monkeypatch, config):
    """It is an HD picture, cropped to odd sides, and the left one of its two colours is known."""
    scene, output = exhibits.studio(), tmp_path / "film.mp4"
    exhibits.card((6, 0, 0)).scale = 6, 6, 6
    render, green = scene.render, np.array([39, 203, 89])
    scene.world.node_tree.nodes["Background"].inputs["Color"].default_value = *((green / 255 + 0.055) / 1.055) ** 2.4, 1
    scene.view_settings.view_transform, scene.cycles.samples = "Standard", 1
    render.resolution_x, render.resolution_y, render.pixel_aspect_x = 1283, 723, 2
    render.use_border = render.use_crop_to_border = True
    scene.frame_end, scene.frame_step, render.fps, render.border_max_y = 2, 2, 30, 0.1013
    if config == "a studio's":
        (tmp_path / "studio.ocio").write_text(STUDIO_CONFIG)
        monkeypatch.setenv("OCIO", str(tmp_path / "studio.ocio"))
    bpy.ops.life3d.render(filepath=str(output), quality="good")
    picture, data = played(output), output.read_bytes()
    assert picture.shape == (72, 1282, 3) and bpy.data.movieclips.load(str(output)).fps == pytest.approx(15)
    assert struct.unpack_from(">II", data, data.rindex(b"pasp") + 4) == (2, 1)
    matrix = struct.unpack_from(">HHH", data, data.rindex(b"colrnclx") + 8)[2]
    assert matrix == (1 if bpy.app.version >= (4, 4) else 6)  # BT.709, or the BT.601 that 4.3 converts with
    assert np.abs(picture[:, :500] - green).max() < 4


# A graphics card for a machine that has none: Cycles is told of it, and it fails on the second frame.
FAILING_CARD = """
import os, _cycles, bpy
from bpy.app.handlers import persistent

cpu = _cycles.available_devices("NONE")
card = ("Paper Card", "CUDA", "CUDA_paper", False, False, True, *cpu[0][6:])
_cycles.get_device_types = lambda: (True, False, False, False, False, False)
_cycles.available_devices = lambda backend: {listing}

@persistent
def render_pre(scene, *_):
    preferences = bpy.context.preferences.addons["cycles"].preferences
    state = scene.frame_current, scene.cycles.device, scene.cycles.denoising_use_gpu, preferences.has_active_device()
    with open({log!r}, "a") as log:
        print(*state, file=log)
    if scene.cycles.device == "GPU" and scene.frame_current == 61:
        os._exit(139)

def register():
    bpy.app.handlers.render_pre.append(render_pre)
"""


@pytest.mark.parametrize(
    ("listing", "devices", "frames"),
    [
        (
            "(card, *cpu) if backend == 'CUDA' else cpu",
            ["Cycles on Paper Card (CUDA)", "Cycles on the CPU, since Paper Card (CUDA) failed"],
            ["60 GPU True True", "61 GPU True True", "61 CPU False False"],
        ),
        (
            "os._exit(139)",
            ["Cycles on the CPU, since the graphics driver failed"],
            ["60 CPU False False", "61 CPU False False"],
        ),
    ],
)
def test_cycles_takes_a_card_and_goes_on_without_one_that_fails(tmp_path, monkeypatch, listing, devices, frames):
    scene, said, log = short_scene(2), [], tmp_path / "log"
    scene.cycles.device, scene.cycles.samples, scene.cycles.use_denoising = "CPU", 1, False
    (tmp_path / "startup").mkdir()
    (tmp_path / "startup" / "card.py").write_text(FAILING_CARD.format(listing=listing, log=str(log)))
    monkeypatch.setenv("BLENDER_USER_SCRIPTS", str(tmp_path))
    saved = Path(bpy.utils.user_resource("CONFIG"), "userpref.blend")
    before = saved.read_bytes()
    finish(films.new_film_job(scene, tmp_path / "frames", "final", False, said.append))
    assert said == devices and log.read_text().splitlines() == frames and len(rendered(tmp_path / "frames")) == 2
    assert scene.cycles.device == "CPU"
    assert saved.read_bytes() == before


@pytest.mark.main_flow
@pytest.mark.filterwarnings("error::DeprecationWarning")
def test_neon_saves_a_glow_that_a_farm_can_composite():
    scene = short_scene()
    bpy.context.view_layer.objects.active.life3d.look = "neon"
    assert "GLARE" in [node.type for node in compat.compositor(scene).nodes]
    assert scene.render.compositor_device == "CPU"


def test_neon_glows_without_opengl_with_cycles_off_and_another_release_installed(tmp_path, monkeypatch):
    scene = short_scene()
    bpy.context.view_layer.objects.active.life3d.look = "neon"
    scene.render.compositor_device, scene.cycles.samples, scene.cycles.use_denoising = "GPU", 1, False
    other = tmp_path / "profile" / "extensions" / "user_default" / "life3d"
    other.mkdir(parents=True)
    shutil.copy(Path(films.__file__).parents[3] / "blender_manifest.toml", other)
    (other / "__init__.py").write_text(OTHER_RELEASE)
    shutil.copytree(bpy.utils.user_resource("CONFIG"), tmp_path / "profile" / "config")
    monkeypatch.setenv("BLENDER_USER_RESOURCES", str(tmp_path / "profile"))
    (tmp_path / "profile" / "scripts" / "startup").mkdir(parents=True)
    (tmp_path / "profile" / "scripts" / "startup" / "no_cycles.py").write_text(NO_CYCLES)
    monkeypatch.setenv("__EGL_VENDOR_LIBRARY_FILENAMES", str(tmp_path / "none.json"))
    bpy.ops.life3d.render(filepath=str(tmp_path / "glow.png"), quality="final")
    scene.render.use_compositing, scene.render.filepath = False, str(tmp_path / "plain.png")
    scene.render.engine = "CYCLES"
    bpy.ops.render.render(write_still=True)
    assert (
        seen.pixels(tmp_path / "glow.png")[..., :3].mean() > 1.02 * seen.pixels(tmp_path / "plain.png")[..., :3].mean()
    )


def test_running_out_of_memory_is_a_clear_error(tmp_path, monkeypatch):
    short_scene()
    monkeypatch.setattr(films.snapshot, "save_job", lambda *_: np.empty(2**60, np.uint8))
    with pytest.raises(RuntimeError, match="not enough memory"):
        bpy.ops.life3d.render(filepath=str(tmp_path / "film.mp4"))
    assert not list(tmp_path.iterdir())


def test_a_folder_that_cannot_be_written_is_named(tmp_path):
    short_scene()
    (tmp_path / "file").touch()
    with pytest.raises(RuntimeError, match="file"):
        bpy.ops.life3d.render(filepath=str(tmp_path / "file" / "film.mp4"))


@pytest.mark.skipif(not bpy.app.binary_path, reason="The bpy module has no command line")
def test_two_bare_blenders_render_the_frames_of_one(tmp_path):
    scene = short_scene()
    scene.life3d.captions, scene.cycles.samples = True, 4
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "farm.blend"), copy=True)
    scene.life3d.format = "frames"
    bpy.ops.life3d.render(filepath=str(tmp_path / "one"), quality="final")
    bare = os.environ | {"BLENDER_USER_RESOURCES": str(tmp_path / "empty")}
    for start in (60, 62):
        command = [
            bpy.app.binary_path,
            "-b",
            "-Y",
            tmp_path / "farm.blend",
            "-o",
            "//farm/",
            "-s",
            start,
            "-e",
            start + 1,
            "-a",
        ]
        subprocess.run(list(map(str, command)), env=bare, check=True)
    farmed, whole = ([seen.pixels(path) for path in sorted((tmp_path / name).iterdir())] for name in ("farm", "one"))
    assert np.abs(np.subtract(farmed, whole)).max() < 1.5 / 255 < np.abs(whole[0] - whole[3]).max() / 20
