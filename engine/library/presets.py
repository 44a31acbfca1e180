"""The built-in presets: one TOML file each."""

from __future__ import annotations

import re
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, replace
from difflib import get_close_matches
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from ..errors import LifeError
from ..hints import ViewHints
from ..pattern import Pattern
from ..rules import Rule
from ..scenario import Scenario
from ..spaces import BARRIER_RULE, Space
from ..world import MAX_GENERATIONS, World
from .index import FOLDER as FOLDER
from .index import Summary, summaries
from .index import names as names
from .recipes import TABLE, TEXT, Check, build_part, check_recipe, check_table, leaves_the_plane, whole

FORMAT = 1
UNGROUPED = "Other"

_TOP_LEVEL = dict.fromkeys(("title", "group", "story", "credit", "space"), TEXT) | {
    "rule": Check(TEXT.wanted, lambda rule: type(rule) in (str, int)),
    "format": whole(FORMAT, FORMAT),
    "generations": whole(0, MAX_GENERATIONS),
    "parts": Check("a list of [[parts]]", lambda parts: isinstance(parts, list) and all(map(TABLE.passes, parts))),
    "view": TABLE,
    "expect": TABLE,
}


@dataclass(frozen=True, eq=False, repr=False)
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
    recipes: list[Mapping[str, Any]]
    view: ViewHints
    expect: Mapping[str, Any]

    def __repr__(self) -> str:
        return f"<Preset {self.name!r}: {self.title}, rule {self.rule.name}>"

    def _repr_svg_(self) -> str:
        """The seed, for Jupyter."""
        return self.scenario._repr_svg_()

    @cached_property
    def scenario(self) -> Scenario:
        try:
            parts = tuple(build_part(recipe, self.world) for recipe in self.recipes)
        except LifeError as error:
            raise LifeError(f'Preset "{self.name}": {error}') from None
        return Scenario(
            parts=parts,
            world=self.world,
            generations=self.generations,
            title=self.title,
            story=self.story,
            credit=self.credit,
            view=self.view,
        )

    @property
    def summary(self) -> Summary:
        return Summary(self.name, str(self.rule), self.generations, self.title, self.group, self.story, self.credit)

    @property
    def pattern(self) -> Pattern:
        return self.scenario.pattern

    @property
    def world(self) -> World:
        return World(self.rule, self.space)


@cache
def load(name: str) -> Preset:
    if name not in names():
        close = get_close_matches(name.lower(), names(), 3, 0.5)
        raise LifeError(f'There is no preset "{name}"' + (f". Did you mean {' or '.join(close)}?" if close else ""))
    return parse((FOLDER / f"{name}.toml").read_text("utf-8"), name)


def search(words: str = "") -> list[Preset]:
    """The presets that mention each of the words, in any case, by group."""

    return [load(summary.name) for summary in summaries(words)]


def parse(text: str, name: str, folder: Path = Path()) -> Preset:
    """Read a preset's file, which lies in `folder`. A fault in it raises a `LifeError` that names the key."""
    try:
        data = tomllib.loads(_without_web_markup(text))
    except (ValueError, RecursionError) as error:
        raise LifeError(f'Preset "{name}" is not valid TOML: {error}') from None
    try:
        if isinstance(data.get("format"), int) and data["format"] > FORMAT:
            raise LifeError(f"It has format {data['format']}, from a newer Life3D. This one reads format {FORMAT}")
        check_table(data, _TOP_LEVEL, "", ("format", "rule", "generations", "parts"))
        for recipe in data["parts"]:
            check_recipe(recipe)
        space = Space.parse(data.get("space", ""))
        world = World(_parse_rule(str(data["rule"]), data["parts"], space), space)
        view = ViewHints.of(data.get("view", {}))
        if view.font:
            view = replace(view, font=str(folder / Path(view.font).expanduser()))
    except LifeError as error:
        raise LifeError(f'Preset "{name}": {error}') from None
    return Preset(
        name=name,
        title=data.get("title", name),
        group=data.get("group", UNGROUPED),
        story=data.get("story", ""),
        credit=data.get("credit", ""),
        rule=world.rule,
        space=world.space if "space" in data else None,
        generations=data["generations"],
        recipes=data["parts"],
        view=view,
        expect=data.get("expect", {}),
    )


def _without_web_markup(text: str) -> str:
    """Without what copying from a web page adds: a code fence, and hard spaces around a key."""
    text = re.sub(r"(?s)\A(\s*)```\w*(.*)```\s*\Z", r"\1\2", text.removeprefix("\ufeff"))
    if "\xa0" not in text:
        return text
    return re.sub(r"(?m)^[\w \xa0]*+=?[ \xa0]*", lambda found: found[0].replace("\xa0", " "), text)


def _parse_rule(text: str, recipes: list[Mapping[str, Any]], space: Space) -> Rule:
    """Where the text leaves 2D or 3D open, as B45/S5 does, the parts and the space decide."""
    if any(map(leaves_the_plane, recipes)):
        return Rule.parse(text, solid=True)
    if all("cells" in recipe or "rows" in recipe for recipe in recipes):
        return Rule.from_stored(text)
    sizes = [size for recipe in recipes if isinstance(size := recipe.get("soup", {}).get("size"), list)]
    depths = [space.sides[2], *(size[2] if len(size) > 2 else 1 for size in sizes)]
    if any(depth not in (None, 1) for depth in depths):
        return Rule.parse(text, replacing=BARRIER_RULE)  # as under any 3D rule so far
    return Rule.from_stored(text) if 1 in depths else Rule.parse(text)
