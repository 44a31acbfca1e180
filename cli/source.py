"""The SOURCE argument that commands share, with the options that override it."""

import sys
from argparse import ArgumentParser, Namespace
from dataclasses import replace
from pathlib import Path

from ..engine import Rule, Space, presets
from ..engine.library.sources import open_scenario
from ..engine.scenario import Scenario
from ..engine.seeds.placing import rehoused


def add_source(parser: ArgumentParser) -> None:
    parser.add_argument("source", metavar="SOURCE", help="a preset's name, a pattern file, or a preset's .toml file")
    parser.add_argument("--rule", help='run under another rule, such as 5766 or "FCC 3333"')
    parser.add_argument("--space", help='unbounded, "box 40x40x20", "torus 64" or "slab 4"')
    parser.add_argument("-g", "--generations", type=int, metavar="N", help="how many generations")


def load_source(source: str, rule: Rule | None = None) -> Scenario:
    """`rule` is for a file that names none."""
    path = Path(source)
    if source in presets.names() or not (path.exists() or path.suffix or path.name != source):
        return presets.load(source).scenario
    scenario, notes = open_scenario(path, rule)
    for note in notes:
        print(f"life3d: {source}: {note}", file=sys.stderr)
    return scenario


def scenario_of(args: Namespace) -> Scenario:
    """The source that `add_source` read, with the user's overrides."""
    rule = None if args.rule is None else Rule.parse(args.rule)
    space = None if args.space is None else Space.parse(args.space)
    scenario = rehoused(load_source(args.source, rule), rule, space)
    return scenario if args.generations is None else replace(scenario, generations=args.generations)
