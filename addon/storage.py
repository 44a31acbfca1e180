"""A run in a .blend file: its table in the object's mesh, and its scenario in the object's settings."""

from collections.abc import Callable
from typing import Any, TypeVar
from uuid import uuid4

import bpy
import numpy as np

from ..engine import LifeError, archive
from ..engine.lattices import Vector, vector
from ..engine.scenario import Scenario
from .bake import Bake
from .table import Header, Table

T = TypeVar("T")

FORMAT = 1
_COLUMNS = dict.fromkeys(("lifetime", "birth", "death", "since", "until", "kind", "index"), "INT") | {
    "part": "FLOAT",
    "position": "FLOAT_VECTOR",
}
_OPTIONAL = {"part"}  # left out if all zeros, which is how nodes read a missing attribute
_REMEMBERED = 6
_recent: dict[tuple[str, str], Any] = {}


def is_run(block: Any) -> bool:
    return isinstance(block, bpy.types.Object) and block.type == "MESH" and settings(block).format > 0


def settings(block: Any) -> Any:
    """The Life 3D settings of an object, a scene or the window manager."""
    return block.life3d


def check(run: Any) -> None:
    """Refuse a run that this release must not change."""
    if settings(run).format > FORMAT:
        raise LifeError(f"This run is stored in format {settings(run).format}, and needs a newer Life 3D")
    if run.library or run.override_library:
        raise LifeError("This run is linked from another file. Make it local to change it")
    if run.mode != "OBJECT":
        raise LifeError("Switch to Object Mode first")


def write(run: Any, bake: Bake) -> None:
    """Replace a run's cells. Its mesh keeps its materials, and other users of that mesh keep their cells."""
    if run.data.users > 1 + run.data.use_fake_user or run.data.library:
        shared, run.data = run.data, bpy.data.meshes.new(run.data.name)
        for material in shared.materials:
            run.data.materials.append(material)
    mesh, table, stored = run.data, bake.table, settings(run)
    mesh.clear_geometry()
    size = max(len(table.lifetime), len(table.index))
    mesh.vertices.add(size)
    for name, data_type in _COLUMNS.items():
        values = getattr(table, name)
        if name in _OPTIONAL and not values.any():
            continue
        if len(values) < size:
            values = np.concatenate([values, np.zeros((size - len(values), *values.shape[1:]), values.dtype)])
        attribute = mesh.attributes.get(name) or mesh.attributes.new(name, data_type, "POINT")
        attribute.data.foreach_set("vector" if values.ndim > 1 else "value", values.ravel())
    mesh.update()
    stored.format, stored.stamp, stored.vertices = FORMAT, uuid4().hex, size
    stored.scenario, stored.origin = archive.pack(bake.scenario), " ".join(map(str, table.origin))
    stored.analysed, stored.note = set(bake.analysed), bake.note
    _recent.clear()
    _remembered(run, "scenario", lambda: bake.scenario)
    _remembered(run, "table", lambda: table)


def scenario(run: Any) -> Scenario:
    """What the run's cells were computed from, whatever has been typed in the sidebar since."""
    return _remembered(run, "scenario", lambda: archive.unpack(settings(run).scenario))


def origin(run: Any) -> Vector:
    """The site at the object's origin. One unit of the object's own space is one site."""
    return vector(settings(run).origin.split())


def table(run: Any) -> Table:
    """The run's cells. Only the first call reads the mesh."""
    if run.mode == "EDIT":
        raise LifeError("Switch to Object Mode first")
    attributes = run.data.attributes
    if len(run.data.vertices) != settings(run).vertices or any(
        name not in attributes for name in _COLUMNS.keys() - _OPTIONAL
    ):
        raise LifeError("This run's mesh has been edited. Simulate it again to restore it")
    return _remembered(run, "table", lambda: _read(run))


def forget() -> None:
    _recent.clear()


def _read(run: Any) -> Table:
    columns, size = {}, len(run.data.vertices)
    for name, data_type in _COLUMNS.items():
        values = np.zeros((size, 3) if name == "position" else size, np.int32 if data_type == "INT" else np.float32)
        if attribute := run.data.attributes.get(name):
            attribute.data.foreach_get("vector" if values.ndim > 1 else "value", values.ravel())
        columns[name] = values
    index = columns.pop("index")
    index = index[: Header.ENTRIES + 2 * (index[Header.LAST] + 1)].copy()
    return Table(origin(run), index=index, **{name: values[: index[-1]] for name, values in columns.items()})


def _remembered(run: Any, what: str, read: Callable[[], T]) -> T:
    """Keyed by the simulation's stamp, which survives undo, renaming and duplication."""
    if settings(run).format > FORMAT:
        check(run)
    key = settings(run).stamp, what
    value: T = _recent.pop(key) if key in _recent else read()
    _recent[key] = value
    if len(_recent) > _REMEMBERED:
        del _recent[next(iter(_recent))]
    return value
