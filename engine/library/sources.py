"""Any file that a user may open, as a scenario, under the rule and in the space that the user asks for."""

import re
from pathlib import Path

from ..document import Document
from ..errors import LifeError
from ..formats import parse, read
from ..formats.file_rules import with_typed_rule
from ..formats.reading import contents
from ..formats.text import decoded
from ..rules import Rule
from ..scenario import Scenario
from ..seeds.placing import scenario_from, with_rule
from ..spaces import Slab, Space
from . import presets

_PARTS = r"(?m)^[ \t\xa0]*(?:\[\[ *parts *\]\]|parts *=)"
_HEAD = 1 << 16  # bytes within which they begin

# A scenario, and what the user should know about how it was read.
Opened = tuple[Scenario, tuple[str, ...]]


def open_source(path: Path) -> Document | Scenario:
    """A pattern file, or a preset's file."""
    if path.suffix.lower() != ".toml":
        return read(path)
    return _preset(contents(path), str(path), path.stem, path.absolute().parent)


def parse_source(data: bytes, name: str) -> Document | Scenario:
    """Likewise for what has no suffix to go by. A preset is told by its parts."""
    is_preset = re.search(_PARTS, decoded(data[:_HEAD]))
    return _preset(data, name, "Untitled", Path.cwd()) if is_preset else parse(data, name)


def _preset(data: bytes, place: str, name: str, folder: Path) -> Scenario:
    try:
        return presets.parse(decoded(data), name, folder).scenario
    except LifeError as error:
        raise LifeError(f"{place}: {error}") from None


def as_scenario(source: Document | Scenario, rule: Rule | str | None = None, space: Space | None = None) -> Opened:
    """Pass a rule as the user typed it, since the seed may be needed to tell what it means."""
    notes: tuple[str, ...] = ()
    if isinstance(source, Document):
        if source.rule is None and rule is not None:
            return _without_a_rule(source, rule, space)
        document = with_rule(source)
        source, notes = scenario_from(document), document.notes
    changed = source.with_world(source.parse_rule(rule) if isinstance(rule, str) else rule, space)
    note = "" if isinstance(space, Slab) else source.note_on(changed.world.rule)  # barriers keep it 2D
    return changed, (*notes, note) if note else notes


def _without_a_rule(source: Document, rule: Rule | str, space: Space | None) -> Opened:
    document = with_typed_rule(source, rule) if isinstance(rule, str) else with_rule(source, rule)
    scenario, notes = scenario_from(document).with_world(space=space), document.notes
    if source.pattern.size[2] == 1 and len(source.pattern) > 1 and not scenario.world.rule.lattice.flat:
        notes += (f"The pattern is one plane thick, and runs in three dimensions under {scenario.world.rule.name}",)
    return scenario, notes
