"""Filming a scenario from the command line, for any command that offers it."""

import re
import shutil
from argparse import ArgumentParser, Namespace
from dataclasses import replace
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory

from ..addon.render.order import QUALITIES, VIDEOS, Order
from ..addon.render.process import filming, working
from ..addon.view import CHOICES, View
from ..engine import LifeError, archive
from ..engine.scenario import Scenario
from . import blender
from .console import with_progress

MAX_SIDE = 16_384
_SWITCHES = {
    "captions": "show the title, the rule and the generation",
    "loop": "film whole periods of an oscillator or a glider",
    "bonds": "join touching cells",
    "stack": "pile up a 2D run, with time as height",
    "blur": "motion blur, at good and final quality",
}
_NUMBERS = {
    "frames": (float, "frames per generation"),
    "trails": (int, "generations for which a dead cell leaves a mark"),
    "cutaway": (float, "how deep to cut a corner out, from 0 to 1"),
}


def add_film_options(parser: ArgumentParser) -> None:
    """The command itself adds `-o` as `output`, and `--force`."""
    group = parser.add_argument_group("film")
    group.add_argument("--quality", choices=QUALITIES, default="draft", help="default: draft")
    group.add_argument("--size", default="960x540", metavar="WxH", help="in pixels; default: 960x540")
    group.add_argument("--blend", type=Path, metavar="FILE", help="save the scene too; without -o, only that")
    group.add_argument("--transparent", action="store_true", help="leave out the backdrop; not for MP4")
    group.add_argument("--at", type=int, metavar="N", help="the generation of a still")
    for name, values in CHOICES.items():
        group.add_argument(f"--{name}", choices=[value for value in values if value != "object"])
    for name, (kind, meaning) in _NUMBERS.items():
        group.add_argument(f"--{name}", type=kind, metavar="N", help=meaning)
    for name, meaning in _SWITCHES.items():
        group.add_argument(f"--{name}", action="store_const", const=True, help=meaning)


def with_film_options(scenario: Scenario, args: Namespace) -> Scenario:
    """The scenario with the view options that were given, such as `--look`, over its own."""
    options = {name: getattr(args, name) for name in (*CHOICES, *_NUMBERS, *_SWITCHES)}
    given = {name: value for name, value in options.items() if value is not None}
    scenario = replace(scenario, view={**scenario.view, **given})
    View.of(scenario)
    if args.stack and not scenario.world.rule.lattice.flat:
        raise LifeError(f"--stack is for 2D rules, and {scenario.world.rule} is not one")
    return scenario


def film(scenario: Scenario, args: Namespace) -> list[Path]:
    """Write `args.output` and `args.blend`, if set. The same command resumes an interrupted film."""
    scenario = with_film_options(scenario, args)
    scenario.world.check(scenario.pattern)
    output = Path(args.output).absolute() if args.output else None
    if scenario.generations < 0:
        raise LifeError("Generations cannot be negative")
    if args.at is not None and not 0 <= args.at <= scenario.generations:
        raise LifeError(f"--at must be a generation from 0 to {scenario.generations}")
    moment = str(args.at) if args.at is not None else "best" if output and output.suffix.lower() == ".png" else "0"
    staging, packed = (*_size(args.size, output), moment), archive.pack(scenario)
    program = blender.find()
    recipe = sha256(packed + repr((staging, program, _release())).encode()).hexdigest()
    order = Order(output, args.quality, args.transparent, args.force, recipe=recipe) if output else None
    if order:
        order.check()
    if args.blend and args.blend.exists() and not args.force:
        raise LifeError(f"{args.blend} exists. Choose another name, or replace it with --force")

    with TemporaryDirectory() as folder:
        source, blend = Path(folder, "scenario.npz"), Path(folder, "scene.blend")
        source.write_bytes(packed)
        with_progress("Simulating", working(program, "stage", str(source), str(blend), *staging, factory=True))
        if args.blend:
            args.blend.parent.mkdir(parents=True, exist_ok=True)
            partial = args.blend.with_name(f".{args.blend.name}.life3d")
            shutil.copyfile(blend, partial)
            partial.replace(args.blend)
        if order:
            earlier = Order.unfinished(order.output)
            if earlier and replace(earlier, overwrite=order.overwrite) == order:
                order = replace(earlier, overwrite=order.overwrite)
            else:
                order.begin()
                shutil.copyfile(blend, order.blend)
            order.save()
    if order:
        with_progress("Rendering", filming(program, order, factory=False))
    return [path for path in (output, args.blend and args.blend.absolute()) if path]


def _size(text: str, output: Path | None) -> tuple[str, str]:
    match = re.fullmatch(r"\s*(\d{1,9})\s*[x\u00d7]\s*(\d{1,9})\s*", text.lower())
    if not match or not all(4 <= int(side) <= MAX_SIDE for side in match.groups()):
        raise LifeError(f"--size is a width and a height from 4 to {MAX_SIDE:,} pixels, such as 1280x720, not {text}")
    if output and output.suffix.lower() in VIDEOS and any(int(side) % 2 for side in match.groups()):
        raise LifeError(f"A video needs an even width and height, not {text}")
    return match[1], match[2]


def _release() -> str:
    return (Path(__file__).parent.parent / "blender_manifest.toml").read_text("utf-8")
