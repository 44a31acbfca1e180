"""For commands whose -o either films their result or saves it, by the file's ending."""

from argparse import ArgumentParser, Namespace
from dataclasses import fields
from pathlib import Path

from ..addon.render.job import VIDEOS
from ..engine.hints import ViewHints
from ..engine.scenario import Scenario
from .film import add_film_options, film, with_film_options
from .output import output_of
from .searching import check_saving, refuse_unused, save_scenario


def checked_output(args: Namespace) -> Path | None:
    """Call it before the work. It refuses a bad path, and film options that would have no effect."""
    output = output_of(args)
    if output and not _is_film(output):
        check_saving(output)
    if not (_is_film(output) or args.blend):
        _refuse_film_options(args, in_preset=bool(output and output.suffix.lower() == ".toml"))
    return output


def save_or_film(scenario: Scenario, args: Namespace) -> None:
    filmed = _is_film(args.output)
    if args.output and not filmed:
        save_scenario(args.output, with_film_options(scenario, args))
    if filmed or args.blend:
        film(scenario, Namespace(**vars(args) | {"output": args.output if filmed else None}))


def _is_film(output: Path | None) -> bool:
    return bool(output and output.suffix.lower() in (*VIDEOS, ".png"))


def _refuse_film_options(args: Namespace, in_preset: bool) -> None:
    """With no film to make, only a preset can keep any of them: those that are part of its view."""
    add_film_options(parser := ArgumentParser())
    in_view = {field.name for field in fields(ViewHints)} if in_preset else set()
    unused = {name: default for name, default in vars(parser.parse_args([])).items() if name not in in_view}
    refuse_unused(args, unused, "Nothing is filmed without -o FILE.mp4, .webm or .png, so there is no use for")
