"""Rows in aligned columns, for a terminal or a notebook."""

from collections.abc import Iterable, Sequence
from itertools import islice
from typing import Any, NamedTuple, TypeVar

T = TypeVar("T")

MAX_ROWS = 12  # that a result shows of itself
MAX_WIDTH = 60  # characters in one of its cells


def table(heading: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """Aligned columns, with numbers to the right."""
    lines = [heading, *rows]
    widths = [max(len(str(cell)) for cell in column) for column in zip(*lines, strict=True)]
    return "\n".join(
        "  ".join(
            str(cell).rjust(width) if isinstance(cell, int | float) else str(cell).ljust(width)
            for cell, width in zip(line, widths, strict=True)
        ).rstrip()
        for line in lines
    )


def counted(count: int, noun: str) -> str:
    """Such as `1 cell` or `1,024 cells`."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


class Table(NamedTuple):
    """There are `length` rows, of which only the first few are ever asked for."""

    title: str
    heading: Sequence[str]
    rows: Iterable[Sequence[object]]
    length: int

    def first_columns(self) -> list[list[object]]:
        """Each with its heading and its first few cells. Those with nothing in them are left out."""
        rows = ([_shortened(cell) for cell in row] for row in islice(self.rows, MAX_ROWS))
        columns = zip(self.heading, *rows, strict=True)
        return [[name, *cells] for name, *cells in columns if any(cell != "" for cell in cells)]

    @property
    def rest(self) -> str:
        return f"... and {self.length - MAX_ROWS:,} more" if self.length > MAX_ROWS else ""


def _shortened(cell: object) -> object:
    return cell[: MAX_WIDTH - 3] + "..." if isinstance(cell, str) and len(cell) > MAX_WIDTH else cell


class ShownAsTable:
    """A result whose repr is a short table. Name it before any other base class."""

    def _table(self) -> Table:
        raise NotImplementedError

    def __repr__(self) -> str:
        shown = self._table()
        lines = list(zip(*shown.first_columns(), strict=True))
        body = table(lines[0], lines[1:]) if lines else ""
        return "\n".join(filter(None, (shown.title, body, shown.rest)))

    def _repr_html_(self) -> str:
        """For Jupyter, whose theme gives a table its colours."""
        from html import escape  # slow to import, and only a notebook needs it

        shown = self._table()
        columns = shown.first_columns()
        sides = ["right" if isinstance(column[1], int | float) else "left" for column in columns]

        def row(tag: str, cells: Sequence[object]) -> str:
            pairs = zip(sides, cells, strict=True)
            inner = "".join(f'<{tag} style="text-align:{side}">{escape(str(cell))}</{tag}>' for side, cell in pairs)
            return f"<tr>{inner}</tr>"

        parts = [f"<p>{escape(shown.title)}</p>"]
        if columns:
            heading, *lines = zip(*columns, strict=True)
            body = "".join(row("td", line) for line in lines)
            parts.append(
                f'<table style="margin-left:0"><thead>{row("th", heading)}</thead><tbody>{body}</tbody></table>'
            )
        if shown.rest:
            parts.append(f"<p>{shown.rest}</p>")
        return f"<div>{''.join(parts)}</div>"


class ShownList(ShownAsTable, list[T]):
    """A list in all but its repr. A slice of it is of the same class."""

    def __getitem__(self, index: Any) -> Any:
        found = super().__getitem__(index)
        return type(self)(found) if isinstance(index, slice) else found
