"""Count objects by species: those of a file, or those at the end of a preset's run."""

from argparse import ArgumentParser, Namespace

from ...engine import LifeError
from ...engine.analysis.objects import splitting
from ...engine.analysis.recognition import LIMIT, check_limit
from ...engine.analysis.tally import CENSUS_COLUMNS, census_rows
from ...engine.display.tables import table
from ...engine.document import Document
from ...engine.formats.saving import as_csv, write_csv
from ..console import Report, with_progress
from ..output import add_output, is_piped, output_of, pipe
from ..source import add_source, open_named, scenario_of


def configure(parser: ArgumentParser) -> None:
    add_source(parser)
    parser.add_argument("--limit", type=int, default=LIMIT, metavar="N", help=f"longest period (default {LIMIT})")
    add_output(parser, "also save the table as a .csv file")


def execute(args: Namespace) -> Report:
    output, source = output_of(args), open_named(args.source)
    scenario = scenario_of(args, source)
    if output and not is_piped(output) and output.suffix.lower() != ".csv":
        raise LifeError(f"A census is saved as .csv, which {output.name} is not")
    check_limit(args.limit)
    world, generation = scenario.world, scenario.generations
    if args.generations is None and isinstance(source, Document):
        generation = 0
    pattern = with_progress("Running", world.advancing(scenario.pattern, generation))
    objects = with_progress("Counting", splitting(pattern, world, args.limit, barriers=scenario.barriers))
    rows, population = census_rows(objects), sum(len(found.pattern) for found in objects)
    if is_piped(output):
        pipe(as_csv(CENSUS_COLUMNS, rows))
    elif output:
        write_csv(output, CENSUS_COLUMNS, rows)
    text = f"{scenario.title}, rule {world.rule.name}: {population:,} cells at generation {generation:,}"
    if population < len(pattern):
        text += ", besides the barriers"
    data = {"rule": str(world.rule), "generation": generation, "population": population}
    columns = CENSUS_COLUMNS if any(row[-1] for row in rows) else CENSUS_COLUMNS[:-1]  # apgcodes are for 2D rules
    shown = table([name.title() for name in columns], (row[: len(columns)] for row in rows))
    return Report(
        f"{text}\n{shown}" if rows else text,
        data | {"species": [dict(zip(CENSUS_COLUMNS, row, strict=True)) for row in rows]},
    )
