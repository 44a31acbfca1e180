"""The reports of surveys and hunts, which a saved tally gives too."""

from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from ..engine.analysis.motion import Kind
from ..engine.display.tables import counted, table
from ..engine.lab.finds import finds_in
from ..engine.lab.hunt import ranked
from ..engine.lab.soup_series import Recipe
from ..engine.lab.survey_results import COUNTS, Survey, record_job
from .console import Report, under, with_progress
from .searching import species_data

ROWS = 20
FATES = ("died", "settled", "grew", "unsettled")


def add_tally(parser: ArgumentParser) -> None:
    parser.add_argument("--tally", type=Path, metavar="FILE", help="keep what is found here, and resume from it")


def fates_data(found: Survey) -> dict[str, Any]:
    recipe = {key: getattr(found.recipe, key) for key in ("size", "density", "symmetry", "seed")}
    return recipe | {key: getattr(found, key) for key in COUNTS}


def survey_report(surveys: list[Survey], top: int | None) -> Report:
    """For one survey with each of some seeds: the `top` commonest species or all, and all that travel or fire."""
    recipe, several = surveys[0].recipe, len(surveys) > 1
    total = Survey(recipe)
    for found in surveys:
        total.add(found)
    commonest = sorted(total.species.items(), key=lambda row: (-row[1], total.first[row[0]], row[0].code))
    listing, rows = [], []
    for place, (species, count) in enumerate(commonest):
        if top is None or place < top or species.kind not in (Kind.STILL, Kind.OSCILLATOR):
            first, seed = next((one.first[species], one.recipe.seed) for one in surveys if species in one.first)
            soups = total.found_in[species]
            listing.append(species_data(species) | {"count": count, "soups": soups, "first": first, "seed": seed})
            where = (seed, first) if several else (first,)
            rows.append((count, soups, *where, species.population, species.name or species.code, species.description))

    kind = (
        f"of side {recipe.size}"
        if isinstance(recipe, Recipe)
        else f"in {counted(len(recipe.groups), 'symmetry group')}"
    )
    density = "" if recipe.density is None else f" at density {recipe.density}"
    lines = [f"{under(recipe.rule)}: {total.soups:,} soups {kind}{density}"]
    lines.append(", ".join(f"{getattr(total, fate):,} {fate}" for fate in FATES))
    lines[-1] += f"; {total.with_gliders:,} left a glider"
    if longest := _longest_life(surveys):
        of_seed = f" of seed {longest['seed']}" if several else ""
        lines.append(
            f"Longest life: {counted(longest['generations'], 'generation')}, by soup {longest['soup']}{of_seed}"
        )
    if rows:
        where_heading = ("Seed", "First") if several else ("First",)
        lines += ["", table(("Count", "Soups", *where_heading, "Cells", "Species", "Kind"), rows)]
    if len(commonest) > len(rows):
        lines.append(f"... and {len(commonest) - len(rows):,} rarer; --top shows them")
    data = {"rule": str(recipe.rule), **fates_data(total), "seeds": [found.recipe.seed for found in surveys]}
    return Report("\n".join(lines), data | {"longest": longest, "species": listing})


def _longest_life(surveys: list[Survey]) -> dict[str, int] | None:
    records = [(with_progress("Timing", record_job(found)), found.recipe.seed) for found in surveys]
    known = [{"generations": one.generations, "soup": one.soup, "seed": seed} for one, seed in records if one]
    return max(known, key=lambda record: record["generations"], default=None)


def hunt_report(surveys: list[Survey], top: int | None) -> Report:
    """`surveys` are of all the rules that were tried."""
    best = ranked(surveys)
    wild = sum(not found.soups for found in surveys)
    gliding, firing = sum(bool(found.gliders) for found in best), sum(bool(found.guns) for found in best)
    lines = [f"{counted(len(surveys), 'rule')}: {wild:,} grew too readily, {gliding:,} had gliders, {firing:,} guns"]
    rows = [
        (
            place,
            str(found.recipe.rule),
            len(found.guns),
            len(found.puffers),
            len(found.gliders),
            found.grew,
            found.soups,
        )
        for place, found in enumerate(best[:top], start=1)
    ]
    if rows:
        rows_with_best = [(*row, finds_in(found)[0].title) for row, found in zip(rows, best, strict=False)]
        lines += ["", table(("No", "Rule", "Guns", "Puffers", "Gliders", "Grew", "Soups", "Best"), rows_with_best)]
    if len(best) > len(rows):
        lines.append(f"... and {len(best) - len(rows):,} more; --top shows them")
    return Report("\n".join(lines), {"tried": len(surveys), "rules": [_rule_data(found) for found in best[:top]]})


def _rule_data(found: Survey) -> dict[str, Any]:
    listing = [species_data(one) | {"soups": found.found_in[one], "first": found.first[one]} for one in found.species]
    return {"rule": str(found.recipe.rule), **fates_data(found), "species": listing}
