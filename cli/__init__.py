"""The `life3d` command. Each module of `commands` is one subcommand, named after its file."""

import argparse
import json
import sys
from collections.abc import Sequence
from concurrent.futures import BrokenExecutor
from importlib import import_module
from io import TextIOWrapper
from pathlib import Path

from ..engine.errors import OUT_OF_MEMORY, LifeError
from ..version import VERSION
from . import commands
from .output import check_output_options, is_piped


def parser(wanted: str = "") -> argparse.ArgumentParser:
    """Only the subcommand that is `wanted` is imported. For any other word, each is listed by its file's first line."""
    top = argparse.ArgumentParser(prog="life3d", description="The Game of Life in three dimensions.")
    top.add_argument("--version", action="version", version=f"life3d {VERSION}")
    subparsers = top.add_subparsers(required=True, metavar="COMMAND")
    for path in sorted(Path(commands.__file__).parent.glob("[a-z]*.py")):
        if path.stem != wanted:
            subparsers.add_parser(path.stem, help=path.read_text("utf-8").partition("\n")[0].strip('"'))
            continue
        command = import_module(f"{commands.__name__}.{wanted}")
        subparser = subparsers.add_parser(wanted, description=command.__doc__)
        command.configure(subparser)
        subparser.add_argument("--json", action="store_true", help="print the result as JSON")
        subparser.set_defaults(execute=command.execute)
    return top


def main(argv: Sequence[str] | None = None) -> int:
    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # a title may have letters that Windows' code page lacks
    words = sys.argv[1:] if argv is None else argv
    args = parser(*words[:1]).parse_args(words)
    try:
        check_output_options(args)
        report = args.execute(args)
        stream = sys.stderr if is_piped(vars(args).get("output")) else sys.stdout
        print(json.dumps(report.data) if args.json else report.text, file=stream, flush=True)
    except BrokenPipeError:
        sys.stdout = None  # or Python fails again when it flushes at exit
    except (LifeError, OSError) as error:
        print(f"life3d: {error}", file=sys.stderr)
        return 1
    except MemoryError:
        print(f"life3d: {OUT_OF_MEMORY}", file=sys.stderr)
        return 1
    except BrokenExecutor:
        print("life3d: A worker process was ended, perhaps for lack of memory. Try fewer --jobs", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("life3d: stopped", file=sys.stderr)
        return 130
    return 0
