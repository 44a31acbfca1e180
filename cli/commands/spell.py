"""Write a text with gliders, which collide in pairs and leave it standing."""

import sys
from argparse import ArgumentParser, Namespace

from ...engine import World
from ...engine.lab.construction import construction_job
from ...engine.seeds.lettering import dots_of
from ..console import Report, under, with_progress
from ..film import add_film_options
from ..output import add_output
from ..results import checked_output, save_or_film
from ..searching import SAVED_AS, species_data


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("texts", nargs="+", metavar="TEXT", help=r"\n starts a new line; several are built in turn")
    parser.add_argument("--rule", default="5766", help="default: 5766")
    parser.add_argument("--order", default="sweep", help="sweep, centre, random or together (default: sweep)")
    parser.add_argument("-g", "--generations", type=int, metavar="N", help="how long building one text should take")
    parser.add_argument("--seed", type=int, default=0, metavar="N", help="another gives other gliders (default: 0)")
    parser.add_argument("--erase", action="store_true", help="erase the last text too, leaving nothing")
    add_output(parser, f"film it (.mp4, .webm, .png), or save it as {SAVED_AS}")
    add_film_options(parser)


def execute(args: Namespace) -> Report:
    output, world = checked_output(args), World(args.rule)
    texts = [text.replace(r"\n", "\n") for text in args.texts]
    shapes = [dots_of(text) for text in texts]
    job = construction_job(
        shapes, world, order=args.order, generations=args.generations, seed=args.seed, erase=args.erase
    )
    built = with_progress("Planning", job)
    if built.note:
        print(f"life3d: {built.note}", file=sys.stderr)
    if output or args.blend:
        save_or_film(built.scenario(", ".join(" ".join(text.split()) for text in texts)), args)
    dots = sum(map(len, shapes))
    lines = [
        f"{under(world.rule)}: {built.gliders:,} gliders build {'and erase ' if args.erase else ''}"
        f"{dots:,} dots by generation {built.settled:,}",
        f"Dot: {built.dot}, at a pitch of {built.pitch}",
        *(f"Saved as {path}" for path in (output, args.blend) if path),
    ]
    data = {"rule": str(world.rule), "dots": dots, "dot": species_data(built.dot), "start": built.start.cells.tolist()}
    data |= {key: getattr(built, key) for key in ("gliders", "pitch", "settled", "standing", "bounds", "note")}
    return Report("\n".join(lines), data)
