"""A cell on each line: `x y` in Life 1.06, and `x,y,z` from a spreadsheet or a script."""

import csv
import re
from collections.abc import Iterator
from decimal import Decimal
from io import StringIO

import numpy as np

from ..document import Document
from ..errors import LifeError
from ..lattices import Array
from ..pattern import MAX_COORDINATE, Pattern
from .limits import check_population
from .plane import Plane
from .text import LineError, blanked, described, line

ROW = r"[\[(\"]*[-+\u2212]?[0-9][-+\u2212.,;0-9eE \t\"\[\]()]*(?:#.*)?$"
HEADING = r"(?i:(?=(?:.*[,;\t ])?\"?x\"?(?:[,;\t ]|$))(?=(?:.*[,;\t ])?\"?y\"?(?:[,;\t ]|$))[^#!\n].{0,400}$)"
_NAMES = ("x", "y", "z", "state")
_NUMBER = re.compile(r"[-+]?[0-9]{1,30}(\.[0-9]{0,30})?([eE][-+]?[0-9]{1,2})?")
_SPREADSHEET_ERROR = re.compile(r"#(?:N/A|[A-Z/0]{3,8}[!?])")
_EXACT = 2**53  # the least whole number that a float cannot tell from the next


def read(text: str) -> Document:
    if fault := _SPREADSHEET_ERROR.search(text):  # it would pass for a comment
        raise LineError(text, fault.start(), f"{fault[0]} is a spreadsheet's error, not a number")
    body = blanked(text).replace("\u2212", "-")
    heading = line(HEADING, body, 4096)
    start = heading.end() if heading else 0
    # A list of tuples, as Python or JSON prints it, has a row in each pair of brackets.
    if not heading and body.lstrip().startswith(("(", "[")):
        body = body.translate(str.maketrans("([,\n)]", "    \n\n"))
    body = " " * start + body[start:]
    first = re.search(r"(?m)^.*[^\s,;\"].*", body)
    sample = heading[0].strip() if heading else first[0].partition("#")[0].strip() if first else ""
    separator = next((mark for mark in ";\t," if mark in sample and (mark != "\t" or heading)), None)
    if heading:
        names = [name.lower() for name in _fields(heading[0], separator)]
        columns = {name: names.index(name) for name in _NAMES if name in names}
        if not {"x", "y"} <= columns.keys() or any(names.count(name) > 1 for name in columns):
            raise LineError(text, heading.start(), "The heading should name one column each for x, y and z")
    else:
        names = _fields(sample, separator) if first else ["x", "y"]
        names = names if any(names[3:]) else names[:3]
        if len(names) not in (2, 3):
            cause = f"A row has {len(names)} values. Give two or three, or a heading such as x,y,z,state"
            raise LineError(text, first.start() if first else 0, cause)
        columns = dict(zip(_NAMES, range(len(names)), strict=False))
    check_population(body.count("\n") - 1)
    values = _table(body, separator, list(columns.values()), len(names)) if first else np.empty((0, len(columns)), int)
    if values is None:
        values = np.array(list(_rows(text, body, separator, list(columns.values()), len(names))), np.int64)
    named = dict(zip(columns, values.reshape(-1, len(columns)).T, strict=True))
    if not heading and "z" not in named:
        return Plane.parse(line(r"#R[ \t](.*)", text)).document(text, named["x"], named["y"])
    cells = np.stack([named["x"], named["y"], named.get("z", 0 * named["x"])]).T
    states = named.get("state")
    pattern = Pattern(cells) if states is None else Pattern(cells[states != 0], states[states != 0])
    return Document(pattern=pattern, **described(text))


def _fields(row: str, separator: str | None) -> list[str]:
    try:
        fields = next(csv.reader([row], delimiter=separator, skipinitialspace=True)) if separator else row.split()
    except csv.Error as error:
        raise LifeError(f"A row cannot be read: {error}") from None
    return [field.strip().strip('"') for field in fields]


def _table(body: str, separator: str | None, columns: list[int], width: int) -> Array | None:
    """All rows at once, if they are all alike and hold whole numbers."""
    body = re.sub(r"\n[ \t,;]*+(?=\n)", "", f"\n{body}\n")
    try:
        wanted = columns if separator else None
        table = np.loadtxt(StringIO(body), delimiter=separator, usecols=wanted, quotechar='"', ndmin=2, comments=None)
    except ValueError:
        return None
    if (body.count(separator) / len(table) + 1 if separator else table.shape[1]) != width:
        return None
    table = table if separator else table[:, columns]
    return table.astype(np.int64) if (np.abs(table) < _EXACT).all() and (table == np.round(table)).all() else None


def _rows(text: str, body: str, separator: str | None, columns: list[int], width: int) -> Iterator[list[int]]:
    """Row by row, for untidy files and to find a fault."""
    for row in re.finditer(r"(?m)^[^#\n]+", body):
        fields = _fields(row[0], separator)
        if not any(fields):
            continue
        if any(fields[width:]) or len(fields) <= max(columns):
            raise LineError(text, row.start(), f"This row has {len(fields)} values where the first has {width}")
        values = []
        for field in (fields[column] for column in columns):
            number = Decimal(field) if _NUMBER.fullmatch(field) else None
            if number is None or abs(number) >= MAX_COORDINATE or number % 1:
                offset = row.end() - len(row[0].lstrip())
                raise LineError(text, offset, f"{field[:30]!r} is not a whole number below 10^18")
            values.append(int(number))
        yield values
