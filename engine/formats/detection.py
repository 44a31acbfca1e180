"""Finding the pattern in a text, and telling its format: by a header if there is one, else by its first row."""

import re
from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from ..document import Document
from ..errors import LifeError
from . import apgcode, json_lists, macrocell, pasting, plaintext, rle, rle3, text_tables
from .text import ANOTHER_PATTERN, LineError, blank_comments, find_line, notes_on_skipped

_HEAD = 1 << 20  # characters within which a format must show itself
_Reader = Callable[[str], Document]
# A header may come after a title or other prose.
_BY_HEADER: dict[str, _Reader] = {
    macrocell.FIRST_LINE: macrocell.read,
    rle3.HEADER: rle3.read,
    rle3.FIRST_LINE: rle3.read,
    rle.HEADER: rle.read,
    r"(?i:#Life 1\.05)": plaintext.read,
    text_tables.FIRST_LINE: text_tables.read,
}
_ANY_HEADER = "|".join(f"(?P<header{number}>{pattern})" for number, pattern in enumerate(_BY_HEADER))
# What starts a file, in the formats that have no mark for their end.
_START = r"(?i:#Life 1\.0[56]|\[M2\]|!Name:)"
_FIRST_ROW = r"[^\s,;].{0,200}"
_BY_FIRST_ROW: dict[str, _Reader] = {
    text_tables.ROW: text_tables.read,
    plaintext.ROW: plaintext.read,
    apgcode.FIRST_ROW: apgcode.read,
    r"(?=.*[$!])[0-9bo$][0-9boxyz$ ]*(!|$)|[0-9bo]*[0-9b][0-9bo]*$": rle.read,
}


class _Format(NamedTuple):
    reader: _Reader
    start: int = 0  # the offset of its header or first row, after any prose
    has_header: bool = False


def read_text(text: str) -> Document:
    """The first pattern in a text of any format, with notes on what was skipped."""
    if "\0" in text[:1024]:
        raise LifeError("This is neither a pattern format that Life3D reads nor text")
    text = text.replace("\xa0", " ").replace("\u200b", "")
    blocks = [
        plaintext.with_standard_marks(pasting.without_code(block))
        for block in pasting.blocks(text.rstrip("\x1a"))
        if block.strip()
    ]
    formats = {number: found for number, block in enumerate(blocks) if (found := _detect(block[:_HEAD]))}
    if not formats:
        raise _unknown_format_error(max(blocks, key=len, default=""))
    chosen = max(formats, key=lambda number: formats[number].has_header)  # a header is the surest sign
    reader = formats[chosen].reader
    block, notes = _first_pattern(blocks[chosen], formats[chosen])
    for number, other in enumerate(blocks):
        if number != chosen:
            notes += (ANOTHER_PATTERN,) if number > chosen and number in formats else notes_on_skipped(other)
    document = reader(block)
    if "\ufffd" in document.title + document.credit + document.story:
        notes += ("The text is not UTF-8, so some letters of its name or comments are lost",)
    return replace(document, notes=tuple(dict.fromkeys(document.notes + notes))) if notes else document


def _detect(head: str) -> _Format | None:
    if header := find_line(_ANY_HEADER, head):
        readers = (reader for number, reader in enumerate(_BY_HEADER.values()) if header[f"header{number}"])
        return _Format(next(readers), header.start(), has_header=True)
    body = blank_comments(head, "#!")
    if json_lists.OPENING.match(body):
        return _Format(json_lists.read)
    first = find_line(_FIRST_ROW, body)
    if first and find_line(plaintext.LABEL, first[0]):
        first = find_line(_FIRST_ROW, body[first.end() :])
    if not first:
        return None
    for pattern, reader in _BY_FIRST_ROW.items():
        if find_line(pattern, first[0]):
            return _Format(reader)
    if find_line(text_tables.HEADING, body, 4096) or find_line(r"[\[{] *$|.*[,;]\s*-?\d+\s*$", first[0]):
        return _Format(text_tables.read)
    if first[0].lstrip().startswith("[["):
        return _Format(json_lists.read)
    return _Format(text_tables.read, start) if (start := text_tables.end_of_title(body)) else None


def _first_pattern(text: str, found: _Format) -> tuple[str, tuple[str, ...]]:
    """Without the prose before it, or a second file that was joined on, and with notes on those."""
    start = found.start
    if notes := notes_on_skipped(text[:start]):
        text = re.sub(r"(?m)^[ \t]*[^#!\s].*", "", text[:start]) + text[start:]
    if found.reader in (plaintext.read, text_tables.read, macrocell.read) and (cells := find_line(r"[^#!\[\s]", text)):
        opening = find_line(_START, text, cells.start())
        if opening and (again := text.find("\n" + opening[0].strip(), cells.start())) >= 0:
            return text[:again], (*notes, ANOTHER_PATTERN)
    return text, notes


def _unknown_format_error(text: str) -> LifeError:
    if not (first := find_line(_FIRST_ROW, blank_comments(text[:_HEAD], "#!"))):
        return LifeError("There is no pattern here")
    formats = "RLE3, RLE, .cells, Life 1.05 or 1.06, macrocell, an apgcode, JSON or a list of x, y, z"
    return LineError(text, first.start(), f"{first[0].strip()[:30]!r} does not start {formats}")
