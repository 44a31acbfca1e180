"""The -o option that commands share. No file is replaced unasked."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from ..engine.formats.saving import check_writable

HOW_TO_OVERWRITE = "replace it with --force"


def add_output(parser: ArgumentParser, what: str) -> None:
    parser.add_argument("-o", "--output", type=Path, metavar="FILE", help=what)
    parser.add_argument("--force", action="store_true", help="replace FILE if it exists")


def output_of(args: Namespace) -> Path | None:
    """Call it before the work, so that a bad path costs none."""
    path: Path | None = args.output
    if path:
        check_writable(path, args.force, HOW_TO_OVERWRITE)
    return path
