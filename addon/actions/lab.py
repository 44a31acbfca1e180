"""The Collision Lab: who can collide, what the last search found, and the scene that shows it."""

from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

import bpy

from ...engine import LifeError, Pattern, Rule
from ...engine.lab.encounters import Collision
from ...engine.lab.encounters.cast import cast
from .. import parts, storage
from ..bake import Bake
from ..quiet import quietly
from ..staging import stage
from ..storage import settings
from . import runs, scenes

SCENE = "Collision Lab"
OWN = "own:"  # before an object's name, in a key of `entrants`
_MOST_OWN = 40


@dataclass
class Session:
    """It lasts as long as Blender runs, so a scene from an earlier day is never taken for the lab's own."""

    hits: list[Collision] = field(default_factory=list)
    groups: list[list[Collision]] = field(default_factory=list)  # the rows of the list
    stamps: set[str] = field(default_factory=set)  # of the simulations that the next click may replace


session = Session()


@lru_cache(maxsize=64)
def rule_named(text: str) -> Rule | None:
    """By the text of a run's Rule field, which is quicker to read than its scenario."""
    with suppress(LifeError):
        return Rule.from_stored(text)
    return None


def own_runs() -> list[Any]:
    # Menus ask this as they are drawn, and most objects can be passed over by their lack of a modifier.
    found = (block for block in bpy.data.objects if block.modifiers and storage.is_run(block))
    return [run for run in found if run.users and not is_preview(run)]


def entrants(rule: Rule, gliders_only: bool = False) -> dict[str, tuple[str, str]]:
    """{key: (name, tooltip)} for the rule's named objects, then the user's runs and parts under that rule."""
    found = {
        name: (name, f"{len(body.phases[0])} cells" + f", period {body.period}" * (body.period > 1))
        for name, body in cast(rule).items()
        if any(body.displacement) or not gliders_only
    }
    own = [run for run in own_runs() if rule_named(settings(run).rule) == rule]
    pieces = [part for run in own if parts.stored(run).layout for part in parts.of(run)]
    for block in (own + pieces)[:_MOST_OWN]:
        found[OWN + block.name] = block.name, "Your own: " + ("this part" if block in pieces else "this run's seed")
    return found


def pattern_of(key: str, rule: Rule) -> Pattern:
    """The cells of one of `entrants`, which may also be given by its bare name."""
    if key in cast(rule):
        return cast(rule)[key].phases[0]
    block = bpy.data.objects.get(key.removeprefix(OWN))
    if parts.is_part(block):
        return parts.cells(block)
    if storage.is_run(block):
        return storage.scenario(block).pattern
    if not key:
        raise LifeError(f"Rule {rule} has no named glider. Add a run of your own glider, and pick that")
    raise LifeError(f'"{key}" is no run, no part and no named object of rule {rule}')


def is_preview(run: Any) -> bool:
    return bool(run) and settings(run).stamp in session.stamps and not parts.of(run)


def show(bake: Bake, window: Any) -> None:
    """In the lab's own scene, unless the user has since made it theirs by changing its seed or keeping it."""
    scene = next((s for s in (window.scene, *bpy.data.scenes) if not s.library and is_preview(stage.star(s))), None)
    if scene:
        run = stage.star(scene)
        other_lattice = storage.scenario(run).world.rule.lattice != bake.scenario.world.rule.lattice
        if run.name.startswith(storage.scenario(run).title[:40]):
            run.name = bake.scenario.title
        with quietly():
            settings(run).frames = bake.view.frames
        runs.update(run, bake, restyled=other_lattice)
    else:
        scene = scenes.create(bake)
        scene.name = SCENE
    session.stamps.add(settings(stage.star(scene)).stamp)
    if window.scene != scene:
        scenes.show(scene, window)
    scene.frame_current = scene.frame_start


def keep(scene: Any) -> None:
    run = stage.star(scene)
    session.stamps.discard(settings(run).stamp)
    if scene.name.startswith(SCENE):
        scene.name = storage.scenario(run).title
