"""Show what the tallies of surveys or hunts hold together, and merge them."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from ...engine import LifeError
from ...engine.lab.tallies import Tally
from ..console import Report
from ..searching import check_top
from ..surveys import ROWS, hunt_report, survey_report


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("files", nargs="+", type=Path, metavar="FILE", help="written by --tally")
    parser.add_argument("--into", type=Path, metavar="FILE", help="add them all to this tally, which may be new")
    parser.add_argument("--top", type=int, metavar="N", help=f"rows (default: {ROWS}, or all as JSON)")


def execute(args: Namespace) -> Report:
    check_top(args.top, 0)
    total = Tally()
    for path in args.files:
        if not path.is_file():
            raise LifeError(f"There is no file {path}")
        other = Tally(path)
        try:
            total.merge(other)
        except LifeError as error:
            raise LifeError(f"{path} cannot be merged with {args.files[0]}. {error}") from None
    if not total.portions:
        raise LifeError("There is nothing in the tally yet")
    if args.into:
        target = Tally(args.into)
        target.merge(total)
        total = target
    report = hunt_report if total.settings["search"] == "hunt" else survey_report
    return report(total.surveys(), ROWS if args.top is None and not args.json else args.top)
