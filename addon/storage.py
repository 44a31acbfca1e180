"""A run in a .blend file: its table in the object's mesh, and its scenario in the object's settings."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, TypeVar
from uuid import uuid4

import bpy
import numpy as np
from mathutils import Matrix

from ..engine import History, LifeError, archive
from ..engine.lattices import Array, Vector, vector
from ..engine.scenario import Scenario
from . import arrays, placement
from .bake import Bake
from .placement import ANCHORS, SITE
from .table import Header, Table

T = TypeVar("T")

FORMAT = 2
_COLUMNS = dict.fromkeys(("lifetime", "birth", "death", "since", "until", "kind", "index"), "INT") | {"part": "FLOAT"}
_OPTIONAL = {"kind", "part"}  # left out if all zeros, which is how nodes read a missing attribute
_CHECKED_GENERATIONS = 4  # enough for the cells to reach into every direction that they ever will
_PLACEMENT = "life3d_placement"
_SAMPLE = 64  # vertices that must agree with the anchors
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
    """Replace a run's cells. Its mesh keeps its materials and placement, and other users of it keep their cells.

    Shape keys hold the old vertices, and so stay with the old mesh.
    """
    matrix, run.add_rest_position_attribute = to_local(run), True
    if run.data.users > 1 + run.data.use_fake_user or run.data.library or run.data.shape_keys:
        shared, run.data = run.data, bpy.data.meshes.new(run.data.name)
        for material in shared.materials:
            run.data.materials.append(material)
    table, stored = bake.table, settings(run)
    run.data.clear_geometry()
    size = max(len(table.lifetime), len(table.index))
    sites = with_anchors(table.site, size)
    write_vertices(run.data, sites, placement.moved(sites, matrix))
    for name, data_type in _COLUMNS.items():
        values = getattr(table, name)
        if name not in _OPTIONAL or values.any():
            arrays.write_attribute(run.data, name, data_type, np.pad(values, (0, size + ANCHORS - len(values))))
    stored.format, stored.stamp, stored.vertices = FORMAT, uuid4().hex, size
    stored.scenario, stored.origin = archive.pack(bake.scenario), " ".join(map(str, table.origin))
    stored.analysed, stored.note = set(bake.analysed), bake.note
    _recent.clear()
    _remembered(run, "scenario", lambda: bake.scenario)
    _remembered(run, "table", lambda: table)


def with_anchors(sites: Array, size: int) -> Array:
    """`size` rows, the first of them the sites, and the anchors after them."""
    padding = np.zeros((size - len(sites), 3), np.float32)
    return np.concatenate([sites, padding, placement.anchors_around(sites)], dtype=np.float32)


def write_vertices(mesh: Any, sites: Array, positions: Array) -> None:
    mesh.vertices.add(len(sites) - len(mesh.vertices))
    arrays.write_attribute(mesh, SITE, "FLOAT_VECTOR", sites)
    arrays.write_attribute(mesh, "position", "FLOAT_VECTOR", positions)
    mesh.update()


def to_local(run: Any) -> Matrix:
    """From sites, less `origin`, to the object's own space: the identity, until a transform is applied.

    Once the mesh has been edited it cannot tell, and the last that was noted holds.
    """
    size, mesh, noted = settings(run).vertices, run.data, _noted_placement(run)
    if run.mode == "EDIT" or SITE not in mesh.attributes or len(mesh.vertices) != size + ANCHORS:
        return noted
    matrix = placement.read(mesh, range(size, size + ANCHORS))
    sample = range(0, size, 1 + size // _SAMPLE)
    return matrix if matrix == noted or placement.holds_for(mesh, matrix, sample) else noted


def note_placement(run: Any) -> None:
    if (matrix := to_local(run)) != _noted_placement(run):
        run[_PLACEMENT] = np.array(matrix, float).ravel().tolist()


def _noted_placement(run: Any) -> Matrix:
    numbers = run.get(_PLACEMENT)
    return Matrix([numbers[at : at + 4] for at in range(0, 16, 4)]) if numbers else Matrix.Identity(4)


def to_world(run: Any) -> Matrix:
    """From sites, less `origin`, to the scene."""
    return placement.world_matrix(run) @ to_local(run)


def scenario(run: Any) -> Scenario:
    """What the run's cells were computed from, whatever has been typed in the sidebar since."""
    return _remembered(run, "scenario", lambda: archive.unpack(settings(run).scenario))


def original(run: Any) -> Scenario | None:
    """The scenario under its first rule, while the run is under another."""
    packed = settings(run).original
    return _remembered(run, "original", lambda: archive.unpack(packed)) if packed else None


def origin(run: Any) -> Vector:
    """The site from which the mesh counts the others."""
    return vector(settings(run).origin.split())


def table(run: Any) -> Table:
    """The run's cells. Only the first call reads the mesh."""
    if run.mode == "EDIT":
        raise LifeError("Switch to Object Mode first")
    attributes = run.data.attributes
    size = settings(run).vertices + (ANCHORS if SITE in attributes else 0)
    if len(run.data.vertices) != size or any(name not in attributes for name in _COLUMNS.keys() - _OPTIONAL):
        raise LifeError("This run's mesh has been edited. Simulate it again to restore it")
    return _remembered(run, "table", lambda: _read(run))


def forget() -> None:
    _recent.clear()


def _read(run: Any) -> Table:
    mesh = run.data
    columns = {name: arrays.read_attribute(mesh, name) for name in _COLUMNS if name in mesh.attributes}
    columns.setdefault("kind", np.zeros(len(mesh.vertices), np.int32))
    columns.setdefault("part", np.zeros(len(mesh.vertices), np.float32))
    columns[SITE] = arrays.read_attribute(mesh, SITE if SITE in mesh.attributes else "position")
    index = columns.pop("index")
    index = index[: Header.ENTRIES + 2 * (index[Header.LAST] + 1)].copy()
    table = Table(origin(run), index=index, **{name: values[: index[-1]] for name, values in columns.items()})
    return table if SITE in mesh.attributes else _with_true_sites(table, scenario(run))


def _with_true_sites(table: Table, source: Scenario) -> Table:
    """Format 1 kept its sites as positions alone. If a transform has been applied to those, simulate them again."""

    def simulated(generations: int) -> History:
        return source.world.run(source.pattern, generations, max(len(table.lifetime), 1))

    first = simulated(min(table.generations, _CHECKED_GENERATIONS))
    on_sites = np.array_equal(table.site, np.rint(table.site))
    if on_sites and all(np.array_equal(cells.cells, table.history[n].cells) for n, cells in enumerate(first)):
        return table
    sites = simulated(table.generations).sites[table.lifetime] - np.array(table.origin, np.int64)
    return replace(table, site=sites.astype(np.float32))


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
