"""The options that stand for a preset's [view], such as `--look`."""

import re
from argparse import ArgumentParser, ArgumentTypeError, BooleanOptionalAction, Namespace
from dataclasses import replace
from pathlib import Path

from ..engine import LifeError
from ..engine.hints import CHOICES, ViewHints
from ..engine.scenario import Scenario

_SWITCHES = {
    "captions": "show the title, the rule and the generation",
    "loop": "end on the picture that the film begins with",
    "bonds": "join touching cells",
    "stack": "pile up a 2D run, with time as height",
    "blur": "motion blur, at good and final quality",
    "flash": "mark each impact with a flash",
    "sheets": "show barriers as sheets, and not as cells",
    "realize": "make the cells real mesh, for modifiers of your own",
    "orthographic": "film without perspective",
    "counts": "write each cell's number of neighbours on it",
    "rule_card": "show the rule in words and as a picture of counts",
    "labels": "name each object, with a label that travels with it",
    "legend": "say what the colours mean",
    "graph": "draw the population as it grows",
}
_NUMBERS = {
    "frames": (float, "frames per generation"),
    "trails": (int, "generations for which a dead cell leaves a mark"),
    "cutaway": (float, "how deep to cut a corner out, from 0 to 1"),
    "ribbons": (int, "generations for which a glider's path shows"),
    "skin_detail": (float, "the size of the skin's faces, in sites"),
    "slow_motion": (float, "how many times slower the impact is"),
    "hold_start": (int, "frames for which the film waits at its start"),
    "hold_end": (int, "frames for which it waits at its end"),
    "duration": (int, "fit the run to this many frames"),
    "depth_of_field": (float, "how much to blur what is nearer or further than the action, from 0 to 1"),
    "explode": (float, "pull the layers apart, by this many sites"),
    "caption_size": (float, "the captions' size; 1 is usual"),
}
_TEXTS = {
    "brand": 'one or two colours to make a palette from, such as "#ff6600 #003366"',
    "colours": "a colour for each part of the seed, written in the same way",
    "heading": "the captions' first line; default: the title",
    "subheading": "their second line; default: the rule",
    "counter": "the word before the generation; empty for no counter",
}
# How TrueType, OpenType, their collections and web forms, and Type 1 begin.
_FONT_SIGNATURES = (b"\0\1\0\0", b"true", b"OTTO", b"ttcf", b"wOFF", b"wOF2", b"\x80\1", b"%!")


def _site(text: str) -> list[int]:
    """For argparse. Two numbers are a site in the plane z = 0."""
    if not re.fullmatch(r"[(\[]?\s*[-+]?\d{1,18}([\s,]+[-+]?\d{1,18}){1,2}\s*[)\]]?", text.strip()):
        raise ArgumentTypeError(f"a site is whole numbers such as 0,2,-1, not {text[:40]}")
    return [*map(int, re.findall(r"[-+]?\d+", text)), 0][:3]


def add_view_options(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("view")
    for name, values in CHOICES.items():
        group.add_argument(f"--{name}", choices=[value for value in values if value != "object"])
    for name, (number_type, meaning) in _NUMBERS.items():
        group.add_argument(f"--{name.replace('_', '-')}", type=number_type, metavar="N", help=meaning)
    for name, meaning in _TEXTS.items():
        group.add_argument(f"--{name}", metavar="TEXT", help=meaning)
    group.add_argument(
        "--explain",
        nargs="?",
        const=True,
        type=_site,
        metavar="X,Y,Z",
        help="show why one site lives or dies; alone, it chooses one. Write --explain=-1,0,2 before a minus",
    )
    group.add_argument(
        "--phases",
        nargs="?",
        const="",
        metavar="LIST",
        help='a figure of generations, such as "0-4"; alone, one period',
    )
    group.add_argument("--font", metavar="FILE", help="a font for the captions, such as a .ttf or .otf")
    for name, meaning in _SWITCHES.items():
        group.add_argument(f"--{name.replace('_', '-')}", action=BooleanOptionalAction, help=meaning)


def with_view_options(scenario: Scenario, args: Namespace) -> Scenario:
    """The scenario with the view options that were given, such as `--look`, over its own."""
    options = {name: getattr(args, name) for name in (*CHOICES, *_NUMBERS, *_TEXTS, *_SWITCHES, "explain")}
    given = {name: value for name, value in options.items() if value is not None}
    if args.brand:
        given.setdefault("palette", "brand")
    if font := scenario.view.font if args.font is None else args.font:
        given["font"] = str(_checked_font(Path(font).expanduser()))
    elif args.font is not None:
        given["font"] = ""
    scenario = replace(scenario, view=ViewHints.of(scenario.view.stated() | given))
    if args.stack and not scenario.world.rule.lattice.flat:
        raise LifeError(f"--stack is for 2D rules, and {scenario.world.rule.name} is not one")
    return scenario


def _checked_font(path: Path) -> Path:
    """As a whole path, since Blender runs in another folder."""
    if not path.is_file():
        raise LifeError(f"The font file {path} does not exist")
    with path.open("rb") as file:
        if not file.read(4).startswith(_FONT_SIGNATURES):
            raise LifeError(f"{path} is not a font. Use a .ttf, .otf, .woff or .woff2 file")
    return path.absolute()
