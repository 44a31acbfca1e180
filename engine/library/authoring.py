"""A scenario as a preset's file, and a folder of the user's own presets."""

import json
import re
from collections.abc import Iterable, Mapping
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np

from ..errors import LifeError
from ..formats.saving import save
from ..region import Region
from ..scenario import Scenario
from ..spaces import UNBOUNDED
from . import presets

GROUP = "My Presets"
MAX_CELLS = 200_000  # TOML is read at about 50,000 cells a second


def as_toml(scenario: Scenario, group: str = GROUP, expect: Mapping[str, Any] | None = None) -> str:
    """The text that `presets.parse` reads back as this scenario."""
    if (cells := sum(len(part.pattern) for part in scenario.parts)) > MAX_CELLS:
        raise LifeError(f"A preset holds up to {MAX_CELLS:,} cells, not {cells:,}. Save a pattern file instead")
    world = scenario.world
    if isinstance(world.space, Region):
        raise LifeError("A preset cannot hold a space shaped by a mesh. Save the .blend file instead")
    head = {"format": presets.FORMAT, "title": scenario.title, "group": group, "story": scenario.story}
    head |= {"credit": scenario.credit, "rule": world.rule.name, "generations": scenario.generations}
    if world.space != UNBOUNDED:
        head["space"] = str(world.space)
    tables = [_lines(head)]
    for name, pattern, barrier in scenario.parts:
        lines = ["[[parts]]", *_lines({"name": name} | ({"barrier": True} if barrier else {}))]
        lines += _array("cells", pattern.cells.tolist(), 6)
        tables.append(lines + (_array("states", pattern.states.tolist(), 24) if pattern.top_state > 1 else []))
    optional = {"view": scenario.view.stated(), "expect": expect}
    tables += [[f"[{name}]", *_lines(table)] for name, table in optional.items() if table]
    return "\n\n".join("\n".join(lines) for lines in tables) + "\n"


def _lines(table: Mapping[str, Any]) -> list[str]:
    return [f"{key} = {_value(value)}" for key, value in table.items()]


def _array(key: str, values: list[Any], width: int) -> list[str]:
    rows = (", ".join(map(str, values[start : start + width])) for start in range(0, len(values), width))
    return [f"{key} = [", *(f"    {row}," for row in rows), "]"]


def _value(value: Any) -> str:
    """JSON writes text, numbers and lists as TOML does, except for the delete character."""
    return json.dumps(value, ensure_ascii=False, default=np.generic.item).replace("\x7f", "\\u007f")


def own_presets(folder: Path) -> list[Path]:
    return sorted(folder.glob("*.toml"))


def add_preset(scenario: Scenario, folder: Path) -> Path:
    """Add a preset to a folder, in a new file named after its title. No file there is replaced."""
    # The prefix keeps clear of the built-in presets, and of the names that Windows reserves.
    stem = "-".join(["my", *re.findall(r"\w+", scenario.title.lower()[:40])])
    names: Iterable[str] = (f"{stem}-{number}" if number > 1 else stem for number in count(1))
    path = next(path for name in names if not (path := folder / f"{name}.toml").exists())
    text = as_toml(scenario)
    folder.mkdir(parents=True, exist_ok=True)
    save(path, text.encode(errors="replace"))
    return path
