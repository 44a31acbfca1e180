"""Writing a pattern as a list of coordinates, which `text_tables` reads."""

import numpy as np

from ..document import Document
from ..packing import blocks
from ..pattern import Pattern
from .file_rules import rule_text
from .limits import MAX_BYTES


def write_table(document: Document, separator: str) -> tuple[bytes, list[str]]:
    """For spreadsheets, which would take a comment for a row."""
    data = (separator.join(_heading(document.pattern)) + "\n").encode() + _rows(document.pattern, separator)
    notes = ["A table keeps no rule, so give it again when you open the file"] if document.rule else []
    return data, notes + _notes(document, data)


def write_plain(document: Document) -> tuple[bytes, list[str]]:
    """With blanks between the numbers, and all else in comments, as `np.loadtxt` expects."""
    pattern = document.pattern
    lines = [f"# rule: {rule_text(document.rule)}"] if document.rule else []
    lines.append(("# " if pattern else "") + " ".join(_heading(pattern)))  # comments alone would be no pattern
    data = "\n".join([*lines, ""]).encode() + _rows(pattern, " ")
    return data, _notes(document, data)


def _heading(pattern: Pattern) -> list[str]:
    return ["x", "y", "z", "state"] if pattern.top_state > 1 else ["x", "y", "z"]


def _rows(pattern: Pattern, separator: str) -> bytes:
    table = np.column_stack([pattern.cells, pattern.states]) if pattern.top_state > 1 else pattern.cells
    row = separator.encode().join([b"%d"] * table.shape[1]) + b"\n"
    pieces = (table[block] for block in blocks(len(table)))
    return b"".join(row * len(piece) % tuple(piece.ravel().tolist()) for piece in pieces)


def _notes(document: Document, data: bytes) -> list[str]:
    notes = [f"A list cannot keep the {document.space}"] if document.space else []
    if len(data) > MAX_BYTES:
        notes.append(f"Life3D cannot open a file of over {MAX_BYTES >> 20} MB. As .rle3 it would be far smaller")
    return notes
