"""The presets that the sidebar offers, and their pictures."""

from functools import cache
from typing import Any

import bpy.utils.previews

from ..engine import Rule, World, presets, soup
from ..engine.presets import Preset
from ..engine.scenario import Part, Scenario

DEFAULT = "figure-10"
_SOUP_SIDE, _SOUP_DENSITY, _SOUP_GENERATIONS = 20, 0.25, 40


def load(name: str) -> Preset:
    return presets.load(name)


def entries(rule: Rule | None = None) -> list[Preset]:
    """By group, with collisions first, and then by title."""
    found = [preset for preset in map(presets.load, presets.names()) if rule in (None, preset.rule)]
    return sorted(found, key=lambda preset: (preset.group != "Collisions", preset.group, preset.title))


def soup_under(rule: Rule) -> Scenario:
    """Something to look at under a rule that has no preset."""
    seed = soup(_SOUP_SIDE, _SOUP_DENSITY, lattice=rule.lattice)
    return Scenario(parts=(Part("Soup", seed),), world=World(rule), generations=_SOUP_GENERATIONS, title="Soup")


@cache
def _pictures() -> Any:
    return bpy.utils.previews.new()


def icon(name: str) -> int:
    """Blender reads the picture only when it is first drawn."""
    if name not in _pictures():
        if not (path := presets.FOLDER / "thumbnails" / f"{name}.webp").is_file():
            return 0
        _pictures().load(name, str(path), "IMAGE")
    return int(_pictures()[name].icon_id)


def release() -> None:
    bpy.utils.previews.remove(_pictures())
    _pictures.cache_clear()
