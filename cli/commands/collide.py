"""List every way in which a glider can hit a glider, an oscillator or a still life."""

from argparse import ArgumentParser, Namespace
from collections import Counter
from pathlib import Path
from typing import Any

from ...engine import LifeError, Pattern, Rule, World, presets
from ...engine.display.tables import table
from ...engine.document import Document
from ...engine.lab.encounters import ORDERS, Collision, Outcome, colliding, grouped
from ...engine.lab.encounters.named_bodies import named_bodies
from ...engine.lab.encounters.search import BUDGET, DEFAULT_LIMIT
from ...engine.library.sources import as_scenario
from ...engine.scenario import Scenario
from ..console import Report, under, with_progress
from ..film import add_film_options
from ..output import add_output
from ..results import checked_output, save_or_film
from ..searching import SAVED_AS, add_jobs, check_top, species_data, workers
from ..source import STANDARD_INPUT, open_named, scenario_with_notes

ROWS = 20


def configure(parser: ArgumentParser) -> None:
    what = (
        "a preset, a file (- for standard input), one part of either as SOURCE:PART, or a named object such as blinker"
    )
    parser.add_argument("a", metavar="A", help=what)
    parser.add_argument("b", metavar="B", help="likewise")
    parser.add_argument("--rule", help="the rule, if neither A nor B has one or to use another")
    outcomes = [outcome.value for outcome in Outcome]
    parser.add_argument("--outcome", choices=outcomes, action="append", help="only this outcome; may be repeated")
    parser.add_argument("--leaves", metavar="TEXT", default="", help="only if the Leaves column holds this text")
    parser.add_argument("--min-duration", type=int, default=0, metavar="N", help="only if it lasts N generations")
    parser.add_argument("--sort", choices=ORDERS, default="interest", help="largest first (default: interest)")
    parser.add_argument("--all", action="store_true", help="a row for every collision, not one for each ending")
    parser.add_argument("--top", type=int, metavar="N", help=f"how many rows (default: {ROWS}, or all as JSON)")
    parser.add_argument("--pick", type=int, metavar="NO", help="only the collision with this number")
    parser.add_argument("--limit", type=int, default=DEFAULT_LIMIT, metavar="N", help="generations to wait for each")
    parser.add_argument("--budget", type=int, default=BUDGET, metavar="N", help="cells that each may gain")
    add_jobs(parser)
    add_output(parser, f"film the first one listed (.mp4, .webm, .png), or save it as {SAVED_AS}")
    add_film_options(parser)


def execute(args: Namespace) -> Report:
    output = checked_output(args)
    check_top(args.top, 1)
    rule, a, b = _rule_and_patterns(args)
    with workers(args.jobs) as executor:
        hits = with_progress("Searching", colliding(a, b, World(rule), args.limit, args.budget, executor))
    numbers = {id(hit): number for number, hit in enumerate(hits, 1)}
    if args.pick is not None and not 1 <= args.pick <= len(hits):
        raise LifeError(f"The collisions are numbered 1 to {len(hits):,}, so there is no {args.pick}")
    chosen = [hit for hit in hits if _passes_filters(hit, args) and args.pick in (None, numbers[id(hit)])]
    chosen.sort(key=ORDERS[args.sort], reverse=True)
    if not chosen and (output or args.blend):
        raise LifeError("No collision is left by these filters, so there is nothing to save")
    if output or args.blend:
        save_or_film(chosen[0].scenario(), args)
    if args.json:
        common = {"rule": str(rule)}
        return Report("", [{"number": numbers[id(hit)]} | common | _collision_data(hit) for hit in chosen[: args.top]])
    groups = [[hit] for hit in chosen] if args.all else grouped(chosen)
    rows = [(numbers[id(hit)], hit.label, hit.duration, hit.peak, len(rest), hit.leaves) for hit, *rest in groups]
    lines, top = [_summary(hits, rule), ""], args.top or ROWS
    lines.append(table(("No.", "Outcome", "Lasts", "Peak", "Alike", "Leaves"), rows[:top]) if rows else "None matches.")
    if len(rows) > top:
        lines.append(f"... and {len(rows) - top:,} more; --top shows them")
    lines += [f"Saved no. {rows[0][0]} as {path}" for path in (output, args.blend) if path]
    return Report("\n".join(lines), None)


