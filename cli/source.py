"""The SOURCE argument that commands share, with the options that override it."""

from argparse import ArgumentParser, Namespace
from dataclasses import replace

from ..engine import Rule, Space, World, presets
from ..engine.scenario import Scenario


def add_source(parser: ArgumentParser) -> None:
    parser.add_argument("source", metavar="SOURCE", help="a preset's name")
    parser.add_argument("--rule", help='run under another rule, such as 5766 or "FCC 3333"')
    parser.add_argument("--space", help='unbounded, "box 40x40x20", "torus 64" or "slab 4"')
    parser.add_argument("-g", "--generations", type=int, metavar="N", help="how many generations")


def load_source(source: str) -> Scenario:
    return presets.load(source).scenario


def scenario_of(args: Namespace) -> Scenario:
    """The source that `add_source` read, with the user's overrides."""
    scenario = load_source(args.source)
    rule = scenario.world.rule if args.rule is None else Rule.parse(args.rule)
    space = scenario.world.space if args.space is None else Space.parse(args.space)
    generations = scenario.generations if args.generations is None else args.generations
    return replace(scenario, world=World(rule, space), generations=generations)
