"""Count objects by species: those of a file, or those at the end of a preset's run."""

from argparse import ArgumentParser, Namespace

from ...engine import LifeError, presets
from ...engine.analysis.objects import splitting
from ...engine.analysis.recognition import LIMIT, check_limit
from ...engine.analysis.tally import CENSUS_COLUMNS, census_rows
from ...engine.formats.saving import write_csv
from ..console import Report, table, with_progress
from ..output import add_output, output_of
from ..source import add_source, scenario_of


def configure(parser: ArgumentParser) -> None:
    add_source(parser)
    parser.add_argument("--limit", type=int, default=LIMIT, metavar="N", help=f"longest period (default {LIMIT})")
    add_output(parser, "also save the table as a .csv file")


def execute(args: Namespace) -> Report:
    output, scenario = output_of(args), scenario_of(args)
    if output and output.suffix.lower() != ".csv":
        raise LifeError(f"A census is saved as .csv, which {output.name} is not")
    check_limit(args.limit)
    world, generation = scenario.world, scenario.generations
    if args.generations is None and args.source not in presets.names() and not args.source.lower().endswith(".toml"):
        generation = 0
    pattern = with_progress("Running", world.advancing(scenario.pattern, generation))
    objects = with_progress("Counting", splitting(pattern, world, args.limit, barriers=scenario.barriers))
    rows, population = census_rows(objects), sum(len(found.pattern) for found in objects)
    if output:
        write_csv(output, CENSUS_COLUMNS, rows)
    text = f"{scenario.title}, rule {world.rule}: {population:,} cells at generation {generation:,}"
    if population < len(pattern):
        text += ", besides the barriers"
    data = {"rule": str(world.rule), "generation": generation, "population": population}
    return Report(
        f"{text}\n{table([name.title() for name in CENSUS_COLUMNS], rows)}" if rows else text,
        data | {"species": [dict(zip(CENSUS_COLUMNS, row, strict=True)) for row in rows]},
    )
