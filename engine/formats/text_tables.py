"""Tables as text: `x y` in Life 1.06, `x,y,z` from a spreadsheet or a script, or a picture in 0 and 1."""

import csv
import re
from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal
from io import StringIO

import numpy as np

from ..document import Document
from ..errors import LifeError
from ..lattices import Array
from ..pattern import MAX_COORDINATE
from . import tables
from .file_rules import with_stated_rule
from .golly2d import GollyGrid
from .limits import check_population
from .text import LineError, blaming_line, blank_comments, find_line, notes_on_skipped, read_description

FIRST_LINE = r"(?i:#Life 1\.06)"
ROW = r"[\[({\"]*[ \t]*[-+\u2212]?[0-9][-+\u2212.,;|0-9eE \t\"\[\](){}]*(?:#.*)?$"
HEADING = r"(?i:(?=(?:.*[,;|\t ])?\"?x\"?(?:[,;|\t ]|$))(?=(?:.*[,;|\t ])?\"?y\"?(?:[,;|\t ]|$))[^#!\n].{0,400}$)"
_OPENING = 4096  # characters within which a heading comes
_FILLED = r"(?m)^.*[^\s,;\"].*"
_NUMBER = re.compile(r"[-+]?[0-9]{1,30}(\.[0-9]{0,30})?([eE][-+]?[0-9]{1,2})?")
_TRUTHS = dict.fromkeys(("true", "yes", "alive", "live"), "1") | dict.fromkeys(("false", "no", "dead"), "0")
_SPREADSHEET_ERROR = re.compile(r"#(?:N/A|[A-Z/0]{3,8}[!?])")


def read(text: str) -> Document:
    if fault := _SPREADSHEET_ERROR.search(text):  # it would pass for a comment
        raise LineError(text, fault.start(), f"{fault[0]} is a spreadsheet's error, not a number")
    body = blank_comments(text).replace("\u2212", "-")
    check_population(body.count("\n") - 1)
    heading = find_line(HEADING, body, _OPENING)
    document = _with_heading(text, body, heading) if heading else _without_heading(text, body)
    return document if document.rule else with_stated_rule(replace(document, **read_description(text)), text)


def end_of_title(body: str) -> int:
    """Where bare rows of numbers start below a title, or 0. A line with a word for each column is no title."""
    if not (row := find_line(r"(?=.*[0-9][ \t,;|]+[-+0-9])" + ROW, body, _OPENING)):
        return 0
    separator = _separator(row[0])
    counts = [sum(map(bool, _fields(title, separator))) for title in body[: row.start()].split("\n")]
    is_title = max(counts) == 1 if separator else len(row[0].split()) not in counts
    return row.start() if is_title else 0


def _separator(row: str) -> str | None:
    return next((mark for mark in ";,|" if mark in row), None)


def _with_heading(text: str, body: str, heading: re.Match[str]) -> Document:
    separator = next((mark for mark in ";\t,|" if mark in heading[0].strip()), None)
    with blaming_line(heading):
        names = _fields(heading[0], separator)
        columns, notes = tables.columns_by_role(names)
    document = _from_named_columns(text, " " * heading.end() + body[heading.end() :], separator, columns, len(names))
    return replace(document, notes=notes_on_skipped(body[: heading.start()]) + notes + document.notes)


def _from_named_columns(text: str, body: str, separator: str | None, columns: dict[str, int], width: int) -> Document:
    values = _values(text, body, separator, list(columns.values()), width, columns.get("state"))
    return tables.from_columns(dict(zip(columns, values.T, strict=True)))


def _without_heading(text: str, body: str) -> Document:
    """Rows with no heading, unless a comment serves as one."""
    opening = body[:_OPENING].lstrip()
    if opening.startswith(("(", "[", "{")):  # as Python or JSON prints a list, with a row in each pair of brackets
        body = body.translate(str.maketrans("([{,\n)]}", "     \n\n\n"))
    body, notes = _without_size(body)
    first = re.search(_FILLED, body)
    sample = first[0].partition("#")[0].strip() if first else "0 0"
    separator = _separator(sample)
    fields = _fields(sample, separator)
    width = max([len(fields[:3]), *(number for number, field in enumerate(fields, 1) if field)])
    is_106 = bool(find_line(FIRST_LINE, text, _OPENING))
    names = [] if is_106 else _names_in_comments(text[: first.start() if first else 0], width)
    if names and names != ["x", "y"]:
        columns, more = tables.columns_by_role(names)
        document = _from_named_columns(text, body, separator, columns, width)
        return replace(document, notes=notes + more + document.notes)
    values = _values(text, body, separator, list(range(width)), width, None)
    if width not in (2, 3) and (width == 1 or is_106 or values.max() > 1 or values.min() < 0):
        cause = f"A row has {width} values. Give two or three, or a heading such as x,y,z,state"
        raise LineError(text, first.start() if first else 0, cause)
    if not (is_106 or names or "(" in opening):
        picture, more = tables.is_picture(values)
        if picture:
            return _picture(values, body, notes + more)
        notes += more
    if width == 2:
        return replace(GollyGrid.stated_in(text).document(text, *values.T), notes=notes)
    document = tables.from_columns(dict(zip("xyz", values.T, strict=True)))
    return replace(document, notes=notes + document.notes)


