"""Making a staged scene for a run."""

from dataclasses import replace

import bpy
import gpu
from bpy.types import Scene, VectorFont, Window

from ...engine import LifeError
from ...engine.film import framing
from ...engine.film.bake import Bake
from ...engine.film.pacing import pace
from ...engine.film.populations import telling_generation
from ...engine.film.view import View
from ...engine.hints import ViewHints
from ...engine.scenario import Scenario
from ..blender import compat
from ..blender.context import Context, main_window, required
from ..blender.translations import pgettext_rpt
from ..blender.updates import without_updates
from ..run import Run, timing
from . import captions, preferences, staging, teaching
from .overlays.upkeep import SWITCHES
from .runs import add_run, copy_run, create_run
from .settings import scene_settings
from .staging import staged_run
from .viewport import look_through_camera

# Hints that are a scene's settings.
_HINTED = ("camera", "loop", "captions", "depth_of_field", "orthographic", *SWITCHES)
_CAPTION_INPUTS = {"heading": "Title", "subheading": "Subtitle", "counter": "Counter", "caption_size": "Size"}
_WIDEST = 200  # units that an added pattern may span; the viewport's clipping would cut a much wider one


def create_scene(bake: Bake, size: tuple[int, int] = preferences.FULL_HD) -> Scene:
    """A new scene with the run, its camera, lights and backdrop. No other scene changes."""
    view = bake.view
    pace(0, bake.table.generations, 1, view, view.impact)  # refuse before anything is made
    teaching.check_view(bake)
    font = captions.load_font(view.font) if view.font else None
    scene = _empty(bake.scenario.title, view, size)
    run = create_run(bake, scene.collection)
    return _staged(scene, run, run, view, font)


def create_preferred_scene(bake: Bake) -> Scene:
    """The same, with the defaults of the add-on's preferences."""
    scene = create_scene(preferences.styled(bake), preferences.film_size())
    preferences.give_budget(required(staged_run(scene)), bake)
    preferences.give_output(scene)
    return scene


def create_scene_for(run: Run) -> Scene:
    """The same for a copy of a run that is there already, and keeps its own looks."""
    scenario, generations, settings = run.scenario, run.table.generations, run.settings
    view = preferences.captioned(View.of(scenario))
    if timing.has_our_keyframes(run):
        pace(0, generations, settings.start, settings, view.impact)
    try:
        font, fault = captions.load_font(view.font) if view.font else None, ""
    except LifeError as error:  # the run may come from another computer, and its hints cannot be edited
        font, fault = None, str(error)
    scene = _empty(scenario.title, view, preferences.film_size())
    preferences.give_output(scene)
    _staged(scene, copy_run(run, scene.collection), run, view, font)
    scene_settings(scene).note = scene_settings(scene).note or fault
    return scene


def _empty(title: str, view: View, size: tuple[int, int]) -> Scene:
    scene = bpy.data.scenes.new(title)
    fast = _has_gpu()
    render = scene.render
    render.resolution_x, render.resolution_y, render.resolution_percentage = *size, 100
    compat.set_engine(scene, "CYCLES" if hasattr(scene, "cycles") and not fast else compat.EEVEE)
    render.use_motion_blur = view.blur
    render.fps, render.filepath, scene.sync_mode = 24, "//frames/", "FRAME_DROP"
    settings = scene_settings(scene)
    with without_updates():
        for name in _HINTED:
            setattr(settings, name, getattr(view, name))
        settings.guide = view.guide or "auto"
    settings.quality = "good" if fast else "draft"
    return scene


def _staged(scene: Scene, run: Run, original: Run, view: View, font: VectorFont | None) -> Scene:
    staging.build(scene, run, original)
    inputs = {name: getattr(view, hint) for hint, name in _CAPTION_INPUTS.items()}
    captions.write(scene, run, {name: value for name, value in inputs.items() if value is not None})
    if font:
        scene_settings(scene).caption_font = font
    scene.view_layers[0].update()
    scene.view_layers[0].objects.active = run.object  # but not selected, or every cell would be outlined
    return scene


def with_scene_hints(scenario: Scenario, scene: Scene, run: Run) -> Scenario:
    """With how its run is filmed, if this is the scene that was staged for it. A font is a file, and is left out."""
    if staged_run(scene) != run:
        return scenario
    settings, usual = scene_settings(scene), View.of(scenario)
    hints = {name: getattr(settings, name) for name in _HINTED} | {"blur": scene.render.use_motion_blur}
    hints["guide"] = None if settings.guide == "auto" else settings.guide
    for hint, name in _CAPTION_INPUTS.items():
        words = captions.read(scene, run, name)
        hints[hint] = None if words in (getattr(usual, hint), captions.usual_words(run.scenario).get(name)) else words
    return replace(scenario, view=ViewHints.of(scenario.view.stated() | hints))


def present_bake(context: Context, bake: Bake, staged: bool) -> str:
    """Show a bake in a scene of its own, or at the 3D cursor. Returns its note."""
    if staged:
        show_scene(create_preferred_scene(bake), main_window(context))
        return bake.note
    run = add_run(context, bake)
    run.object.scale *= _WIDEST / max(*bake.scenario.pattern.size, _WIDEST)
    return bake.note or _why_unseen(run, context.scene)


def _why_unseen(run: Run, scene: Scene) -> str:
    if (generation := timing.nearest_generation(run, scene)) and not len(run.table.rows(generation)):
        return pgettext_rpt("It has died out by this frame. It starts on frame {frame}").format(frame=scene.frame_start)
    return ""


def show_scene(scene: Scene, window: Window) -> None:
    """Switch a window to the scene, and its largest viewport to the camera."""
    window.scene = scene
    look_through_camera(window)


def go_to(scene: Scene, generation: int | None = None) -> None:
    """Show a generation of a staged scene; by default, one that makes a good still."""
    run = required(staged_run(scene))
    if generation is None and scene_settings(scene).camera == "front":
        generation = framing.standing_generation(run.table, framing.subject(run.table, run.scenario.view.subject))
    elif generation is None:
        has_paths = scene_settings(scene).camera == "collision" and run.input("Ribbons") > 0
        generation = telling_generation(
            run.table.history.populations, timing.impact(run), run.settings.stack, has_paths
        )
    timing.go_to(run, scene, generation)


def _has_gpu() -> bool:
    """EEVEE is the quick engine with a graphics card, and by far the slowest without."""
    return not bpy.app.background and gpu.platform.device_type_get() != "SOFTWARE"
