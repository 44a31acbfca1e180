"""Advance a pattern, and report or save what it becomes."""

import sys
from argparse import ArgumentParser, Namespace

from ...engine import BudgetError, Pattern
from ...engine.formats import WRITERS, write
from ...engine.formats.saving import write_populations
from ...engine.formats.writing import writer_for
from ...engine.jobs import Job, subtask
from ...engine.scenario import Scenario
from ..console import Report, with_progress
from ..output import add_output, output_of
from ..source import add_source, scenario_of


def configure(parser: ArgumentParser) -> None:
    add_source(parser)
    add_output(parser, f"save the last generation as {', '.join(WRITERS)}, or every population as .csv")


def execute(args: Namespace) -> Report:
    output, scenario = output_of(args), scenario_of(args)
    world, generations = scenario.world, scenario.generations
    if output and output.suffix.lower() == ".csv":
        result, populations = with_progress("Running", _populations_job(scenario))
        write_populations(output, populations)
    else:
        if output:
            writer_for(output)
        result = with_progress("Running", world.advancing(scenario.pattern, generations))
        about = {"title": scenario.title, "credit": scenario.credit, "story": scenario.story}
        for note in write(output, result, world.rule, world.space, **about) if output else ():
            print(f"life3d: {output}: {note}", file=sys.stderr)
    text = f"{scenario.title}, rule {world.rule}, {world.space}: {len(result):,} cells at generation {generations:,}"
    data: dict[str, object] = {"rule": str(world.rule), "space": str(world.space), "generations": generations}
    data |= {"population": len(result), "bounds": result.bounds if result else None, "output": output and str(output)}
    return Report(text + (f"\nSaved {output}" if output else ""), data)


def _populations_job(scenario: Scenario) -> Job[tuple[Pattern, list[int]]]:
    """The last generation and every population, recording no more than one cell budget at a time."""
    pattern, total = scenario.pattern, scenario.generations
    populations = [len(pattern)]
    while True:
        done = len(populations) - 1
        history = yield from subtask(scenario.world.running(pattern, total - done), done / max(total, 1), 1)
        pattern = history[-1]
        populations += history.populations[1:].tolist()
        if history.complete:
            return pattern, populations
        if not history.generations:
            raise BudgetError(f"At generation {done:,} the pattern has {len(pattern):,} cells, too many to record")
