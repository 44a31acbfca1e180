"""Advance a pattern, and report or save what it becomes."""

from argparse import ArgumentParser, Namespace
from dataclasses import replace

from ...engine import BudgetError, Pattern
from ...engine.formats import WRITERS
from ...engine.formats.saving import write_populations
from ...engine.formats.writing import writer_for
from ...engine.jobs import Job, subtask
from ...engine.scenario import Scenario
from ..console import Report, with_progress
from ..output import add_output, is_piped, output_of
from ..searching import save_pattern
from ..source import add_source, scenario_of


def configure(parser: ArgumentParser) -> None:
    add_source(parser)
    suffixes = ", ".join(suffix for suffix in WRITERS if suffix != ".csv")
    add_output(parser, f"save the last generation as {suffixes}, or every population as .csv")


def execute(args: Namespace) -> Report:
    output, scenario = output_of(args), scenario_of(args)
    world, generations = scenario.world, scenario.generations
    if output and output.suffix.lower() == ".csv":
        result, populations = with_progress("Running", _populations_job(scenario))
        write_populations(output, populations)
    else:
        if output and not is_piped(output):
            writer_for(output)
        result = with_progress("Running", world.advancing(scenario.pattern, generations))
        if output:
            is_picture = output.suffix.lower() == ".svg"  # which does not start a new run
            moved_on = replace(scenario, title=f"{scenario.title}, generation {generations:,}")
            save_pattern(output, result, moved_on if generations and is_picture else scenario)
    text = f"{scenario.title}, rule {world.rule.name}, {world.space}: "
    text += f"{len(result):,} cells at generation {generations:,}"
    data: dict[str, object] = {"rule": str(world.rule), "space": str(world.space), "generations": generations}
    data |= {"population": len(result), "bounds": result.bounds if result else None, "output": output and str(output)}
    return Report(text + (f"\nSaved as {output}" if output else ""), data)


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
