"""The parts of a preset: the ways to write one, and the checks on a table that a user may have edited."""

import re
from collections.abc import Callable, Iterable, Mapping
from difflib import get_close_matches
from typing import Any, NamedTuple

import numpy as np

from ..analysis.species import named, pattern_from_table
from ..barriers import lift, sandwich
from ..errors import LifeError
from ..lattices import vector
from ..pattern import MAX_COORDINATE, Pattern
from ..rules import Rule
from ..scenario import Part
from ..seeds.soups import soup
from ..spaces import BARRIER_RULE, CONWAY
from ..world import World

MAX_PHASE = 10_000
MAX_COPIED_CELLS = 5_000_000


class Check(NamedTuple):
    wanted: str
    passes: Callable[[Any], object]


def whole(least: int, most: int) -> Check:
    wanted = f"a whole number from {least:,} to {most:,}" if least < most else str(least)
    return Check(wanted, lambda value: type(value) is int and least <= value <= most)


def _is_vector(value: Any) -> bool:
    return type(value) is list and len(value) == 3 and all(type(n) is int and abs(n) <= MAX_COORDINATE for n in value)


TEXT = Check("text in quotes", lambda value: isinstance(value, str))
FLAG = Check("true or false", lambda value: isinstance(value, bool))
TABLE = Check("a table", lambda value: isinstance(value, dict))
_CHECKED_LATER = Check("", lambda _: True)
_SOURCES = {
    "cells": Check("a list of [x, y, z]", lambda cells: isinstance(cells, list)),
    "rows": TEXT,
    "species": TEXT,
    "soup": TABLE,
    "barriers": TABLE,
}
_PART = _SOURCES | {
    "name": TEXT,
    "states": Check("a list of numbers", lambda states: isinstance(states, list) and {*map(type, states)} <= {int}),
    "phase": whole(0, MAX_PHASE),
    "lift": FLAG,
    "turn": Check(
        'the axes in a new order, such as "-y x z"',
        lambda axes: re.fullmatch(r"(-?[xyz] ){3}", f"{axes} ") and {*"xyz"} <= {*axes},
    ),
    "at": Check("[x, y, z] in whole numbers", _is_vector),
    "barrier": FLAG,
    "copies": Check("a list of tables", lambda copies: isinstance(copies, list) and all(map(TABLE.passes, copies))),
}
_COPY = {key: _PART[key] for key in ("phase", "turn", "at")}
_SOUP = dict.fromkeys(("size", "density", "seed", "symmetry", "stirring"), _CHECKED_LATER)
_BARRIERS = dict.fromkeys(("width", "height", "gap", "layers"), whole(1, 1_000_000))


def check_table(table: Mapping[str, Any], checks: Mapping[str, Check], path: str, needed: Iterable[str] = ()) -> None:
    for key, value in table.items():
        if key not in checks:
            close = get_close_matches(key.lower(), list(checks), 1)
            raise LifeError(f"There is no key {path}{key[:40]}" + (f". Did you mean {close[0]}?" if close else ""))
        if not checks[key].passes(value):
            raise LifeError(f"{path}{key} must be {checks[key].wanted}, not {value!r:.40}")
    for key in needed:
        if key not in table:
            raise LifeError(f"{path}{key} is missing")


def check_recipe(recipe: Mapping[str, Any]) -> None:
    check_table(recipe, _PART, "parts.")
    if len(recipe.keys() & _SOURCES.keys()) != 1:
        raise LifeError(f"Each of the parts needs exactly one of {', '.join(_SOURCES)}")
    if "states" in recipe and "cells" not in recipe:
        raise LifeError("parts.states goes with parts.cells only")
    if "soup" in recipe:
        check_table(recipe["soup"], _SOUP, "parts.soup.", ["size"])
    if "barriers" in recipe:
        check_table(recipe["barriers"], _BARRIERS, "parts.barriers.", ["width", "height"])
    for copy in recipe.get("copies", ()):
        check_table(copy, _COPY, "parts.copies.")
    if "copies" in recipe and recipe.keys() & _COPY.keys():
        raise LifeError("With parts.copies, each copy has its own phase, turn and at, and the part has none")


def leaves_the_plane(recipe: Mapping[str, Any]) -> bool:
    """Whether a checked recipe gives cells outside the plane z = 0, whatever the rule."""
    if "copies" in recipe:
        return any(map(leaves_the_plane, _copies(recipe)))
    if "barriers" in recipe or recipe.get("lift"):
        return True
    if "cells" not in recipe or "turn" in recipe:
        return "turn" not in recipe and recipe.get("at", [0, 0, 0])[2] != 0
    level = -recipe.get("at", [0, 0, 0])[2]
    return any(isinstance(cell, list) and cell[2:] != [level] for cell in recipe["cells"])


def _copies(recipe: Mapping[str, Any]) -> list[Mapping[str, Any]]:
    """A recipe for each copy, or the recipe itself if it lists none."""
    common = {key: value for key, value in recipe.items() if key != "copies"}
    return [common | copy for copy in recipe.get("copies", [{}])]


def build_part(recipe: Mapping[str, Any], world: World) -> Part:
    """The part that a checked recipe describes: its cells, and then each copy's phase, lift, turn and place."""
    lifted, name = recipe.get("lift", False), recipe.get("name", recipe.get("species", "Part"))
    rule = CONWAY if lifted else world.rule
    try:
        if lifted and world.rule != BARRIER_RULE:
            raise LifeError("lift is for rule 5766 only")
        if "soup" in recipe:
            pattern = soup(**recipe["soup"], lattice=rule.lattice)
        elif "barriers" in recipe:
            pattern = sandwich(**recipe["barriers"])
        else:
            pattern = named(recipe["species"], rule) if "species" in recipe else pattern_from_table(recipe)
        pattern = _together(pattern, _copies(recipe), rule)
        world.check(pattern)
    except LifeError as error:
        raise LifeError(f'Part "{name}": {error}') from None
    return Part(name, pattern, recipe.get("barrier", "barriers" in recipe))


def _together(pattern: Pattern, copies: list[Mapping[str, Any]], rule: Rule) -> Pattern:
    phases = {copy.get("phase", 0) for copy in copies}
    advanced = {phase: World(rule).advance(pattern, phase) if phase else pattern for phase in phases}
    if len(copies) == 1:
        return _placed(advanced[phases.pop()], copies[0])
    if (cells := sum(len(advanced[copy.get("phase", 0)]) for copy in copies)) > MAX_COPIED_CELLS:
        raise LifeError(f"Its copies may have up to {MAX_COPIED_CELLS:,} cells, not {cells:,}")
    return Pattern.union(_placed(advanced[copy.get("phase", 0)], copy) for copy in copies)


def _placed(pattern: Pattern, recipe: Mapping[str, Any]) -> Pattern:
    if recipe.get("lift"):
        pattern = lift(pattern)
    if "turn" in recipe:
        x, y, z = (np.eye(3)["xyz".index(axis[-1])] * (-1) ** (axis[0] == "-") for axis in recipe["turn"].split())
        pattern = pattern.transform((vector(x), vector(y), vector(z)))
    return pattern.shift(recipe["at"]) if "at" in recipe else pattern
