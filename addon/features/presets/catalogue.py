"""The presets that the sidebar offers, on shelves, and their pictures.

Drawing the sidebar reads the heads of the first dozen files, once. The rest are read when a menu first needs them.
"""

from collections import defaultdict
from collections.abc import Mapping
from functools import cache, lru_cache
from pathlib import Path
from types import MappingProxyType
from typing import NamedTuple

import bpy.utils.previews
import numpy as np

from ....engine import LifeError, Rule, World, presets, soup
from ....engine.lab.pictures import object_picture
from ....engine.library import authoring, index
from ....engine.library.index import Summary
from ....engine.library.presets import UNGROUPED, Preset
from ....engine.rule_names import full_name
from ....engine.scenario import Part, Scenario
from ....engine.seeds.soups import lively_density
from ...blender.user_folder import user_folder
from ...ui.state import WindowState

START_HERE = "Start Here"
_ABOUT = {
    START_HERE: "A dozen of the best",
    **index.GROUPS,
    authoring.GROUP: "Those that you have saved",
}
_SLOW_KEYS = {"soup", "barriers", "copies", "phase"}  # of a part. Save as Preset writes none of them
_BACKDROP = 0.12, 0.12, 0.14, 1  # as dark as in the built-in pictures
_SOUP_SIDE, _SOUP_GENERATIONS = 20, 40


class Shelf(NamedTuple):
    """The presets of one group, or of one rule."""

    title: str
    about: str
    presets: tuple[Summary, ...]
    rule: str = ""  # as `Rule` prints it, unless this is a group

    @property
    def key(self) -> str:
        """A group of the user's may have the name of a rule."""
        return f"rule {self.rule}" if self.rule else self.title


class OwnPresets(WindowState):
    """The user's own, as `read_own_presets` last found them."""

    by_name: Mapping[str, Preset] = MappingProxyType({})
    found: tuple[Summary, ...] = ()  # by title
    faults: tuple[str, ...] = ()  # what is wrong with any that cannot be read


def read_own_presets() -> OwnPresets:
    by_name, faults = {}, []
    for path in authoring.own_presets(user_folder("presets")):
        try:
            if path.stem in index.names():
                raise LifeError("A built-in preset has this name. Rename the file")
            by_name[path.stem] = _parsed(path, path.stat().st_mtime_ns)
        except (LifeError, OSError) as error:
            faults.append(f"{path.name}: {error}")
    own = OwnPresets.get()
    own.by_name, own.faults = by_name, tuple(faults)
    own.found = tuple(sorted((preset.summary for preset in by_name.values()), key=lambda preset: preset.title))
    return own


@lru_cache(maxsize=1024)
def _parsed(path: Path, _modified: int) -> Preset:
    return presets.parse(path.read_text("utf-8-sig", "replace"), path.stem, path.parent)


def load(name: str) -> Preset:
    path = next((path for path in authoring.own_presets(user_folder("presets")) if path.stem == name), None)
    return _parsed(path, path.stat().st_mtime_ns) if path and name not in index.names() else presets.load(name)


def summary(name: str) -> Summary | None:
    if name in index.names():
        return index.summary(name)
    return preset.summary if (preset := OwnPresets.get().by_name.get(name)) else None


def start_here() -> Shelf:
    return Shelf(START_HERE, _ABOUT[START_HERE], tuple(map(index.summary, index.START_HERE)))


def shelves() -> dict[str, Shelf]:
    """By their keys: Start Here, the groups, and then the rules, those with most presets first. None is empty."""
    return _shelves(OwnPresets.get().found)


@lru_cache(maxsize=1)
def _shelves(own: tuple[Summary, ...]) -> dict[str, Shelf]:
    groups, rules = defaultdict(list), defaultdict(list)
    for preset in index.summaries():
        groups[preset.group].append(preset)
        rules[preset.rule].append(preset)
    for preset in own:
        for group in dict.fromkeys((authoring.GROUP, preset.group)):
            if group not in (UNGROUPED, START_HERE):
                groups[group].append(preset)
        rules[preset.rule].append(preset)
    by_group = (Shelf(group, _ABOUT.get(group, ""), tuple(found)) for group, found in groups.items())
    by_rule = [
        Shelf(full_name(rule), Rule.from_stored(rule).words, tuple(found), rule) for rule, found in rules.items()
    ]
    by_rule.sort(key=lambda shelf: (-len(shelf.presets), shelf.title.casefold()))
    return {shelf.key: shelf for shelf in (start_here(), *by_group, *by_rule)}


@lru_cache(maxsize=1)
def _found(words: str, own: tuple[Summary, ...]) -> Shelf:
    found = [*index.summaries(words), *(preset for preset in own if preset.mentions(words))]
    found.sort(key=lambda preset: words.casefold() not in preset.title.casefold())
    return Shelf(f"\u201c{words}\u201d", "", tuple(found))


def search(words: str) -> Shelf:
    """Those with the words in their title come first. It may be empty."""
    return _found(words, OwnPresets.get().found)


def soup_under(rule: Rule) -> Scenario:
    """Something to look at under a rule that has no preset."""
    seed = soup(_SOUP_SIDE, lively_density(rule), lattice=rule.lattice)
    return Scenario(parts=(Part("Soup", seed),), world=World(rule), generations=_SOUP_GENERATIONS, title="Soup")


@cache
def _pictures() -> bpy.utils.previews.ImagePreviewCollection:
    return bpy.utils.previews.new()


def icon(name: str) -> int:
    """Blender reads a built-in preset's picture only when it is first drawn. One of the user's shows its seed."""
    if name not in index.names():
        return _seed_icon(OwnPresets.get().by_name[name])
    if name not in _pictures():
        _pictures().load(name, str(index.FOLDER / "thumbnails" / f"{name}.webp"), "IMAGE")
    return int(_pictures()[name].icon_id)


@lru_cache(maxsize=1024)
def _seed_icon(preset: Preset) -> int:
    """Blank if the seed may take long to make, or cannot be made."""
    if any(recipe.keys() & _SLOW_KEYS for recipe in preset.recipes):
        return 0
    try:
        pixels = object_picture(preset.pattern, preset.rule.lattice)
    except LifeError:
        return 0
    pixels += (1 - pixels[..., 3:]) * np.array(_BACKDROP, np.float32)  # its colours are multiplied by alpha
    preview = _pictures().new(f"own {len(_pictures())}")
    preview.image_size = pixels.shape[:2]
    preview.image_pixels_float.foreach_set(pixels[::-1].astype(np.float32).ravel())  # type: ignore[attr-defined]
    return int(preview.icon_id)


def unregister() -> None:
    bpy.utils.previews.remove(_pictures())
    _pictures.cache_clear()
    _seed_icon.cache_clear()
