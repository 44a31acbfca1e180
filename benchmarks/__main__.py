"""Time Life3D beside its baselines, check that the results agree, and print Markdown tables."""

import argparse
import os
from collections.abc import Callable, Iterable
from importlib import import_module
from pkgutil import iter_modules
from types import ModuleType

from . import harness, page, rows, table
from .harness import Row


def _arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("words", nargs="*", metavar="WORD", help="only the benchmarks with one of these in their name")
    parser.add_argument("--list", action="store_true", help="print the names, and run nothing")
    parser.add_argument("--cpu", action="store_true", help="count CPU time, which is steadier on a busy machine")
    parser.add_argument("--write", action="store_true", help="run everything, and put the main figures in the manual")
    args = parser.parse_args()
    if args.write and (args.words or args.list or args.cpu):
        parser.error("--write goes alone: the manual's figures come from a whole run, by the wall clock")
    return args


def _chosen(module: ModuleType, args: argparse.Namespace) -> dict[str, Callable[[], Iterable[Row]]]:
    chosen = {}
    for attribute, function in vars(module).items():
        prefix, _, ending = attribute.partition("_")
        name = f"{module.__name__.rpartition('.')[2]}.{ending}"
        usual = prefix == "bench" and any(word in name for word in args.words or [""])
        long = prefix == "long" and (name in args.words or (args.list and not args.words))
        if usual or long:
            chosen[name] = function
    return chosen


def main() -> None:
    args = _arguments()
    if args.cpu:
        os.environ[harness.CPU] = "1"
    modules = [import_module(f"{rows.__name__}.{found.name}") for found in iter_modules(rows.__path__)]
    sections = {module: chosen for module in modules if (chosen := _chosen(module, args))}
    if not sections:
        raise SystemExit("No benchmark has such a name: see --list")
    if args.list:
        print(*(name for chosen in sections.values() for name in chosen), sep="\n")
        return
    measured = []
    for module, chosen in sections.items():
        print(table.heading(str(module.__doc__).splitlines()[0].rstrip(".")), flush=True)
        for row in (row for benchmark in chosen.values() for row in benchmark()):
            print(table.line(row), flush=True)
            measured.append(row)
    if args.write:
        page.write(measured)


main()
