"""Try random rules with symmetric soups, and rank them by their guns, puffers and gliders."""

from argparse import ArgumentParser, Namespace

from ...engine import LifeError
from ...engine.lab.finds import finds_in
from ...engine.lab.hunt import LATTICES, RULES, hunting
from ...engine.lab.tallies import Tally
from ..console import Report, with_progress
from ..output import add_output, output_of
from ..searching import SAVED_AS, add_jobs, check_saving, check_top, save_scenario, workers
from ..surveys import ROWS, add_tally, hunt_report

RULES_FOR_A_GUN = 2000


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "-n", "--rules", type=int, metavar="N", help=f"how many (default: {RULES}, or {RULES_FOR_A_GUN:,} for a gun)"
    )
    parser.add_argument("--until-gun", action="store_true", help="stop at the first gun")
    parser.add_argument("--seed", type=int, default=0, metavar="N", help="another seed gives other rules and soups")
    parser.add_argument("--lattice", choices=LATTICES, default="cubic", help="of the rules (default: cubic)")
    parser.add_argument("--top", type=int, metavar="N", help=f"rules to list (default: {ROWS}, or all as JSON)")
    parser.add_argument("--pick", type=int, metavar="NO", help="the rule in the list that -o is for (default: 1)")
    add_tally(parser)
    add_jobs(parser)
    add_output(parser, f"save a rule's best find as {SAVED_AS}")


def execute(args: Namespace) -> Report:
    if output := output_of(args):
        check_saving(output)
    elif args.pick is not None:
        raise LifeError("--pick saves a find, so it needs -o FILE")
    check_top(args.top, 0)
    rules = (RULES_FOR_A_GUN if args.until_gun else RULES) if args.rules is None else args.rules
    tally = Tally(args.tally)
    with workers(args.jobs) as executor:
        best = with_progress(
            "Hunting", hunting(rules, args.seed, LATTICES[args.lattice], args.until_gun, executor, tally)
        )
    report = hunt_report(tally.surveys(), ROWS if args.top is None and not args.json else args.top)
    if not output:
        return report
    place = 1 if args.pick is None else args.pick
    if not 1 <= place <= len(best):
        raise LifeError(f"The list has no rule number {place}, so nothing was saved. {report.text.splitlines()[0]}")
    find = finds_in(best[place - 1])[0]
    save_scenario(output, find.scenario())
    saved = f"Saved the {find.title.lower()} of {find.recipe.rule.name} as {output}"
    return Report(f"{report.text}\n{saved}", report.data | {"output": str(output)})
