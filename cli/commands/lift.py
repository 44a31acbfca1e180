"""Lift a pattern of Conway's Life into rule 5766, and tell how long it stays Conway's."""

from argparse import ArgumentParser, Namespace
from dataclasses import replace

from ...engine.seeds.lifting import BARRIERS, breakout_job, lift_job
from ..console import Report, with_progress
from ..output import add_output, output_of
from ..searching import SAVED_AS, check_saving, save_scenario
from ..source import add_source, load_source, scenario_of


def configure(parser: ArgumentParser) -> None:
    add_source(parser)
    parser.add_argument("--barriers", choices=BARRIERS, default="finite", help="what holds it (default: finite)")
    parser.add_argument(
        "--with", dest="above", action="append", default=[], metavar="SOURCE", help="stack another universe above"
    )
    add_output(parser, f"save the lifted seed as {SAVED_AS}")


def execute(args: Namespace) -> Report:
    if output := output_of(args):
        check_saving(output)
    flat = scenario_of(args)
    universes = [flat, *(load_source(source, args.rule) for source in args.above)]
    if args.generations is not None:
        universes = [replace(universe, generations=args.generations) for universe in universes]
    lifted = with_progress("Lifting", lift_job(universes, args.barriers))
    breaks = None
    if args.barriers == "none":
        breaks = with_progress("Lifting", breakout_job(flat.pattern, max(lifted.generations, 1)))
    if output:
        save_scenario(output, lifted)
    text = f"{lifted.title}, {lifted.world.space}: {len(lifted.pattern):,} cells. {lifted.story}"
    data = {"space": str(lifted.world.space), "population": len(lifted.pattern), "generations": lifted.generations}
    if output:
        text += f"\nSaved as {output}"
    return Report(text, data | {"breaks": breaks, "output": output and str(output)})
