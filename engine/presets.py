"""The built-in presets: one TOML file each, described in docs/presets.md."""

from __future__ import annotations

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field
from difflib import get_close_matches
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from .barriers import sandwich
from .errors import LifeError
from .pattern import Pattern
from .rules import Rule
from .scenario import Part, Scenario
from .soups import soup
from .spaces import Space
from .world import World

FORMAT = 1
FOLDER = Path(__file__).parent.parent / "presets"


@dataclass(frozen=True, eq=False)
class Preset:
    """Like a `Document`, with how to show it and what to expect. Its cells are made on first use."""

    name: str
    title: str
    group: str
    story: str
    credit: str
    rule: Rule
    space: Space | None
    generations: int
    recipes: list[Mapping[str, Any]] = field(repr=False)
    view: Mapping[str, Any] = field(repr=False)
    expect: Mapping[str, Any] = field(repr=False)

    @cached_property
    def scenario(self) -> Scenario:
        return Scenario(
            parts=tuple(_part(recipe, self.rule) for recipe in self.recipes),
            world=self.world,
            generations=self.generations,
            title=self.title,
            story=self.story,
            credit=self.credit,
            view=self.view,
        )

    @property
    def pattern(self) -> Pattern:
        return self.scenario.pattern

    @property
    def world(self) -> World:
        return World(self.rule, self.space)


@cache
def names() -> tuple[str, ...]:
    return tuple(sorted(path.stem for path in FOLDER.glob("*.toml")))


@cache
def load(name: str) -> Preset:
    if name not in names():
        close = get_close_matches(name.lower(), names(), 3, 0.5)
        raise LifeError(f'There is no preset "{name}"' + (f". Did you mean {' or '.join(close)}?" if close else ""))
    return parse((FOLDER / f"{name}.toml").read_text("utf-8"), name)


def parse(text: str, name: str) -> Preset:
    data = tomllib.loads(text)
    return Preset(
        name=name,
        title=data["title"],
        group=data["group"],
        story=data["story"],
        credit=data["credit"],
        rule=Rule.parse(data["rule"]),
        space=Space.parse(data["space"]) if "space" in data else None,
        generations=data["generations"],
        recipes=data["parts"],
        view=data.get("view", {}),
        expect=data.get("expect", {}),
    )


def _part(recipe: Mapping[str, Any], rule: Rule) -> Part:
    if "soup" in recipe:
        pattern = soup(**recipe["soup"], lattice=rule.lattice)
    elif "barriers" in recipe:
        pattern = sandwich(**recipe["barriers"])
    else:
        pattern = Pattern(recipe["cells"], recipe.get("states"))
    return Part(recipe["name"], pattern.shift(recipe.get("at", (0, 0, 0))), "barriers" in recipe)
