"""MagicaVoxel's .vox: models of up to 256 cubed, placed by a tree of nodes. Its z is up, like ours."""

import struct
from collections.abc import Iterator, Mapping
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ..document import Document
from ..errors import LifeError
from ..lattices import Array
from ..packing import firsts
from ..pattern import Pattern
from ..rules import Rule
from . import metadata
from .file_rules import with_states
from .limits import check_population
from .text import integers, one_line, point

MAGIC = b"VOX "
MAX_PLACEMENTS = 100_000  # nodes visited, where one that is used twice counts twice
_SIDE = 256
_WORLD = 2000  # the side of MagicaVoxel's world
_OURS = "life3d_"  # starts our attributes of the root node


class _FieldReader:
    """Reads the content of a chunk from left to right."""

    def __init__(self, data: memoryview) -> None:
        self.rest = data

    def take(self, size: int) -> memoryview:
        if not 0 <= size <= len(self.rest):
            raise LifeError("The file is cut short or damaged")
        taken, self.rest = self.rest[:size], self.rest[size:]
        return taken

    def number(self) -> int:
        return int.from_bytes(self.take(4), "little", signed=True)

    def text(self) -> str:
        return str(self.take(self.number()), "utf-8", "replace")

    def attributes(self) -> dict[str, str]:
        return {self.text(): self.text() for _ in range(self.number())}


class _Node(NamedTuple):
    attributes: Mapping[str, str]
    children: list[int]
    frames: list[dict[str, str]]  # of a transform
    layer: int = -1
    models: tuple[int, ...] = ()  # of a shape, one for each frame


def read(data: bytes) -> Document:
    sizes, models, nodes, hidden = [], [], {}, set()
    for chunk_id, fields in _chunks(data):
        if chunk_id == b"SIZE":
            sizes.append([fields.number() for _ in range(3)])
        elif chunk_id == b"XYZI":
            models.append(np.frombuffer(fields.take(4 * fields.number()), np.uint8).reshape(-1, 4))
        elif chunk_id in (b"nTRN", b"nGRP", b"nSHP"):
            number = fields.number()
            nodes[number] = _node(chunk_id, fields)
        elif chunk_id == b"LAYR":
            number = fields.number()
            if fields.attributes().get("_hidden") == "1":
                hidden.add(number)
    if not models or len(models) != len(sizes):
        raise LifeError("The file holds no whole model")
    centres = np.array(sizes, np.int64) // 2
    placed = list(_placements(nodes, hidden)) if nodes else [(0, np.eye(3, dtype=np.int64), centres[0])]
    if not all(0 <= model < len(models) for model, _, _ in placed):
        raise LifeError("A shape refers to a model that is not in the file")
    check_population(sum(len(models[model]) for model, _, _ in placed))
    cells, colours = [np.empty((0, 3), np.int64)], [np.empty(0, np.uint8)]
    for model, turn, shift in placed:
        # A model turns about a corner between voxels, so a reversed axis takes voxel n to -n - 1.
        axes, signs = np.abs(turn).argmax(axis=1), turn.sum(axis=1, dtype=np.int64)
        cells.append((models[model][:, axes] - centres[model, axes]) * signs - (signs < 0) + shift)
        colours.append(models[model][:, 3])
    frames = max(len(node.models) for node in nodes.values()) if nodes else len(models)
    ours = (
        {key.removeprefix(_OURS): value for key, value in nodes[0].attributes.items() if key.startswith(_OURS)}
        if nodes
        else {}
    )
    rule = Rule.from_stored(ours["rule"]) if "rule" in ours else None
    sites = np.concatenate(cells)
    document = Document(
        pattern=with_states(sites, np.concatenate(colours), rule) if rule and rule.states > 2 else Pattern(sites),
        rule=rule,
        title=one_line(ours.get("title", "")),
        credit=one_line(ours.get("credit", "")),
        story=one_line(ours.get("story", "")),
        notes=(f"Read the first of {frames} frames",) if frames > 1 else (),
    )
    return metadata.apply(document, ours)


def _chunks(data: bytes) -> Iterator[tuple[bytes, _FieldReader]]:
    """Every chunk, parents before their children."""
    fields = _FieldReader(memoryview(data)[8:])
    while fields.rest:
        chunk_id, size, children = bytes(fields.take(4)), fields.number(), fields.number()
        content = fields.take(size)
        if chunk_id == b"MAIN":
            fields = _FieldReader(fields.take(children))
        yield chunk_id, _FieldReader(content)


def _node(chunk_id: bytes, fields: _FieldReader) -> _Node:
    attributes = fields.attributes()
    if chunk_id == b"nGRP":
        return _Node(attributes, [fields.number() for _ in range(fields.number())], [])
    if chunk_id == b"nSHP":
        frames = [(fields.number(), fields.attributes()) for _ in range(fields.number())]
        return _Node(attributes, [], [], models=tuple(model for model, _ in frames))
    child, _, layer, count = (fields.number() for _ in range(4))
    return _Node(attributes, [child], [fields.attributes() for _ in range(count)], layer)


