"""The SOURCE argument that commands share, with the options that override it."""

import sys
from argparse import ArgumentParser, Namespace
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import TextIO

from ..engine import LifeError, Rule, Space, presets
from ..engine.document import Document
from ..engine.formats.reading import stream_contents
from ..engine.library.sources import as_scenario, open_source, parse_source
from ..engine.scenario import Scenario

STANDARD_INPUT = "-"
_ITS_NAME = "standard input"


def add_source(parser: ArgumentParser) -> None:
    parser.add_argument(
        "source", metavar="SOURCE", help="a preset's name or .toml file, a pattern file, or - for standard input"
    )
    parser.add_argument("--rule", help='run under another rule, such as 5766 or "FCC 3333"')
    parser.add_argument("--space", help='unbounded, "box 40x40x20", "torus 64" or "slab 4"')
    parser.add_argument("-g", "--generations", type=int, metavar="N", help="how many generations")


def open_named(name: str) -> Document | Scenario:
    """A preset, a file or standard input."""
    if name == STANDARD_INPUT:
        return _piped(sys.stdin)
    path = Path(name)
    is_preset = name in presets.names() or not (path.exists() or path.suffix or path.name != name)
    return presets.load(name).scenario if is_preset else open_source(path)


@lru_cache(maxsize=1)
def _piped(stream: TextIO) -> Document | Scenario:
    """A stream can be read only once, and a command may name it twice."""
    return parse_source(stream_contents(stream.buffer, _ITS_NAME), _ITS_NAME)


def load_source(name: str, rule: str | None = None, space: Space | None = None) -> Scenario:
    return scenario_with_notes(name, open_named(name), rule, space)


def scenario_with_notes(
    name: str, source: Document | Scenario, rule: Rule | str | None, space: Space | None = None
) -> Scenario:
    """`as_scenario`, with its notes on standard error."""
    name = _ITS_NAME if name == STANDARD_INPUT else name
    try:
        scenario, notes = as_scenario(source, rule, space)
    except LifeError as error:
        raise LifeError(f"{name}: {error}") from None
    for note in notes:
        print(f"life3d: {name}: {note}", file=sys.stderr)
    return scenario


def scenario_of(args: Namespace, source: Document | Scenario | None = None) -> Scenario:
    """The source that `add_source` read, with the user's overrides. Pass it if it is open already."""
    space = None if args.space is None else Space.parse(args.space)
    scenario = scenario_with_notes(args.source, source or open_named(args.source), args.rule, space)
    return scenario if args.generations is None else replace(scenario, generations=args.generations)
