"""What Life3D adds to a 3D file, in places that other programs skip, so that it reads back exactly."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from ..document import Document
from ..region import Region
from ..spaces import UNBOUNDED, Space
from .text import point


def of(document: Document) -> dict[str, str]:
    """The least corner of the pattern, and its space. No value holds a blank or an equals sign."""
    space = document.space or UNBOUNDED
    text = space.encode() if isinstance(space, Region) else str(space)
    return {"corner": ",".join(map(str, document.pattern.bounds[0])), "space": text.replace(" ", ":").replace("=", "_")}


def apply(document: Document, metadata: Mapping[str, str]) -> Document:
    if "space" in metadata:
        text = metadata["space"].replace(":", " ").replace("_", "=")
        space = Region.decode(text) if text.startswith("region") else Space.parse(text)
        document = replace(document, space=None if space == UNBOUNDED else space)
    if "corner" in metadata:
        pattern = document.pattern
        document = replace(
            document,
            pattern=pattern.shift(np.negative(pattern.bounds[0], dtype=np.int64)).shift(point(metadata["corner"])),
        )
    return document
