"""Have a SAT solver make a glider, an oscillator, or a still life that contains a shape."""

import re
from argparse import SUPPRESS, ArgumentParser, ArgumentTypeError, Namespace
from dataclasses import replace

from ...engine import LifeError, Rule, World
from ...engine.display.tables import table
from ...engine.hints import ViewHints
from ...engine.lab.design.periodic import Design, Wanted, designing
from ...engine.lab.design.solving import SECONDS
from ...engine.lab.design.still import MARGIN, SIDES, WantedStill, supporting
from ...engine.lattices import Vector, vector
from ...engine.scenario import Part, Scenario
from ..console import Report, under, with_progress
from ..film import add_film_options
from ..output import add_output
from ..results import checked_output, save_or_film
from ..sat import Glucose
from ..searching import SAVED_AS, species_data
from ..source import load_source

CREDIT = "Life3D's design search"
GENERATIONS = 24  # at least, in a saved design
_MORE_TIME = "Try more --seconds, or give the search less room"


def configure(parser: ArgumentParser) -> None:
    kinds = parser.add_subparsers(required=True, metavar="KIND", dest="kind")
    glider = kinds.add_parser("glider", help="one of a given period, move and symmetry")
    glider.add_argument("--move", type=_move, required=True, metavar="X,Y,Z", help="in one period, such as 1,1,0")
    oscillator = kinds.add_parser("oscillator", help="one of a given period and symmetry")
    oscillator.set_defaults(move=(0, 0, 0))
    for each in (glider, oscillator):
        _add_periodic_options(each)
    still = kinds.add_parser("still", help="a still life that contains a given shape")
    _add_still_options(still)
    for each in (glider, oscillator, still):
        each.add_argument("--symmetry", default="any", metavar="GROUP", help="as for `survey` (default: any)")
        each.add_argument("--seconds", type=float, default=SECONDS, metavar="S", help=f"at most (default: {SECONDS})")
        each.add_argument("--json", action="store_true", default=SUPPRESS, help="print the result as JSON")
        add_output(each, f"film the last one found (.mp4, .webm, .png), or save it as {SAVED_AS}")
        add_film_options(each)


def _add_periodic_options(parser: ArgumentParser) -> None:
    parser.add_argument("rule", metavar="RULE", help='such as 4555 or "FCC 3333"')
    parser.add_argument("--period", type=int, required=True, metavar="N", help="in generations")
    parser.add_argument("--box", type=_sides, default=Wanted.box, metavar="XxYxZ", help="for every phase (default: 7)")
    parser.add_argument("--start", type=_sides, metavar="XxYxZ", help="a smaller box for the first phase")
    parser.add_argument("--max-cells", type=int, metavar="N", help="in the first phase")
    parser.add_argument("--glide", action="store_true", help="half a period on, it is mirrored or turned")
    parser.add_argument("--count", type=int, default=1, metavar="N", help="how many different ones (default: 1)")


def _add_still_options(parser: ArgumentParser) -> None:
    parser.add_argument("source", metavar="SOURCE", help="the shape: a preset's name or a pattern file")
    parser.add_argument("--rule", help="default: the source's own")
    parser.add_argument("--margin", type=int, default=MARGIN, metavar="N", help=f"around the shape (default: {MARGIN})")
    parser.add_argument("--bare", choices=SIDES, help="add cells only behind the shape's first plane on this side")
    parser.add_argument("--max-cells", type=int, metavar="N", help="that may be added")


def _move(text: str) -> Vector:
    if not re.fullmatch(r"-?\d{1,6}(, ?-?\d{1,6}){1,2}", text):
        raise ArgumentTypeError(f'a move is written as 1,1,0, not "{text:.40}"')
    return vector([*text.split(","), 0][:3])


def _sides(text: str) -> Vector:
    if not re.fullmatch(r"\d{1,6}(x\d{1,6}){0,2}", text):
        raise ArgumentTypeError(f'a box is written as 5x8x8, or as 8 for a cube, not "{text:.40}"')
    sides = text.split("x")
    return vector(sides * 3 if len(sides) == 1 else [*sides, 1][:3])