def _rule_and_patterns(args: Namespace) -> tuple[Rule, Pattern, Pattern]:
    """Once the rule is known, a name means that rule's object, even if another rule has a preset so called."""
    texts = sorted({args.a: 0, args.b: 0}, key=lambda text: not _is_source(text))
    rule, found = None if args.rule is None else _typed_rule(args.rule, texts[0]), {}
    for text in texts:
        names = {_name_key(name): body for name, body in named_bodies(rule).items()} if rule else {}
        if _name_key(text) in names:
            found[text] = names[_name_key(text)].phases[0]
            continue
        if not _is_source(text) and (names or not rule):
            others = f"Rule {rule.name} has: {', '.join(names)}" if rule else "For a named object, add --rule"
            raise LifeError(f'"{text}" is no preset, file or named object. {others}')
        scenario, found[text] = _open_part(text, rule, overriding=args.rule is not None)
        if rule and rule != (other := scenario.world.rule):
            raise LifeError(f"One runs under {rule.name} and the other under {other.name}: choose with --rule")
        rule = rule or scenario.world.rule
    assert rule
    return rule, found[args.a], found[args.b]


def _typed_rule(text: str, source: str) -> Rule:
    """A preset or a file may settle whether the text is a 2D or a 3D rule."""
    if not _is_source(source):
        return Rule.parse(text)
    return as_scenario(open_named(_source_and_part(source)[0]), text)[0].world.rule


def _name_key(name: str) -> str:
    return "-".join(name.lower().replace("'", "").replace("-", " ").split())


def _is_source(text: str) -> bool:
    return any(
        name == STANDARD_INPUT or name in presets.names() or Path(name).suffix or Path(name).is_file()
        for name in (text, _source_and_part(text)[0])
    )


def _source_and_part(text: str) -> tuple[str, str]:
    """A colon may also belong to a path, as in C:\\gun.rle."""
    source, _, part = text.rpartition(":")
    return (source, part) if len(source) > 1 and not Path(text).exists() else (text, "")


def _open_part(text: str, rule: Rule | None, overriding: bool) -> tuple[Scenario, Pattern]:
    """Unless `overriding`, `rule` is only for a file that names none."""
    source, wanted = _source_and_part(text)
    opened = open_named(source)
    needs_rule = overriding or (isinstance(opened, Document) and not opened.rule)
    scenario = scenario_with_notes(source, opened, rule if needs_rule else None)
    if not wanted:
        return scenario, scenario.pattern
    for number, part in enumerate(scenario.parts, 1):
        if _name_key(wanted) in (_name_key(part.name), str(number)):
            return scenario, part.pattern
    raise LifeError(f'{source} has no part "{wanted}", only: {", ".join(part.name for part in scenario.parts[:12])}')


def _passes_filters(hit: Collision, args: Namespace) -> bool:
    fits = hit.outcome in (args.outcome or Outcome) and hit.duration >= args.min_duration
    return fits and (not args.leaves or args.leaves.lower() in hit.leaves.lower())


def _summary(hits: list[Collision], rule: Rule) -> str:
    ways: Counter[Outcome] = Counter()
    for hit in hits:
        ways[hit.outcome] += hit.ways
    shares = ", ".join(f"{count / ways.total():.1%} {outcome}" for outcome, count in ways.most_common())
    heading = f"{under(rule)}: {len(hits):,} distinct collisions"
    return f"{heading} of {ways.total():,} in all\n{shares}" if hits else heading


def _collision_data(hit: Collision) -> dict[str, Any]:
    data: dict[str, Any] = {"leaves": hit.leaves}
    data |= {key: getattr(hit, key) for key in ("outcome", "impact", "settled", "peak", "ways", "interest", "gliders")}
    data["census"] = [species_data(species) | {"count": count} for species, count in hit.census.items()]
    data["start"] = hit.start.cells.tolist()
    return data | ({"states": hit.start.states.tolist()} if hit.world.rule.states > 2 else {})
