"""The scene in which each collision or find that is clicked takes the last one's place."""

import bpy
from bpy.types import Scene, Window

from ...engine.film.bake import Bake
from ..blender.context import Context, main_window, required
from ..blender.updates import without_updates
from ..scene import preferences, staging
from ..scene.new_scene import create_preferred_scene, show_scene
from ..scene.runs import update_run
from ..scene.staging import staged_run
from .entrants import Previews, is_preview

LAB, DISCOVER, SURPRISE = NAMES = "Collision Lab", "Discover", "Surprise"


def show(bake: Bake, window: Window, name: str = LAB, restyled: bool = False) -> None:
    """In the lab's own scene, unless the user has since made it theirs by changing its seed or keeping it."""
    scene = next((s for s in (window.scene, *bpy.data.scenes) if not s.library and is_preview(staged_run(s))), None)
    if scene:
        run = required(staged_run(scene))
        other_lattice = run.scenario.world.rule.lattice != bake.scenario.world.rule.lattice
        if run.name.startswith(run.scenario.title[:40]):
            run.object.name = bake.scenario.title
        with without_updates():
            run.settings.frames = bake.view.frames
        update_run(run, preferences.styled(bake), restyled=restyled or other_lattice)
        staging.restage(scene, run)
        if scene.name in NAMES:
            scene.name = name
    else:
        scene = create_preferred_scene(bake)
        scene.name = name
    Previews.get().stamps.add(required(staged_run(scene)).settings.stamp)
    if window.scene != scene:
        show_scene(scene, window)
    scene.frame_current = scene.frame_start


def play(context: Context) -> None:
    """Start playback, unless it is under way."""
    if not bpy.app.background and not main_window(context).screen.is_animation_playing:
        bpy.ops.screen.animation_play()


def keep(scene: Scene) -> None:
    run = required(staged_run(scene))
    Previews.get().stamps.discard(run.settings.stamp)
    if scene.name.startswith(NAMES):
        scene.name = run.scenario.title