def _without_size(body: str) -> tuple[str, tuple[str, ...]]:
    """Some programs start with the side of their grid, or the number of cells."""
    if not (size := re.match(r"\s*([0-9]{1,9})[ \t,;]*\n(?=\s*\S+[ \t,;]+[-+0-9])", body)):
        return body, ()
    note = f"Took the {size[1]} on the first line as a size or a count, not as a cell"
    return re.sub(r"\S", " ", size[0]) + body[size.end() :], (note,)


def _names_in_comments(comments: str, width: int) -> list[str]:
    """The columns, if a comment names them as NumPy's `savetxt` does: `# z y x`."""
    known = {alias for aliases in tables.ROLES.values() for alias in aliases}
    for comment in reversed(re.findall(r"#(.*)", comments[-_OPENING:].lower())):
        words = re.findall(r"\w+", comment)
        for names in ([word for word in words if word in known], words):
            if len(names) == len(set(names)) == width and {"x", "y"} <= set(names):
                return names
    return []


def _picture(values: Array, body: str, notes: tuple[str, ...]) -> Document:
    """Empty lines, or comments, part the layers of a picture in numbers."""
    heights = [block.count("\n") + 1 for block in re.split(r"\n(?:[ \t,;]*\n)+", body.strip(" \t\n,;"))]
    if len(heights) == 1 or set(heights) == {1}:
        return Document(pattern=tables.from_grid(values), notes=notes)
    if len(set(heights)) > 1 or sum(heights) != len(values):
        note = "Read as one plane, since the empty lines do not part it into layers of one height"
        return Document(pattern=tables.from_grid(values), notes=(*notes, note))
    grid = values.reshape(len(heights), heights[0], -1)[:, ::-1].T
    return Document(
        pattern=tables.from_grid(grid), notes=(*notes, f"Read as {len(heights):,} layers, the lowest first")
    )


def _values(text: str, body: str, separator: str | None, columns: list[int], width: int, truth: int | None) -> Array:
    """Some columns of every row. The column `truth` may hold words such as TRUE."""
    values = _all_rows_at_once(body, separator, columns, width) if re.search(r"[^\s,;\"]", body) else None
    if values is None:
        values = np.array(list(_row_by_row(text, body, separator, columns, width, truth)), np.int64)
    return values.reshape(-1, len(columns))


def _fields(row: str, separator: str | None) -> list[str]:
    try:
        fields = next(csv.reader([row], delimiter=separator, skipinitialspace=True)) if separator else row.split()
    except csv.Error as error:
        raise LifeError(f"A row cannot be read: {error}") from None
    return [field.strip().strip('"') for field in fields]


def _all_rows_at_once(body: str, separator: str | None, columns: list[int], width: int) -> Array | None:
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
    return table.astype(np.int64) if (np.abs(table) < tables.EXACT).all() and (table == np.round(table)).all() else None


def _row_by_row(
    text: str, body: str, separator: str | None, columns: list[int], width: int, truth: int | None
) -> Iterator[list[int]]:
    """Row by row, for untidy files and to find a fault."""
    for row in re.finditer(r"(?m)^[^#\n]+", body):
        fields = _fields(row[0], separator)
        if not any(fields):
            continue
        if any(fields[width:]) or len(fields) <= max(columns):
            raise LineError(text, row.start(), f"This row has {len(fields)} values where the first has {width}")
        if truth is not None:
            fields[truth] = _TRUTHS.get(fields[truth].lower(), fields[truth])
        values = []
        for field in (fields[column] for column in columns):
            number = Decimal(field) if _NUMBER.fullmatch(field) else None
            if number is None or abs(number) > MAX_COORDINATE or number % 1:
                offset = row.end() - len(row[0].lstrip())
                raise LineError(text, offset, f"{field[:30]!r} is not a whole number below 10^18")
            values.append(int(number))
        yield values
