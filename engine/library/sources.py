"""Any file that a user may open, as a scenario."""

from pathlib import Path

from ..errors import LifeError
from ..formats import read
from ..formats.reading import contents
from ..rules import Rule
from ..scenario import Scenario
from ..seeds.placing import scenario_from, with_rule
from . import presets


def open_scenario(path: Path, rule: Rule | None = None) -> tuple[Scenario, tuple[str, ...]]:
    """A pattern file or a preset's file, with notes on how it was read. `rule` is for a file that names none."""
    source = contents(path) if path.suffix.lower() == ".toml" else read(path)
    try:
        if isinstance(source, bytes):
            return presets.parse(source.decode("utf-8-sig", "replace"), path.stem).scenario, ()
        document = with_rule(source, rule)
        return scenario_from(document), document.notes
    except LifeError as error:
        raise LifeError(f"{path}: {error}") from None
