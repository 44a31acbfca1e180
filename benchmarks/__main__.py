"""Time Life3D beside its baselines, check that the results agree, and print Markdown tables."""

import argparse
import os
from importlib import import_module
from pathlib import Path
from pkgutil import iter_modules

from . import harness, rows, table

PAGE = Path(__file__).parent.parent / "docs" / "performance.md"
MARK = "<!-- From here on, this page is written by `python -m benchmarks --write`. -->"


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("words", nargs="*", metavar="WORD", help="only the benchmarks with one of these in their name")
    parser.add_argument("--list", action="store_true", help="print the names, and run nothing")
    parser.add_argument("--cpu", action="store_true", help="count CPU time, which is steadier on a busy machine")
    parser.add_argument("--write", action="store_true", help="run everything, and put the tables in the docs")
    args = parser.parse_args()
    if args.write and (args.words or args.list or args.cpu):
        parser.error("--write goes alone: the page holds every row, by the wall clock")
    if args.cpu:
        os.environ[harness.CPU] = "1"

    lines = []
    for found in iter_modules(rows.__path__):
        module = import_module(f"{rows.__name__}.{found.name}")
        benchmarks = {f"{found.name}.{name[6:]}": f for name, f in vars(module).items() if name.startswith("bench_")}
        chosen = [name for name in benchmarks if any(word in name for word in args.words or [""])]
        long = {f"{found.name}.{name[5:]}": f for name, f in vars(module).items() if name.startswith("long_")}
        chosen += [name for name in long if name in args.words or (args.list and not args.words)]
        benchmarks |= long
        title = str(module.__doc__).splitlines()[0].rstrip(".")
        measured = table.section(title, (row for name in chosen for row in benchmarks[name]()))
        for line in chosen if args.list or not chosen else measured:
            print(line, flush=True)
            lines.append(line)
    if not lines:
        parser.error("no benchmark has such a name: see --list")
    if args.write:
        prose = PAGE.read_text("utf-8").partition(MARK)[0]
        PAGE.write_text("\n".join([prose + MARK, "", table.machine(), *lines, ""]), "utf-8")


main()
