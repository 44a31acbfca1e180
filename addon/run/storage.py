"""A run's table in a mesh, and a cache of what was read."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, TypeVar

import numpy as np
from bpy.types import Mesh
from mathutils import Matrix

from ...engine import History, LifeError
from ...engine.film import marks
from ...engine.film.anchors import ANCHORS, with_anchors
from ...engine.film.table import Header, Table
from ...engine.lattices import Array, Vector
from ...engine.scenario import Scenario
from ..blender import arrays
from ..blender.translations import pgettext_rpt
from . import placement
from .instancing.marks import MARKS
from .placement import SITE
from .settings import RunSettings

T = TypeVar("T")

FORMAT = 3
_TIMES = ("birth", "death", "since", "until")
# These are left out if all zeros, which is how nodes read a missing attribute.
_OPTIONAL = dict.fromkeys(("kind", "was", "parent", "buried_since", "buried_until"), "INT")
_OPTIONAL |= dict.fromkeys(("part", "tint", MARKS), "FLOAT")
_COLUMNS = dict.fromkeys(("lifetime", *_TIMES, "index"), "INT") | _OPTIONAL
_CHECKED_GENERATIONS = 4  # enough for the cells to reach into every direction that they ever will
_SAMPLE = 64  # vertices that must agree with the anchors
_CACHED, _USUALLY_CACHED = {"table": 3, "labels": 64}, 6  # runs; a table is large, and labels are slow to find
_cache: dict[str, dict[str, Any]] = {}  # by what it is, and then by stamp


def check_format(settings: RunSettings) -> None:
    if settings.format > FORMAT:
        text = pgettext_rpt("This run is stored in format {number}, and needs a newer Life3D")
        raise LifeError(text.format(number=settings.format))


def write_table(mesh: Mesh, table: Table, lead_in: Table | None, to_local: Matrix) -> int:
    """Returns how many vertices that took, less the anchors."""
    mesh.clear_geometry()
    columns = {name: getattr(table, name) for name in (SITE, *_COLUMNS)} | {MARKS: marks.pack(table.marks)}
    if lead_in:  # its rows follow the run's, where only the nodes look for them
        for name in columns.keys() - {"index", MARKS}:
            columns[name] = np.concatenate(
                [columns[name], getattr(lead_in, name) - lead_in.generations * (name in _TIMES)]
            )
    size = max(map(len, columns.values()))
    sites = with_anchors(columns[SITE], size)
    write_vertices(mesh, sites, placement.moved(sites, to_local))
    del sites
    padded = np.empty(size + ANCHORS, np.int32)
    for name, data_type in _COLUMNS.items():
        if name not in _OPTIONAL or columns[name].view(bool).any():  # many times quicker than on numbers
            column = padded if data_type == "INT" else padded.view(np.float32)
            column[: len(columns[name])], column[len(columns[name]) :] = columns[name], 0
            arrays.write_attribute(mesh, name, data_type, column)
    return size


def write_vertices(mesh: Mesh, sites: Array, positions: Array) -> None:
    mesh.vertices.add(len(sites) - len(mesh.vertices))
    arrays.write_attribute(mesh, SITE, "FLOAT_VECTOR", sites)
    arrays.write_attribute(mesh, "position", "FLOAT_VECTOR", positions)
    mesh.update()


def is_whole(mesh: Mesh, size: int) -> bool:
    """Whether the mesh still has the vertices and attributes that were written."""
    vertices = size + (ANCHORS if SITE in mesh.attributes else 0)
    return len(mesh.vertices) == vertices and all(
        name in mesh.attributes for name in _COLUMNS.keys() - _OPTIONAL.keys()
    )


def read_placement(mesh: Mesh, size: int, noted: Matrix) -> Matrix:
    """Once the mesh has been edited it cannot tell, and the last that was `noted` holds."""
    if SITE not in mesh.attributes or len(mesh.vertices) != size + ANCHORS:
        return noted
    matrix = placement.read(mesh, range(size, size + ANCHORS))
    sample = range(0, size, 1 + size // _SAMPLE)
    return matrix if matrix == noted or placement.holds_for(mesh, matrix, sample) else noted


def read_table(mesh: Mesh, scenario: Scenario, origin: Vector) -> Table:
    columns = {name: arrays.read_attribute(mesh, name) for name in _COLUMNS if name in mesh.attributes}
    zeros = np.zeros(len(mesh.vertices), np.int32)
    for name, data_type in _OPTIONAL.items():
        columns.setdefault(name, zeros if data_type == "INT" else zeros.view(np.float32))
    columns[SITE] = arrays.read_attribute(mesh, SITE if SITE in mesh.attributes else "position")
    index, stored_marks = columns.pop("index"), marks.unpack(columns.pop(MARKS))
    index = index[: Header.ENTRIES + 2 * (index[Header.LAST] + 1)].copy()
    table = Table(
        origin, index=index, marks=stored_marks, **{name: values[: index[-1]] for name, values in columns.items()}
    )
    return table if SITE in mesh.attributes else _with_true_sites(table, scenario)


def _with_true_sites(table: Table, scenario: Scenario) -> Table:
    """Format 1 kept its sites as positions alone. If a transform has been applied to those, simulate them again."""

    def simulated(generations: int) -> History:
        return scenario.world.run(scenario.pattern, generations, max(len(table.lifetime), 1))

    first = simulated(min(table.generations, _CHECKED_GENERATIONS))
    on_sites = np.array_equal(table.site, np.rint(table.site))
    if on_sites and all(np.array_equal(cells.cells, table.history[n].cells) for n, cells in enumerate(first)):
        return table
    sites = simulated(table.generations).sites[table.lifetime] - np.array(table.origin, np.int64)
    return replace(table, site=sites.astype(np.float32))


def cached(settings: RunSettings, what: str, read: Callable[[], T]) -> T:
    """Keyed by the simulation's stamp, which survives undo, renaming and duplication."""
    check_format(settings)
    kept, stamp = _cache.setdefault(what, {}), settings.stamp
    value: T = kept.pop(stamp) if stamp in kept else read()
    kept[stamp] = value
    if len(kept) > _CACHED.get(what, _USUALLY_CACHED):
        del kept[next(iter(kept))]
    return value


def clear_cache() -> None:
    _cache.clear()


def unregister() -> None:
    clear_cache()
