"""Finding out what a file holds, and handing it to that format's reader."""

import gzip
import re
import zlib
from collections.abc import Callable
from dataclasses import replace
from io import BufferedIOBase, BytesIO
from itertools import islice
from os import PathLike
from pathlib import Path
from typing import NamedTuple

from ..document import Document
from ..errors import LifeError
from ..seeds.placing import check_world
from . import apgcode, lists, macrocell, nested, npy, pasting, pictures, rle, rle3, vox
from .limits import MAX_BYTES
from .text import ANOTHER_PATTERN, LineError, blanked, decoded, line, one_line, skipped

READ_SUFFIXES = (
    ".rle3",
    ".rle",
    ".cells",
    ".lif",
    ".life",
    ".mc",
    ".vox",
    ".npy",
    ".xyz",
    ".csv",
    ".tsv",
    ".txt",
    ".json",
    ".gz",
)

_TOO_LARGE = f"The limit for a file is {MAX_BYTES >> 20} MB, after unzipping"
_PIECE = 1 << 18  # bytes read at once
_HEAD = 1 << 20  # characters within which a format must show itself
_Reader = Callable[[str], Document]
# A header may come after a title or other prose.
_BY_HEADER: dict[str, _Reader] = {
    macrocell.FIRST_LINE: macrocell.read,
    rle3.HEADER: rle3.read,
    rle3.FIRST_LINE: rle3.read,
    rle.HEADER: rle.read,
    r"(?i:#Life 1\.05)": pictures.read,
    lists.FIRST_LINE: lists.read,
}
_ANY_HEADER = "|".join(f"(?P<header{number}>{pattern})" for number, pattern in enumerate(_BY_HEADER))
# What starts a file, in the formats that have no mark for their end.
_START = r"(?i:#Life 1\.0[56]|\[M2\]|!Name:)"
_FIRST_ROW = r"[^\s,;].{0,200}"
_BY_FIRST_ROW: dict[str, _Reader] = {
    lists.ROW: lists.read,
    pictures.ROW: pictures.read,
    apgcode.FIRST_ROW: apgcode.read,
    r"(?=.*[$!])[0-9bo$][0-9boxyz$ ]*(!|$)|[0-9bo]*[0-9b][0-9bo]*$": rle.read,
}
_OTHERS = {
    b"PK\x03\x04": "This is a zip archive. Unpack it, and open a pattern from inside",
    b"\x89PNG": "This is an image, not a pattern file",
    b"#MCell": "MCell files are not supported. Golly can save one as RLE",
    b"@RULE": "This is a rule table for Golly, which is not supported",
}


class _Format(NamedTuple):
    reader: _Reader
    start: int = 0  # the offset of its header or first row, after any prose
    has_header: bool = False


def read(path: str | PathLike[str]) -> Document:
    """The pattern in a file of any format that Life3D reads. Its title is the file's name, if it has no other."""
    document = parse(contents(path), str(path))
    return replace(document, title=document.title or one_line(Path(Path(path).name.removesuffix(".gz")).stem))


def contents(path: str | PathLike[str]) -> bytes:
    try:
        with Path(path).open("rb") as file:
            data = _drained(file)
    except OSError as error:
        raise LifeError(f"{path}: {error.strerror}") from None
    if len(data) > MAX_BYTES:
        raise LifeError(f"{path}: {_TOO_LARGE}")
    return data


