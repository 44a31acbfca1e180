"""Film a pattern with Blender."""

from argparse import ArgumentParser, Namespace

from ...engine import LifeError
from ..console import Report
from ..film import add_film_options, film, named_path
from ..source import add_source, scenario_of


def configure(parser: ArgumentParser) -> None:
    add_source(parser)
    parser.add_argument(
        "-o", "--output", type=named_path, metavar="FILE", help=".mp4, .webm, .png for a still, or a folder for frames"
    )
    parser.add_argument(
        "--force", action="store_true", help="replace a file that exists, or an unfinished render of it"
    )
    add_film_options(parser)


def execute(args: Namespace) -> Report:
    if not args.output and not args.blend:
        raise LifeError("Say what to write: -o FILE, --blend FILE, or both")
    written = [str(path) for path in film(scenario_of(args), args)]
    return Report("\n".join(f"Wrote {path}" for path in written), {"written": written})