def _placements(nodes: Mapping[int, _Node], hidden: set[int]) -> Iterator[tuple[int, Array, Array]]:
    """Each visible model, with its rotation and translation in the first frame."""
    waiting, visits = [(0, np.eye(3, dtype=np.int64), np.zeros(3, np.int64))], 0
    while waiting:
        number, turn, shift = waiting.pop()
        if number not in nodes:
            raise LifeError(f"The scene refers to node {number}, which is not in the file")
        node = nodes[number]
        if node.attributes.get("_hidden") == "1" or node.layer in hidden:
            continue
        if (visits := visits + len(node.children)) > MAX_PLACEMENTS:
            raise LifeError(f"The scene loops, or has more than {MAX_PLACEMENTS:,} parts")
        for frame in node.frames[:1]:
            step = point(frame.get("_t", "0 0 0"))
            if max(map(abs, step)) >= 2**31:
                raise LifeError("A part is placed too far away")
            turn, shift = turn @ _rotation(integers(frame.get("_r", "4"), 1)[0]), shift + turn @ step
        yield from ((model, turn, shift) for model in node.models[:1])
        waiting.extend((child, turn, shift) for child in node.children)


def _rotation(bits: int) -> Array:
    """Two bits each give the column used by the first two rows, and three give the rows' signs."""
    first, second = bits & 3, bits >> 2 & 3
    if first == second or 3 in (first, second):
        raise LifeError(f"{bits} is no rotation")
    signs = np.array([[1 - 2 * (bits >> bit & 1)] for bit in (4, 5, 6)], np.int64)
    turn: Array = np.eye(3, dtype=np.int64)[[first, second, 3 - first - second]] * signs
    return turn


def write(document: Document) -> tuple[bytes, list[str]]:
    """A model for each block of 256 cubed, centred on the floor. A cell's colour index is its state."""
    pattern, rule = document.pattern, document.rule
    if max(pattern.size) > _WORLD or pattern.size[2] > _WORLD // 2:
        raise LifeError(f"MagicaVoxel's world is {_WORLD:,} wide and {_WORLD // 2:,} high. Save this pattern as .rle3")
    cells = (pattern.cells - pattern.bounds[0]).astype(np.int16)
    blocks = (cells >> 8) @ np.array([64, 8, 1], np.int16)
    order = np.argsort(blocks, kind="stable")
    cuts = [*(np.flatnonzero(firsts(blocks[order])) if pattern else [0]), len(cells)]
    ours = metadata.of(document) | {
        "title": document.title,
        "credit": document.credit,
        "story": document.story,
    }
    root = {_OURS + key: value for key, value in (ours | {"rule": str(rule or "")}).items() if value}
    models, placements = [], []
    for model, (start, stop) in enumerate(pairwise(cuts)):
        rows = order[start:stop]
        corner = cells[rows[0]] // _SIDE * _SIDE if pattern else np.zeros(3, np.int64)
        size = np.clip(np.subtract(pattern.size, corner, dtype=np.int64), 1, _SIDE)
        voxels = np.column_stack([cells[rows].astype(np.uint8), pattern.states[rows]])
        models += [_chunk(b"SIZE", *size.tolist()), _chunk(b"XYZI", len(voxels), voxels.tobytes())]
        middle = corner + size // 2 - (pattern.size[0] // 2, pattern.size[1] // 2, 0)
        placements.append(
            _chunk(b"nTRN", 2 * model + 2, {}, 2 * model + 3, -1, 0, 1, {"_t": " ".join(map(str, middle))})
        )
        placements.append(_chunk(b"nSHP", 2 * model + 3, {}, 1, model, {}))
    group = _chunk(b"nGRP", 1, {}, len(cuts) - 1, *range(2, 2 * len(cuts), 2))
    top = _chunk(b"nTRN", 0, root, 1, -1, -1, 1, {})
    body = b"".join(
        [*models, top, group, *placements, _chunk(b"RGBA", _palette(rule.states if rule else pattern.top_state + 1))]
    )
    return MAGIC + struct.pack("<i4sii", 150, b"MAIN", 0, len(body)) + body, []


def _palette(states: int) -> bytes:
    """From amber for the living to violet for the last stage of decay."""
    ramp = [
        np.interp(np.arange(256, dtype=np.int64), (0, max(states - 2, 1)), ends)
        for ends in ((255, 70), (176, 40), (46, 130), (255, 255))
    ]
    return np.column_stack(ramp).astype(np.uint8).tobytes()


def _chunk(chunk_id: bytes, *fields: int | bytes | Mapping[str, str]) -> bytes:
    content = b"".join(map(_packed, fields))
    return struct.pack("<4sii", chunk_id, len(content), 0) + content


def _packed(field: int | bytes | Mapping[str, str]) -> bytes:
    if isinstance(field, Mapping):
        texts = [text.encode(errors="replace") for item in field.items() for text in item]
        return _packed(len(field)) + b"".join(_packed(len(text)) + text for text in texts)
    return field if isinstance(field, bytes) else struct.pack("<i", field)
