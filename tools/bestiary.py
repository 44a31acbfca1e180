"""Run the commands of docs/reference/bestiary.md, and check that each finds its glider. Words pick the rows."""

import json
import re
import shlex
import sys
from contextlib import redirect_stdout
from io import StringIO
from time import process_time
from typing import NamedTuple

from build import ROOT

from life3d.cli import main

PAGE = ROOT / "docs" / "reference" / "bestiary.md"


class Row(NamedTuple):
    rule: str
    name: str  # or its code
    cells: str
    period: str
    speed: str
    known: str
    command: str


def rows() -> list[Row]:
    sections = re.findall(r"^### (.*)\n([^#]*)", PAGE.read_text("utf-8"), re.M)
    return [
        Row(rule, *(cell.strip(" `") for cell in line.split("|")))
        for rule, section in sections
        for line in re.findall(r"^\|(.*`) \|$", section, re.M)
    ]


def finds_its_glider(row: Row) -> bool:
    with redirect_stdout(StringIO()) as printed:
        code = main([*shlex.split(row.command), "--json"])
    return code == 0 and json.dumps(row.name) in printed.getvalue()


if __name__ == "__main__":
    failed = False
    for row in rows():
        if all(word in " ".join(row) for word in sys.argv[1:]):
            started = process_time()
            found = finds_its_glider(row)
            failed |= not found
            print(
                f"{'ok' if found else 'FAILED':6} {process_time() - started:5.1f} s  {row.rule}  {row.name}", flush=True
            )
    sys.exit(failed)