def execute(args: Namespace) -> Report:
    output = checked_output(args)
    report, scenario = _still(args) if args.kind == "still" else _periodic(args)
    if not (output or args.blend):
        return report
    if not scenario:
        raise LifeError(f"Nothing was saved. {report.text}")
    save_or_film(scenario, args)
    saved = [f"Saved as {path}" for path in (output, args.blend) if path]
    return Report("\n".join([report.text, *saved]), report.data)


def _verdict(found: bool, out_of_time: bool) -> str:
    return "found" if found else "out of time" if out_of_time else "none"


def _periodic(args: Namespace) -> tuple[Report, Scenario | None]:
    if args.kind == "glider" and not any(args.move):
        raise LifeError("A glider moves. For one that stays in place, use `life3d design oscillator`")
    options = {name: getattr(args, name) for name in ("period", "box", "start", "symmetry", "glide", "max_cells")}
    wanted = Wanted(rule=Rule.parse(args.rule), displacement=args.move, count=args.count, **options)
    designs = with_progress("Time used", designing(wanted, Glucose, args.seconds))
    found, lines = designs.found, []
    if found:
        lines.append(table(("Cells", "Species", "Kind", "Symmetry"), map(_row, found)))
    if designs.out_of_time:
        others = "Others" if found else "One"
        lines.append(f"Ran out of time after {args.seconds:g} s. {others} may still be in this box. {_MORE_TIME}")
    elif len(found) < wanted.count:
        lines.append(f"There is {'no other' if found else 'none'} in this box{_conditions(args)}")
    listing = [
        species_data(each.species)
        | {"displacement": args.move, "symmetry": each.symmetry, "glide": each.glide}
        | {"cells": each.pattern.cells.tolist()}
        for each in found
    ]
    data = {"rule": str(wanted.rule), "verdict": _verdict(bool(found), designs.out_of_time)}
    report = Report("\n".join(lines), data | {"out_of_time": designs.out_of_time, "designs": listing})
    return report, _periodic_scenario(found[-1]) if found else None


def _row(design: Design) -> tuple[object, ...]:
    species, symmetry = design.species, design.symmetry + (" with a glide" if design.glide else "")
    return species.population, species.name or species.code, species.description, symmetry


def _conditions(args: Namespace) -> str:
    """What else was asked for, and may be why there is none."""
    given = [f"--{name.replace('_', '-')}" for name in ("start", "glide", "bare", "max_cells") if vars(args).get(name)]
    given += ["--symmetry"] if args.symmetry != "any" else []
    return f", with that {' and '.join(given)}" if given else ""


def _periodic_scenario(design: Design) -> Scenario:
    species = design.species
    title = str(species)[:1].upper() + str(species)[1:]
    return Scenario(
        parts=(Part(title, design.pattern),),
        world=World(species.rule),
        generations=species.period * max(2, -(-GENERATIONS // species.period)),
        title=title,
        credit=CREDIT,
        view=ViewHints(camera="follow" if species.speed else None),
    )


def _still(args: Namespace) -> tuple[Report, Scenario | None]:
    source = load_source(args.source, args.rule)
    shape, rule = source.pattern, source.world.rule
    options = {name: getattr(args, name) for name in ("margin", "bare", "symmetry", "max_cells")}
    still = with_progress(
        "Time used", supporting(WantedStill(rule=rule, shape=shape, **options), Glucose, args.seconds)
    )
    data = {"rule": str(rule), "verdict": _verdict(still.support is not None, still.out_of_time)}
    if still.out_of_time:
        return Report(f"Ran out of time after {args.seconds:g} s. There may still be one. {_MORE_TIME}", data), None
    if still.support is None:
        return Report(f"There is none within a margin of {args.margin}{_conditions(args)}", data), None
    text = f"{under(rule)}: {len(still.support):,} more cells hold these {len(shape):,} still"
    text += f" (symmetry {still.symmetry})"
    cells = {"shape": shape.cells.tolist(), "support": still.support.cells.tolist()}
    scenario = replace(
        source.without_story(),
        parts=(Part("Shape", shape), *([Part("Support", still.support)] if still.support else [])),
        world=World(rule),
        generations=GENERATIONS,
        credit="; ".join(filter(None, [source.credit, f"held still by {CREDIT}" if source.credit else CREDIT])),
        view=ViewHints(colour="part"),
    )
    return Report(text, data | {"symmetry": still.symmetry} | cells), scenario
