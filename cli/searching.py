"""What the commands that search share: worker processes, and saving what they find."""

import signal
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator, Mapping
from concurrent.futures import Executor
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from ..engine import LifeError, Pattern
from ..engine.analysis.species import Species
from ..engine.document import Document
from ..engine.formats import WRITERS, as_text, write
from ..engine.formats.saving import save
from ..engine.formats.writing import writer_for
from ..engine.library.authoring import as_toml
from ..engine.scenario import Scenario
from .output import is_piped, pipe

MAX_JOBS = 61  # the most that Windows can wait for
SAVED_AS = f"a preset (.toml) or a pattern ({', '.join(WRITERS)})"


def add_jobs(parser: ArgumentParser) -> None:
    parser.add_argument("-j", "--jobs", type=int, default=1, metavar="N", help="worker processes (default: 1)")


@contextmanager
def workers(jobs: int) -> Iterator[Executor | None]:
    if not 1 <= jobs <= MAX_JOBS:
        raise LifeError(f"--jobs is from 1 to {MAX_JOBS}, not {jobs}")
    if jobs == 1:
        yield None
        return
    if "bpy" in sys.modules:
        raise LifeError("Worker processes cannot be started from inside Blender. Use the life3d of pip for --jobs")
    from concurrent.futures import ProcessPoolExecutor  # slow to import, and seldom needed

    # Ctrl+C reaches the workers too, and only this process should answer it.
    with ProcessPoolExecutor(jobs, initializer=signal.signal, initargs=(signal.SIGINT, signal.SIG_IGN)) as pool:
        yield pool


def refuse_unused(args: Namespace, defaults: Mapping[str, object], reason: str) -> None:
    """Refuse an option that was given but would have no effect. `reason` is followed by the option."""
    for name, default in defaults.items():
        if getattr(args, name) != default:
            raise LifeError(f"{reason} --{name.replace('_', '-')}")


def check_top(top: int | None, least: int) -> None:
    if top is not None and top < least:
        raise LifeError(f"--top is {least} or more, not {top}")


def check_saving(path: Path) -> None:
    if path.suffix.lower() != ".toml" and not is_piped(path):
        try:
            writer_for(path)
        except LifeError:
            raise LifeError(f"{path}: a result is saved as {SAVED_AS}") from None


def save_scenario(path: Path, scenario: Scenario) -> None:
    if path.suffix.lower() == ".toml":
        save(path, as_toml(scenario).encode())
        return
    save_pattern(path, scenario.pattern, scenario)


def save_pattern(path: Path, pattern: Pattern, scenario: Scenario) -> None:
    """With the world and the description of a scenario."""
    rule, space = scenario.world.rule, scenario.world.space
    about: dict[str, Any] = {"title": scenario.title, "credit": scenario.credit, "story": scenario.story}
    if is_piped(path):
        pipe(as_text(Document(pattern=pattern, rule=rule, space=space, **about)).encode())
        return
    for note in write(path, pattern, rule, space, **about):
        print(f"life3d: {path}: {note}", file=sys.stderr)


def species_data(species: Species) -> dict[str, Any]:
    names = ("name", "code", "kind", "period", "population", "displacement")
    return {name: getattr(species, name) for name in names}
