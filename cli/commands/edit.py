"""Join several shots into one film, with title cards, cross-fades and sound."""

import json
import sys
from argparse import ArgumentParser, Namespace
from hashlib import file_digest, sha256
from itertools import zip_longest
from pathlib import Path

from ...addon.render.process import News, worker_job
from ...engine import LifeError, archive
from .. import blender
from ..console import Report, with_progress
from ..film import Staging, add_film_options, add_film_output, film_staged, parse_size, report_film, with_film_options
from ..source import load_source

_LONGEST = 60  # seconds


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "shots",
        nargs="+",
        metavar="SHOT",
        help="a .blend, of which the open scene is taken, a preset or a pattern file",
    )
    add_film_output(parser)
    group = parser.add_argument_group("edit")
    for name, meaning in (("title", "a card before a shot"), ("subtitle", "the card's smaller words")):
        meaning += ': the first is the first shot\'s, and so on; "" for none'
        group.add_argument(f"--{name}", action="append", default=[], metavar="TEXT", help=meaning)
    group.add_argument("--hold", type=float, metavar="SECONDS", help="how long a card is seen alone; default: 2")
    group.add_argument("--fade", type=float, metavar="SECONDS", help="how long a cross-fade takes; default: 0.5")
    group.add_argument("--sound", type=Path, metavar="FILE", help="music or speech, from the film's start")
    add_film_options(parser)


def execute(args: Namespace) -> Report:
    if args.at is not None or (args.output and args.output.suffix.lower() == ".png"):
        raise LifeError("An edit is a film. For a still, use life3d render")
    entrances, size = _entrances(args), parse_size(args.size, args.output)
    shots, program = [_shot(name, args) for name in args.shots], blender.find()
    if args.blend and args.blend.resolve() in shots:
        raise LifeError(f"{args.blend} is one of the shots: choose another name for --blend")

    def write(scene: Path) -> None:
        sources = [_as_file(shot, scene.with_name(f"{number}.npz")) for number, shot in enumerate(shots)]
        order = scene.with_name("order.json")
        order.write_text(json.dumps(list(zip(sources, entrances, strict=True))), "utf-8")
        warnings: dict[str, None] = {}

        def hear(news: News) -> None:
            warnings[news.warning] = None

        job = worker_job(program, scene.parent, "edit", str(order), str(scene), *size, factory=True, hear=hear)
        with_progress("Assembling", job)
        for warning in filter(None, warnings):
            print(f"life3d: {warning}", file=sys.stderr)

    digests = [_digest(each) for each in (*shots, args.sound, args.font and Path(args.font).expanduser()) if each]
    return report_film(film_staged(Staging(program, write, repr((digests, entrances, size)).encode()), args))


def _entrances(args: Namespace) -> list[dict[str, object]]:
    """For each shot, the fields of the add-on's `Entrance` that were given."""
    if max(len(args.title), len(args.subtitle)) > len(args.shots):
        raise LifeError("There are more titles than shots")
    times = {name: seconds for name in ("hold", "fade") if (seconds := getattr(args, name)) is not None}
    for name, seconds in times.items():
        if not 0 <= seconds <= _LONGEST:
            raise LifeError(f"--{name} is from 0 to {_LONGEST} seconds, not {seconds:g}")
    words = zip_longest(args.shots, args.title, args.subtitle, fillvalue="")
    entrances: list[dict[str, object]] = [{"title": title, "subtitle": below, **times} for _, title, below in words]
    if args.sound:
        entrances[0]["sound"] = str(_existing(args.sound))
    return entrances


def _shot(name: str, args: Namespace) -> Path | bytes:
    """A .blend as it is, or any other source packed with the view options."""
    if Path(name).suffix.lower() == ".blend":
        return _existing(Path(name)).parent.resolve() / Path(name).name
    scenario = with_film_options(load_source(name), args)
    scenario.world.check(scenario.pattern)
    return archive.pack(scenario)


def _existing(path: Path) -> Path:
    if not path.is_file():
        raise LifeError(f"The file {path} does not exist")
    return path.absolute()


def _as_file(shot: Path | bytes, spare: Path) -> str:
    if isinstance(shot, Path):
        return str(shot)
    spare.write_bytes(shot)
    return str(spare)


def _digest(ingredient: Path | bytes) -> str:
    if isinstance(ingredient, bytes):
        return sha256(ingredient).hexdigest()
    with ingredient.open("rb") as file:
        return file_digest(file, sha256).hexdigest()
