"""Reading a file within its size limit, and handing its bytes to the right reader."""

import gzip
import zlib
from dataclasses import replace
from io import BufferedIOBase, BytesIO
from itertools import islice
from os import PathLike
from pathlib import Path
from typing import BinaryIO

from ..document import Document
from ..errors import LifeError
from ..seeds.placing import check_world
from . import npy, vox
from .detection import read_text
from .limits import MAX_BYTES
from .text import LineError, decoded, one_line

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
_REFUSALS_BY_MAGIC = {
    b"PK\x03\x04": "This is a zip archive. Unpack it, and open a pattern from inside",
    b"\x89PNG": "This is an image, not a pattern file",
    b"<svg": "This is a picture, not a pattern file",
    b"#MCell": "MCell files are not supported. Golly can save one as RLE",
    b"@RULE": "This is a rule table for Golly, which is not supported",
}


def read(path: str | PathLike[str]) -> Document:
    """The pattern in a file of any format that Life3D reads. Its title is the file's name, if it has no other."""
    document = parse(contents(path), str(path))
    return replace(document, title=document.title or one_line(Path(Path(path).name.removesuffix(".gz")).stem))


def contents(path: str | PathLike[str]) -> bytes:
    try:
        with Path(path).open("rb") as file:
            return stream_contents(file, str(path))
    except OSError as error:
        raise LifeError(f"{path}: {error.strerror}") from None


def stream_contents(stream: BinaryIO, name: str) -> bytes:
    data = _read_capped(stream)
    if len(data) > MAX_BYTES:
        raise LifeError(f"{name}: {_TOO_LARGE}")
    return data


def _read_capped(stream: BinaryIO | BufferedIOBase) -> bytes:
    """Up to a little past the limit. One `read` of that size would reserve it all, even for a small file."""
    return b"".join(islice(iter(lambda: stream.read(_PIECE), b""), MAX_BYTES // _PIECE + 1))


def parse(data: bytes | str, name: str = "The text") -> Document:
    """Like `read`, for what is already in memory. Errors start with `name`."""
    if not isinstance(data, str | bytes | bytearray):
        raise LifeError(f"parse takes text or bytes, not a {type(data).__name__}. For a file, use read(path)")
    try:
        document = _from_bytes(data.encode(errors="replace") if isinstance(data, str) else data)
        check_world(document.pattern, document.rule, document.space)
    except LifeError as error:
        place = f"{name}, line {error.line}" if isinstance(error, LineError) else name
        raise LifeError(f"{place}: {one_line(str(error))}") from None
    return document


def _from_bytes(data: bytes) -> Document:
    if data.startswith(b"\x1f\x8b"):
        try:
            data = _read_capped(gzip.GzipFile(fileobj=BytesIO(data)))
        except (OSError, EOFError, zlib.error):
            raise LifeError("The gzip data is cut short or damaged") from None
    if len(data) > MAX_BYTES:
        raise LifeError(_TOO_LARGE)
    if data.startswith(vox.MAGIC):
        return vox.read(data)
    if data.startswith(npy.MAGIC):
        return npy.read(data)
    for magic, cause in _REFUSALS_BY_MAGIC.items():
        if data.startswith(magic):
            raise LifeError(cause)
    return read_text(decoded(data))
