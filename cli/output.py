"""The -o option that commands share. No file is replaced unasked."""

import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from pathlib import Path

from ..engine.errors import LifeError

HOW_TO_OVERWRITE = "replace it with --force"
_STANDARD_OUTPUT = Path("standard output")  # this very object stands for `-o -`, and messages name it so


def add_output(parser: ArgumentParser, what: str) -> None:
    parser.add_argument("-o", "--output", type=_output, metavar="FILE", help=f"{what}; - is standard output")
    parser.add_argument("--force", action="store_true", help="replace FILE if it exists")


def named_path(text: str) -> Path:
    """For argparse. An empty name, as from an unset variable, would stand for the current folder."""
    if not text.strip():
        raise ArgumentTypeError("the name is empty")
    if text == "-":
        raise ArgumentTypeError("this cannot be written to standard output: name a file")
    return Path(text)


def _output(text: str) -> Path:
    return _STANDARD_OUTPUT if text == "-" else named_path(text)


def is_piped(output: Path | None) -> bool:
    return output is _STANDARD_OUTPUT


def check_output_options(args: Namespace) -> None:
    """For any command, whichever of these options it has."""
    options = vars(args)
    if options.get("force") and not (options.get("output") or options.get("blend")):
        raise LifeError("--force replaces a file, so it needs -o FILE")
    if args.json and is_piped(options.get("output")):
        raise LifeError("--json and -o - would both write to standard output. Choose one")


def output_of(args: Namespace) -> Path | None:
    """Call it before the work, so that a bad path costs none."""
    from ..engine.formats.saving import check_writable  # it loads numpy, which `life3d --help` should not

    path: Path | None = args.output
    if path and not is_piped(path):
        check_writable(path, args.force, HOW_TO_OVERWRITE)
    return path


def pipe(data: bytes) -> None:
    """As bytes, so that no code page alters them."""
    sys.stdout.buffer.write(data)
    sys.stdout.buffer.flush()
