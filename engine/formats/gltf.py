"""Animated binary glTF.

Core glTF can animate neither a mesh's vertex count nor a colour. So each site has a node for each
colour that it ever shows, whose scale is zero while it does not.
"""

import json
from collections.abc import Sequence
from itertools import pairwise
from struct import pack
from typing import Any, NamedTuple

import numpy as np

from ..errors import LifeError
from ..lattices import Array
from ..packing import Packing, firsts, group_numbers

_FLOAT, _UNSIGNED, _VERTICES, _INDICES = 5126, 5125, 34962, 34963


class Shape(NamedTuple):
    """One cell, about the origin."""

    vertices: Array
    normals: Array
    triangles: Array


class Frame(NamedTuple):
    """The cells on show. `colours` are places in the palette."""

    sites: Array
    colours: Array
    scales: Array


class _Buffer:
    def __init__(self) -> None:
        self.data = bytearray()
        self.views: list[dict[str, Any]] = []
        self.accessors: list[dict[str, Any]] = []

    def add(self, values: Array, edges: Sequence[int] = (), target: int = 0, bounded: bool = False) -> int:
        """Store an array, with an accessor for each stretch between `edges`, or for all. Returns the first."""
        whole, first = target == _INDICES, len(self.accessors)
        rows = values.astype("<u4" if whole else "<f4").reshape(len(values), -1)
        view = {"buffer": 0, "byteOffset": len(self.data), "byteLength": rows.nbytes}
        self.views.append(view | ({"target": target} if target else {}))
        self.data += rows.tobytes()
        for start, stop in pairwise(edges or (0, len(rows))):
            accessor = {
                "bufferView": len(self.views) - 1,
                "byteOffset": start * rows[0].nbytes,
                "componentType": _UNSIGNED if whole else _FLOAT,
                "count": stop - start,
                "type": "VEC3" if values.ndim > 1 else "SCALAR",
            }
            if bounded:
                accessor |= {"min": rows[start:stop].min(axis=0).tolist(), "max": rows[start:stop].max(axis=0).tolist()}
            self.accessors.append(accessor)
        return first


def encode(name: str, shape: Shape, palette: Sequence[Sequence[float]], frames: Sequence[Frame], fps: float) -> bytes:
    """`palette` is linear RGBA. The first frame is at time 0, and is also the pose of a viewer that does not play."""
    nodes, edges, when, scales = _tracks(frames)
    buffer, starts = _Buffer(), edges[:-1]
    attributes = {
        "POSITION": buffer.add(_y_up(shape.vertices), target=_VERTICES, bounded=True),
        "NORMAL": buffer.add(_y_up(shape.normals), target=_VERTICES),
    }
    primitive = {"attributes": attributes, "indices": buffer.add(shape.triangles.ravel(), target=_INDICES)}
    # A step comes half a frame early, so that rounding cannot put it after its frame.
    inputs = buffer.add(np.maximum(when - 0.5, 0) / fps, edges, bounded=True)
    outputs = buffer.add(scales[:, None].repeat(3, axis=1), edges)
    used, meshes = np.unique(nodes[:, 3], return_inverse=True)
    cells = [
        {"mesh": mesh, "translation": site, "scale": [scale] * 3}
        for mesh, site, scale in zip(meshes.tolist(), _y_up(nodes).tolist(), scales[starts].tolist(), strict=True)
    ]
    numbers = range(len(cells))
    animation = {
        "name": name,
        "samplers": [{"input": inputs + n, "output": outputs + n, "interpolation": "STEP"} for n in numbers],
        "channels": [{"sampler": n, "target": {"node": n, "path": "scale"}} for n in numbers],
    }
    finish = {"metallicFactor": 0, "roughnessFactor": 0.35}
    document = {
        "asset": {"version": "2.0", "generator": "Life3D"},
        "scene": 0,
        "scenes": [{"nodes": [len(cells)]}],
        "nodes": [*cells, {"name": name, "children": list(numbers)}],
        "meshes": [{"name": "Cell", "primitives": [primitive | {"material": n}]} for n in range(len(used))],
        "materials": [
            {"name": f"Colour {n + 1}", "pbrMetallicRoughness": {"baseColorFactor": colour, **finish}}
            for n, colour in enumerate(np.clip(palette, 0, 1)[used].tolist())
        ],
        "animations": [animation],
        "accessors": buffer.accessors,
        "bufferViews": buffer.views,
        "buffers": [{"byteLength": len(buffer.data)}],
    }
    text = json.dumps(document, separators=(",", ":")).encode()
    text += b" " * (-len(text) % 4)
    body = pack("<I4s", len(text), b"JSON") + text + pack("<I4s", len(buffer.data), b"BIN\0") + buffer.data
    return pack("<4sII", b"glTF", 2, 12 + len(body)) + body


def _y_up(points: Array) -> Array:
    turned: Array = points[:, [0, 2, 1]] * (1, 1, -1)
    return turned


def _tracks(frames: Sequence[Frame]) -> tuple[Array, list[int], Array, Array]:
    """Each node's site and colour; where its keyframes start and end; and every keyframe's frame and scale."""
    sites, colours, scales = (np.concatenate(column) for column in zip(*frames, strict=True))
    if not len(sites):
        raise LifeError("No cells show in any frame")
    columns = np.vstack([sites.T, colours]).astype(np.int64)
    packing, length = Packing(columns), len(frames) + 1
    keys = packing.pack(columns)
    order = keys.argsort(kind="stable")
    new = firsts(keys[order])
    nodes = packing.unpack(keys[order[new]]).T
    shown = (new.cumsum(dtype=np.int64) - 1) * length + group_numbers([len(f.sites) for f in frames])[order]
    # A node is hidden from the start and after each showing, unless it shows then.
    starts = np.arange(len(nodes), dtype=np.int64) * length
    moments = np.concatenate([shown, shown + 1, starts, starts + len(frames)])
    values = np.concatenate([scales[order], np.zeros(len(moments) - len(shown), scales.dtype)])
    order = moments.argsort(kind="stable")
    order = order[firsts(moments[order])]
    when, values = moments[order] % length, values[order]
    ends = np.flatnonzero(when == len(frames))
    values[ends] = values[ends - 1]  # these keyframes only make the last frame last
    kept = firsts(values) | (when == 0) | (when == len(frames))
    when, values = when[kept], values[kept]
    edges = [*np.flatnonzero(when == 0).tolist(), len(when)]
    return nodes, edges, when, values
