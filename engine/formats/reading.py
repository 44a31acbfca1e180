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

from ..document import Document
from ..errors import LifeError
from ..seeds.placing import check_world
from . import lists, macrocell, npy, pictures, rle, rle3, vox
from .limits import MAX_BYTES
from .text import LineError, blanked, line, one_line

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
    r"(?i:#Life 1\.06)": lists.read,
}
_BY_FIRST_ROW: dict[str, _Reader] = {
    lists.ROW: lists.read,
    pictures.ROW: pictures.read,
    r"(?=.*[$!])[0-9bo$][0-9boxyz$ ]*(!|$)|[0-9bo]*[0-9b][0-9bo]*$": rle.read,
}
_OTHERS = {
    b"PK\x03\x04": "This is a zip archive. Unpack it, and open a pattern from inside",
    b"#MCell": "MCell files are not supported. Golly can save one as RLE",
    b"@RULE": "This is a rule table for Golly, which is not supported",
}


def read(path: str | PathLike[str]) -> Document:
    """The pattern in a file of any format in docs/files.md. Its title is the file's name, if it has no other."""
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
    if b"\0" in data[:1024]:
        raise LifeError("This is neither a pattern format that Life3D reads nor UTF-8 text")
    text = data.decode("utf-8-sig", "replace").replace("\r\n", "\n").replace("\r", "\n").replace("\xa0", " ")
    text = re.sub(r"```\w*", "", text)  # pasted from a forum or a chat
    return _reader(text[:_HEAD])(text)


def _reader(head: str) -> _Reader:
    headers = [(found.start(), reader) for pattern, reader in _BY_HEADER.items() if (found := line(pattern, head))]
    if headers:
        return min(headers, key=lambda header: header[0])[1]
    body = blanked(head, "#!")
    if not (first := line(r"[^\s,;].{0,200}", body)):
        raise LifeError("There is no pattern here")
    for pattern, reader in _BY_FIRST_ROW.items():
        if line(pattern, first[0]):
            return reader
    if line(lists.HEADING, body, 4096) or line(r"\[ *$|.*[,;]\s*-?\d+\s*$", first[0]):
        return lists.read
    cause = (
        f"{first[0].strip()[:30]!r} does not start RLE3, RLE, .cells, Life 1.05 or 1.06, macrocell or a list of x, y, z"
    )
    raise LineError(head, first.start(), cause)
