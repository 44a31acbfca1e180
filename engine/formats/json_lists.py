"""JSON, and nested lists as Python and NumPy print them: a grid, frames of cells, records, or an object."""

import json
import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from ..document import Document
from ..errors import LifeError
from ..lattices import Array
from ..pattern import Pattern
from ..spaces import UNBOUNDED, Space
from . import tables
from .file_rules import with_stated_rule, with_typed_rule
from .text import LineError, blank_comments, one_line, quoted_list

# A plain list of rows is left to `text_tables`, which is faster.
OPENING = re.compile(r"\s*(?:\{\s*\"|\[\s*\{|(?:[\[(]\s*){3}|(?:[\[(]\s*){2}(?:[\])]|(?i:true|false)))")
_LISTS = ("cells", "points", "coordinates", "coords", "positions", "voxels", "live", "alive", "start")
_ARRAYS = ("grid", "pattern", "board", "data")
_FRAMES = ("frames", "history")
_TEXTS = {"title": ("title", "name"), "credit": ("credit", "author"), "story": ("story", "description", "comment")}


def read(text: str) -> Document:
    value = _loaded(blank_comments(text))
    return with_stated_rule(_from_object(value) if isinstance(value, dict) else _from_list(value), text)


def _loaded(text: str) -> Any:
    if '"' in text:
        source = re.sub(r"}(?=\s*\n\s*{)", "},", text)  # one record a line
        if re.search(r",\s*[]}]", source):
            source = re.sub(r'("(?:[^"\\]|\\.)*+")|,(?=\s*[]}])', r"\1", source)  # a comma too many, outside strings
    else:
        source = re.sub(r"(?<=[0-9])\.(?![0-9])|,(?=\s*[\])])", "", text).translate(str.maketrans("()", "[]"))
        source = source.replace("True", "true").replace("False", "false")
        source = re.sub(r"(?<=[\]0-9e])(?=\s+[-\[0-9tf])", ",", source)  # NumPy prints no commas
    try:
        values = json.loads(f"[{source}]")
    except json.JSONDecodeError as error:
        raise LineError(error.doc, min(error.pos, len(source.rstrip())), f"This is not JSON: {error.msg}") from None
    except (RecursionError, ValueError):
        raise LifeError("The lists are nested too deeply, or a number is too long") from None
    return values[0] if len(values) == 1 else values


def _from_object(value: Mapping[str, Any]) -> Document:
    rest = {key.strip().lower(): item for key, item in value.items() if item is not None}
    document = _cells_of(rest)
    if "rule" in rest:
        document = with_typed_rule(document, rest.pop("rule"))
    if isinstance(rest.get("space"), str) and (space := Space.parse(rest.pop("space"))) != UNBOUNDED:
        document = replace(document, space=space)
    texts: dict[str, Any] = {}
    for field, aliases in _TEXTS.items():
        if key := next((key for key in aliases if isinstance(rest.get(key), str)), None):
            texts[field] = one_line(rest.pop(key))
    skipped = (f"Skipped the key{'s' if len(rest) > 1 else ''} {quoted_list(list(rest))}",) if rest else ()
    return replace(document, notes=document.notes + skipped, **texts)


def _cells_of(rest: dict[str, Any]) -> Document:
    """Takes the keys that it reads out of `rest`."""
    key = next((key for key in (*_LISTS, *_ARRAYS, *_FRAMES) if isinstance(rest.get(key), list)), None)
    if {"x", "y"} <= rest.keys() and key is None:
        names = [name for name in rest if any(name in aliases for aliases in tables.ROLES.values())]
        return _from_named({name: rest.pop(name) for name in names})
    if key is None:
        raise LifeError(f'The object needs a list under "cells" or "grid", but its keys are {quoted_list(list(rest))}')
    items = rest.pop(key)
    if key in _FRAMES:
        return _first_frame(items)
    if key not in _LISTS or not _are_rows(items):
        return _from_list(items, frames=key not in _ARRAYS)
    states = {"state": rest.pop("states")} if isinstance(rest.get("states"), list) else {}
    return _from_named(dict(zip("xyz", _numbers(items).T, strict=False)) | states)


def _from_list(items: list[Any], frames: bool = True) -> Document:
    if not items:
        return Document(pattern=Pattern())
    if all(isinstance(item, dict) for item in items):
        if not {"x", "y"} <= {key.strip().lower() for key in items[0]}:
            return _first_frame(items)
        names = dict.fromkeys(name for item in items for name in item)
        return _from_named({name: [item.get(name) for item in items] for name in names})
    if frames and all(map(_are_rows, items)) and _look_like_frames(items):
        return _first_frame(items)
    array = _numbers(items)
    document = tables.from_array(array)
    if frames and array.ndim == 3 and array.shape[2] in (2, 3) and len(set(array.shape)) > 1:
        return replace(document, notes=("Read as a grid indexed [x][y][z], not as frames of cells",))
    return document


def _are_rows(items: object) -> bool:
    """Whether this is a list of pairs or triples, to judge by its first."""
    if not isinstance(items, list) or not items:
        return items == []
    return isinstance(items[0], list) and len(items[0]) in (2, 3) and not isinstance(items[0][0], list)


def _look_like_frames(items: list[Any]) -> bool:
    """A grid has planes of one size. Unless it is a cube, one with so short an axis holds only 0 and 1."""
    if len(set(map(len, items))) > 1 or not items[0]:
        return True
    array = _numbers(items)
    return bool(array.min() < 0 or (array.max() > 1 and len(set(array.shape)) > 1))


def _first_frame(frames: list[Any]) -> Document:
    first = frames[0] if frames else []
    document = _from_object(first if isinstance(first, dict) else {"cells": first})
    if len(frames) < 2:
        return document
    return replace(document, notes=(f"Read the first of {len(frames):,} frames", *document.notes))


def _from_named(named: Mapping[str, Any]) -> Document:
    positions, notes = tables.columns_by_role(names := list(named))
    columns = {role: np.atleast_1d(_numbers(named[names[position]])) for role, position in positions.items()}
    if {column.shape for column in columns.values()} != {(len(columns["x"]),)}:
        raise LifeError(f"Each cell needs one number for each of {', '.join(columns)}")
    document = tables.from_columns(columns)
    return replace(document, notes=notes + document.notes)


def _numbers(items: Any) -> Array:
    try:
        array = np.asarray(items, dtype=None)
    except ValueError:
        raise LifeError("The lists should all be of one length") from None
    if array.dtype.kind not in "biuf" or (array.dtype.kind == "f" and not (np.abs(array) < tables.EXACT).all()):
        return np.array([_whole(leaf) for leaf in np.asarray(items, object).flat], np.int64).reshape(array.shape)
    return array.astype(np.uint8) if array.dtype.kind == "b" else array


def _whole(value: object) -> int:
    """Converters from CSV write numbers as text."""
    if not re.fullmatch(r"\s*[-+]?[0-9]{1,18}\s*", str(value)):
        raise LifeError(f"{json.dumps(value)[:30]} is not a whole number below 10^18")
    return int(str(value))