def _drained(stream: BufferedIOBase) -> bytes:
    """Up to a little past the limit. One `read` of that size would reserve it all, even for a small file."""
    return b"".join(islice(iter(lambda: stream.read(_PIECE), b""), MAX_BYTES // _PIECE + 1))


def parse(data: bytes | str, name: str = "The text") -> Document:
    """Like `read`, for what is already in memory. Errors start with `name`."""
    try:
        document = _document(data.encode(errors="replace") if isinstance(data, str) else data)
        check_world(document.pattern, document.rule, document.space)
    except LifeError as error:
        place = f"{name}, line {error.line}" if isinstance(error, LineError) else name
        raise LifeError(f"{place}: {one_line(str(error))}") from None
    return document


def _document(data: bytes) -> Document:
    if data.startswith(b"\x1f\x8b"):
        try:
            data = _drained(gzip.GzipFile(fileobj=BytesIO(data)))
        except (OSError, EOFError, zlib.error):
            raise LifeError("The gzip data is cut short or damaged") from None
    if len(data) > MAX_BYTES:
        raise LifeError(_TOO_LARGE)
    if data.startswith(vox.MAGIC):
        return vox.read(data)
    if data.startswith(npy.MAGIC):
        return npy.read(data)
    for magic, cause in _OTHERS.items():
        if data.startswith(magic):
            raise LifeError(cause)
    return _from_text(decoded(data))


def _from_text(text: str) -> Document:
    if "\0" in text[:1024]:
        raise LifeError("This is neither a pattern format that Life3D reads nor text")
    text = text.replace("\xa0", " ").replace("\u200b", "")
    blocks = [
        pictures.redrawn(pasting.without_code(block)) for block in pasting.blocks(text.rstrip("\x1a")) if block.strip()
    ]
    formats = {number: found for number, block in enumerate(blocks) if (found := _format(block[:_HEAD]))}
    if not formats:
        raise _unknown(max(blocks, key=len, default=""))
    chosen = max(formats, key=lambda number: formats[number].has_header)  # a header is the surest sign
    reader = formats[chosen].reader
    block, notes = _first_pattern(blocks[chosen], formats[chosen])
    for number, other in enumerate(blocks):
        if number != chosen:
            notes += (ANOTHER_PATTERN,) if number > chosen and number in formats else skipped(other)
    document = reader(block)
    if "\ufffd" in document.title + document.credit + document.story:
        notes += ("The text is not UTF-8, so some letters of its name or comments are lost",)
    return replace(document, notes=tuple(dict.fromkeys(document.notes + notes))) if notes else document


def _format(head: str) -> _Format | None:
    if header := line(_ANY_HEADER, head):
        readers = (reader for number, reader in enumerate(_BY_HEADER.values()) if header[f"header{number}"])
        return _Format(next(readers), header.start(), has_header=True)
    body = blanked(head, "#!")
    if nested.OPENING.match(body):
        return _Format(nested.read)
    first = line(_FIRST_ROW, body)
    if first and line(pictures.LABEL, first[0]):
        first = line(_FIRST_ROW, body[first.end() :])
    if not first:
        return None
    for pattern, reader in _BY_FIRST_ROW.items():
        if line(pattern, first[0]):
            return _Format(reader)
    if line(lists.HEADING, body, 4096) or line(r"[\[{] *$|.*[,;]\s*-?\d+\s*$", first[0]):
        return _Format(lists.read)
    if first[0].lstrip().startswith("[["):
        return _Format(nested.read)
    return _Format(lists.read, start) if (start := lists.end_of_title(body)) else None


def _first_pattern(text: str, found: _Format) -> tuple[str, tuple[str, ...]]:
    """Without the prose before it, or a second file that was joined on, and with notes on those."""
    start = found.start
    if notes := skipped(text[:start]):
        text = re.sub(r"(?m)^[ \t]*[^#!\s].*", "", text[:start]) + text[start:]
    if found.reader in (pictures.read, lists.read, macrocell.read) and (cells := line(r"[^#!\[\s]", text)):
        opening = line(_START, text, cells.start())
        if opening and (again := text.find("\n" + opening[0].strip(), cells.start())) >= 0:
            return text[:again], (*notes, ANOTHER_PATTERN)
    return text, notes


def _unknown(text: str) -> LifeError:
    if not (first := line(_FIRST_ROW, blanked(text[:_HEAD], "#!"))):
        return LifeError("There is no pattern here")
    formats = "RLE3, RLE, .cells, Life 1.05 or 1.06, macrocell, an apgcode, JSON or a list of x, y, z"
    return LineError(text, first.start(), f"{first[0].strip()[:30]!r} does not start {formats}")
