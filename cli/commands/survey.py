"""Run many soups of a rule and tally what they leave, or weigh the rule against Bays's Definition 1."""

from argparse import ArgumentParser, Namespace
from typing import Any

from ...engine import LifeError, Rule, World
from ...engine.lab.definition import Evidence, examining
from ...engine.lab.soup_series import GroupRecipe
from ...engine.lab.survey import DEFAULT_LIMIT, DENSITY, SIZE, SOUPS, Recipe, Survey, recipe_for, surveying
from ...engine.scenario import Part, Scenario
from ...engine.seeds.placing import GENERATIONS
from ...engine.seeds.soups import MIRRORS
from ...engine.symmetry_groups import groups
from ..console import Report, table, with_progress
from ..output import add_output, output_of
from ..searching import SAVED_AS, add_jobs, check_saving, check_top, refuse_unused, save_scenario, species_data, workers

ROWS = 20
FATES = ("died", "settled", "grew", "unsettled")


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("rule", metavar="RULE", help='such as 4555 or "FCC 3333"')
    parser.add_argument("--definition", action="store_true", help="is growth bounded, and do gliders appear?")
    parser.add_argument("-n", "--soups", type=int, metavar="N", help=f"how many (default: {SOUPS:,})")
    parser.add_argument("--size", type=int, metavar="N", help=f"the side of each (default: {SIZE})")
    parser.add_argument("--density", type=float, metavar="D", help=f"from 0 to 1 (default: {DENSITY})")
    parser.add_argument("--symmetry", metavar="S", help=f"any, polar, groups such as C4v, or {', '.join(MIRRORS)}")
    parser.add_argument("--groups", action="store_true", help="run no survey, but list the symmetry groups")
    parser.add_argument("--seed", type=int, default=0, metavar="N", help="another seed gives other soups")
    parser.add_argument("--limit", type=int, metavar="N", help=f"generations to wait (default: {DEFAULT_LIMIT:,})")
    parser.add_argument("--budget", type=int, metavar="N", help="cells at which a soup counts as growing")
    parser.add_argument("--top", type=int, metavar="N", help=f"rows besides gliders (default: {ROWS}, or all as JSON)")
    parser.add_argument("--pick", type=int, metavar="NO", help="run no survey, but save the soup with this number")
    add_jobs(parser)
    add_output(parser, f"save the soup of --pick, or else the first to leave a glider, as {SAVED_AS}")


def execute(args: Namespace) -> Report:
    rule, output = Rule.parse(args.rule), output_of(args)
    if args.groups:
        rows = [(one.name, len(one.symmetries), "yes" if one.is_polar else "") for one in groups(rule.lattice)]
        return Report(table(("Group", "Symmetries", "Polar"), rows), {"groups": [name for name, *_ in rows]})
    if args.definition:
        unused = dict.fromkeys(("size", "density", "symmetry", "limit", "budget", "pick", "output", "top"))
        refuse_unused(args, unused, "--definition chooses its own soups, so it takes no")
        with workers(args.jobs) as executor:
            return _evidence_report(with_progress("Examining", examining(rule, args.soups, args.seed, executor)))
    if output:
        check_saving(output)
    check_top(args.top, 0)
    soups, limit = SOUPS if args.soups is None else args.soups, args.limit
    recipe = recipe_for(rule, args.size, args.density, args.seed, args.symmetry or "none")
    if args.pick is not None:
        if not output:
            raise LifeError("--pick saves a soup, so it needs -o FILE")
        unused = {"soups": None, "limit": None, "budget": None, "top": None, "jobs": 1}
        refuse_unused(args, unused, "--pick runs no survey, so it takes no")
        save_scenario(output, _soup_scenario(recipe, args.pick))
        return Report(f"Saved soup {args.pick} as {output}", {"soup": args.pick, "output": str(output)})
    with workers(args.jobs) as executor:
        found = with_progress("Surveying", surveying(recipe, soups, limit, args.budget, executor))
    report = _survey_report(found, ROWS if args.top is None and not args.json else args.top)
    if output:
        if not found.gliders:
            raise LifeError("No soup left a glider, so none was saved. Choose one with --pick")
        number = min(found.first[species] for species in found.gliders)
        save_scenario(output, _soup_scenario(recipe, number))
        return Report(f"{report.text}\nSaved soup {number} as {output}", report.data | {"output": str(output)})
    return report


def _soup_scenario(recipe: Recipe | GroupRecipe, number: int) -> Scenario:
    credit = f"Life3D's soup survey: size {recipe.size}, density {recipe.density}, seed {recipe.seed}"
    if recipe.symmetry != "none":
        credit += f", symmetry {recipe.symmetry}"
    parts, world = (Part("Soup", recipe.soup(number)),), World(recipe.rule)
    return Scenario(parts=parts, world=world, generations=GENERATIONS, title=f"Soup {number}", credit=credit)


def _fates(found: Survey) -> dict[str, Any]:
    recipe = {key: getattr(found.recipe, key) for key in ("size", "density", "symmetry", "seed")}
    return recipe | {key: getattr(found, key) for key in ("soups", *FATES, "with_gliders")}


def _survey_report(found: Survey, top: int | None) -> Report:
    """The `top` most common species, or all of them, and every glider."""
    ranked = found.species.most_common()
    shown = [
        (species, count) for place, (species, count) in enumerate(ranked) if top is None or place < top or species.speed
    ]
    listing = [
        species_data(species) | {"count": count, "soups": found.found_in[species], "first": found.first[species]}
        for species, count in shown
    ]
    rows = [
        (
            count,
            found.found_in[species],
            found.first[species],
            species.population,
            species.name or species.code,
            species.description,
        )
        for species, count in shown
    ]
    recipe = found.recipe
    kind = f"of side {recipe.size}" if isinstance(recipe, Recipe) else f"in {len(recipe.groups)} symmetry groups"
    density = "" if recipe.density is None else f" at density {recipe.density}"
    lines = [f"Rule {recipe.rule}: {found.soups:,} soups {kind}{density}"]
    lines.append(", ".join(f"{getattr(found, fate):,} {fate}" for fate in FATES))
    lines[-1] += f"; {found.with_gliders:,} left a glider"
    if rows:
        lines += ["", table(("Count", "Soups", "First", "Cells", "Species", "Kind"), rows)]
    if len(ranked) > len(rows):
        lines.append(f"... and {len(ranked) - len(rows):,} rarer; --top shows them")
    return Report("\n".join(lines), {"rule": str(recipe.rule), **_fates(found), "species": listing})


def _evidence_report(evidence: Evidence) -> Report:
    trials, gliders = [_fates(found) for found in evidence.surveys], evidence.gliders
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
        f"Definition 1, as evidence and not as proof: {evidence.rule} {evidence.verdict}",
    ]
    data = {key: getattr(evidence, key) for key in ("verdict", "bounded", "soups", "grew", "unsettled", "with_gliders")}
    data |= {"rule": str(evidence.rule), "gliders": [species_data(species) for species in gliders], "trials": trials}
    return Report("\n".join(lines), data)
