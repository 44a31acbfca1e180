"""The presets that the sidebar offers, and their pictures."""

from functools import cache, lru_cache
from pathlib import Path

import bpy.utils.previews

from ....engine import LifeError, Rule, World, presets, soup
from ....engine.library.authoring import own_presets
from ....engine.library.presets import Preset
from ....engine.scenario import Part, Scenario
from ....engine.seeds.soups import lively_density
from ...blender.user_folder import user_folder

DEFAULT = "figure-10"
_SOUP_SIDE, _SOUP_GENERATIONS = 20, 40


def load(name: str) -> Preset:
    path = next((path for path in own_presets(user_folder("presets")) if path.stem == name), None)
    return _parsed(path, path.stat().st_mtime_ns) if path and name not in presets.names() else presets.load(name)


@lru_cache(maxsize=1024)
def _parsed(path: Path, _modified: int) -> Preset:
    return presets.parse(path.read_text("utf-8-sig", "replace"), path.stem, path.parent)


def own_presets_and_faults() -> tuple[list[Preset], list[str]]:
    """The user's own presets, and what is wrong with any that cannot be read."""
    found, faults = [], []
    for path in own_presets(user_folder("presets")):
        try:
            found.append(_parsed(path, path.stat().st_mtime_ns))
        except (LifeError, OSError) as error:
            faults.append(f"{path.name}: {error}")
    return found, faults


def entries(rule: Rule | None = None) -> list[Preset]:
    """By group, with collisions first, and then by title."""
    found = [
        preset
        for preset in (*map(presets.load, presets.names()), *own_presets_and_faults()[0])
        if rule in (None, preset.rule)
    ]
    return sorted(found, key=lambda preset: (preset.group != "Collisions", preset.group, preset.title))


def soup_under(rule: Rule) -> Scenario:
    """Something to look at under a rule that has no preset."""
    seed = soup(_SOUP_SIDE, lively_density(rule), lattice=rule.lattice)
    return Scenario(parts=(Part("Soup", seed),), world=World(rule), generations=_SOUP_GENERATIONS, title="Soup")


@cache
def _pictures() -> bpy.utils.previews.ImagePreviewCollection:
    return bpy.utils.previews.new()


def icon(name: str) -> int:
    """Blender reads the picture only when it is first drawn."""
    if name not in _pictures():
        if not (path := presets.FOLDER / "thumbnails" / f"{name}.webp").is_file():
            return 0
        _pictures().load(name, str(path), "IMAGE")
    return int(_pictures()[name].icon_id)


def unregister() -> None:
    bpy.utils.previews.remove(_pictures())
    _pictures.cache_clear()
