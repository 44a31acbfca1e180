"""The Collision Lab: who can collide, what the last search found, and the scene that shows it."""

from dataclasses import dataclass, field

import bpy
from bpy.types import Scene, Window

from ....engine.film.bake import Bake
from ....engine.lab.encounters import Collision
from ...blender.updates import without_updates
from ...scene.new_scene import create_scene, show_scene
from ...scene.runs import update_run
from ...scene.staging import staged_run
from ...ui.entrants import is_preview

SCENE = "Collision Lab"


@dataclass
class Findings:
    """It lasts as long as Blender runs, so a scene from an earlier day is never taken for the lab's own."""

    hits: list[Collision] = field(default_factory=list)
    groups: list[list[Collision]] = field(default_factory=list)  # the rows of the list
    stamps: set[str] = field(default_factory=set)  # of the simulations that the next click may replace


session = Findings()


def show(bake: Bake, window: Window) -> None:
    """In the lab's own scene, unless the user has since made it theirs by changing its seed or keeping it."""
    scene = next((s for s in (window.scene, *bpy.data.scenes) if not s.library and is_preview(staged_run(s))), None)
    if scene:
        run = staged_run(scene)
        other_lattice = run.scenario.world.rule.lattice != bake.scenario.world.rule.lattice
        if run.name.startswith(run.scenario.title[:40]):
            run.name = bake.scenario.title
        with without_updates():
            run.settings.frames = bake.view.frames
        update_run(run, bake, restyled=other_lattice)
    else:
        scene = create_scene(bake)
        scene.name = SCENE
    session.stamps.add(staged_run(scene).settings.stamp)
    if window.scene != scene:
        show_scene(scene, window)
    scene.frame_current = scene.frame_start


def keep(scene: Scene) -> None:
    run = staged_run(scene)
    session.stamps.discard(run.settings.stamp)
    if scene.name.startswith(SCENE):
        scene.name = run.scenario.title
