"""Run many soups of a rule and tally what they leave, or weigh the rule against Bays's Definition 1."""

from argparse import ArgumentParser, Namespace

from ...engine import LifeError, Rule
from ...engine.display.tables import table
from ...engine.lab.definition import Evidence, examining
from ...engine.lab.finds import soup_scenario
from ...engine.lab.soup_series import DENSITY, GROUP_SIZE, SIZE, recipe_for
from ...engine.lab.survey import DEFAULT_LIMIT, GROUP_LIMIT, SOUPS, surveying
from ...engine.lab.tallies import Tally
from ...engine.seeds.soups import MIRRORS
from ...engine.symmetry_groups import groups
from ..console import Report, with_progress
from ..output import add_output, output_of
from ..searching import SAVED_AS, add_jobs, check_saving, check_top, refuse_unused, save_scenario, species_data, workers
from ..surveys import FATES, ROWS, add_tally, fates_data, survey_report


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("rule", metavar="RULE", help='such as 4555 or "FCC 3333"')
    parser.add_argument("--definition", action="store_true", help="is growth bounded, and do gliders appear?")
    parser.add_argument("-n", "--soups", type=int, metavar="N", help=f"how many (default: {SOUPS:,})")
    parser.add_argument(
        "--size", type=int, metavar="N", help=f"the side of each ({SIZE}; in groups, up to {GROUP_SIZE})"
    )
    parser.add_argument("--density", type=float, metavar="D", help=f"from 0 to 1 ({DENSITY}; in groups, varied)")
    parser.add_argument("--symmetry", metavar="S", help=f"any, polar, groups such as C4v, or {', '.join(MIRRORS)}")
    parser.add_argument("--groups", action="store_true", help="run no survey, but list the symmetry groups")
    parser.add_argument("--seed", type=int, default=0, metavar="N", help="another seed gives other soups")
    parser.add_argument(
        "--limit", type=int, metavar="N", help=f"generations ({DEFAULT_LIMIT:,}; in groups, {GROUP_LIMIT})"
    )
    parser.add_argument("--budget", type=int, metavar="N", help="cells at which a soup counts as growing")
    parser.add_argument("--top", type=int, metavar="N", help=f"rows besides gliders (default: {ROWS}, or all as JSON)")
    parser.add_argument("--pick", type=int, metavar="NO", help="run no survey, but save the soup with this number")
    add_tally(parser)
    add_jobs(parser)
    add_output(parser, f"save the soup of --pick, or else the first to leave a glider, as {SAVED_AS}")


def execute(args: Namespace) -> Report:
    rule, output = Rule.parse(args.rule), output_of(args)
    if args.groups:
        rows = [(one.name, len(one.symmetries), "yes" if one.is_polar else "") for one in groups(rule.lattice)]
        return Report(table(("Group", "Symmetries", "Polar"), rows), {"groups": [name for name, *_ in rows]})
    if args.definition:
        unused = dict.fromkeys(("size", "density", "symmetry", "limit", "budget", "pick", "output", "top", "tally"))
        refuse_unused(args, unused, "--definition chooses its own soups, so it takes no")
        with workers(args.jobs) as executor:
            return _evidence_report(with_progress("Examining", examining(rule, args.soups, args.seed, executor)))
    if output:
        check_saving(output)
    check_top(args.top, 0)
    soups = SOUPS if args.soups is None else args.soups
    recipe = recipe_for(rule, args.size, args.density, args.seed, args.symmetry or "none")
    if args.pick is not None:
        if not output:
            raise LifeError("--pick saves a soup, so it needs -o FILE")
        unused = {"soups": None, "limit": None, "budget": None, "top": None, "tally": None, "jobs": 1}
        refuse_unused(args, unused, "--pick runs no survey, so it takes no")
        save_scenario(output, soup_scenario(recipe, args.pick))
        return Report(f"Saved soup {args.pick} as {output}", {"soup": args.pick, "output": str(output)})
    tally = Tally(args.tally) if args.tally else None
    with workers(args.jobs) as executor:
        found = with_progress("Surveying", surveying(recipe, soups, args.limit, args.budget, executor, tally))
    report = survey_report([found], ROWS if args.top is None and not args.json else args.top)
    if output:
        if not found.gliders:
            raise LifeError("No soup left a glider, so none was saved. Choose one with --pick")
        number = min(found.first[species] for species in found.gliders)
        save_scenario(output, soup_scenario(recipe, number))
        return Report(f"{report.text}\nSaved soup {number} as {output}", report.data | {"output": str(output)})
    return report


def _evidence_report(evidence: Evidence) -> Report:
    trials, gliders = [fates_data(found) for found in evidence.surveys], evidence.gliders
    growth = {
        True: f"every one of {evidence.soups:,} soups died or settled",
        False: f"{evidence.grew:,} of {evidence.soups:,} soups grew past their budget",
        None: f"none of {evidence.soups:,} soups grew past its budget, but {evidence.unsettled:,} had not settled",
    }[evidence.bounded]
    names = ", ".join(map(str, gliders[:3])) + (f" and {len(gliders) - 3} more" if len(gliders) > 3 else "")
    columns = ("size", "density", "soups", *FATES, "with_gliders")
    lines = [
        table([key.removeprefix("with_").title() for key in columns], ([row[c] for c in columns] for row in trials)),
        "",
        f"Gliders: in {evidence.with_gliders:,} of {evidence.soups:,} soups" + (f" ({names})" if gliders else ""),
        f"Growth: {growth}",
        f"Definition 1, as evidence and not as proof: {evidence.rule.name} {evidence.verdict}",
    ]
    data = {key: getattr(evidence, key) for key in ("verdict", "bounded", "soups", "grew", "unsettled", "with_gliders")}
    data |= {"rule": str(evidence.rule), "gliders": [species_data(species) for species in gliders], "trials": trials}
    return Report("\n".join(lines), data)
