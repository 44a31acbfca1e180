"""Advance a pattern, and report or save what it becomes."""

from argparse import ArgumentParser, Namespace

from ..console import Report, with_progress
from ..source import add_source, scenario_of


def configure(parser: ArgumentParser) -> None:
    add_source(parser)


def execute(args: Namespace) -> Report:
    scenario = scenario_of(args)
    world, generations = scenario.world, scenario.generations
    result = with_progress("Running", world.advancing(scenario.pattern, generations))
    text = f"{scenario.title}, rule {world.rule}, {world.space}: {len(result):,} cells at generation {generations:,}"
    data = {"rule": str(world.rule), "space": str(world.space), "generations": generations}
    return Report(text, data | {"population": len(result), "bounds": result.bounds if result else None})
