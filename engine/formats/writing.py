"""Saving a pattern in the format that a file's suffix names."""

import gzip
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from os import PathLike
from pathlib import Path

from ..document import Document
from ..errors import LifeError
from ..pattern import Pattern, check_pattern
from ..rules import Rule
from ..seeds.placing import check_world
from ..spaces import UNBOUNDED, Box, Space, Torus
from . import lists, npy, rle, rle3, vox
from .limits import check_population
from .saving import save
from .text import one_line

# Each gives the file's bytes, and notes on what the format or its usual reader cannot keep.
Writer = Callable[[Document], tuple[bytes, list[str]]]


def _write_picture(document: Document) -> tuple[bytes, list[str]]:
    from ..display.svg import pattern_svg  # which most programs never need

    lattice = document.rule.lattice if document.rule else None
    return pattern_svg(document.pattern, lattice, one_line(document.title)).encode(), []


WRITERS: dict[str, Writer] = {
    ".rle3": rle3.write,
    ".rle": rle.write,
    ".vox": vox.write,
    ".npy": npy.write,
    ".csv": partial(lists.write_table, separator=","),
    ".tsv": partial(lists.write_table, separator="\t"),
    ".xyz": lists.write_plain,
    ".txt": lists.write_plain,
    ".svg": _write_picture,
}


def write(
    path: str | PathLike[str],
    pattern: Pattern,
    rule: Rule | str | None = None,
    space: Space | str | None = None,
    *,
    title: str = "",
    credit: str = "",
    story: str = "",
) -> list[str]:
    """Save the whole file or, on an error, leave it as it was. Returns notes on what the format cannot keep."""
    writer = writer_for(path)
    check_pattern(pattern)
    rule = rule if rule is None or isinstance(rule, Rule) else Rule.parse(rule)
    space = space if space is None or isinstance(space, Space) else Space.parse(space)
    document = Document(pattern=pattern, rule=rule, space=space, title=title, credit=credit, story=story)
    data, notes = _encoded(document, writer)
    save(path, gzip.compress(data, 6, mtime=0) if Path(path).suffix.lower() == ".gz" else data)
    return notes


def writer_for(path: str | PathLike[str]) -> Writer:
    suffix = Path(Path(path).name.lower().removesuffix(".gz")).suffix
    if suffix not in WRITERS:
        raise LifeError(f"{path}: a pattern is saved as one of {', '.join(WRITERS)}")
    return WRITERS[suffix]


def as_text(document: Document) -> str:
    """For the clipboard or a pipe: RLE under a 2D rule, if that can keep the space, else RLE3."""
    is_plain = document.space in (None, UNBOUNDED) or isinstance(document.space, Box | Torus)
    is_flat = document.rule and document.rule.lattice.flat
    return _encoded(document, rle.write if is_flat and is_plain else rle3.write)[0].decode()


def _encoded(document: Document, writer: Writer) -> tuple[bytes, list[str]]:
    if writer not in (npy.write, _write_picture):
        check_population(len(document.pattern))
    check_world(document.pattern, document.rule, document.space)
    return writer(replace(document, space=None) if document.space == UNBOUNDED else document)
