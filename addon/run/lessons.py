"""Switching on what explains a run: fates, one site, the slicer and the exploded view.

All of it is held in the modifier's inputs and in two empties, so that the user can key it.
"""

from collections.abc import Sequence
from contextlib import suppress

import bpy
import numpy as np
from bpy.types import FCurve, Object
from mathutils import Matrix, Vector

from ...engine import LifeError, Pattern, Region
from ...engine.fates import Explanation, Fate, checked_site
from ...engine.film import explaining
from ...engine.film.budget import machine_memory
from ...engine.film.palettes import linear
from ...engine.film.table import MAX_REACH, Header, Table
from ...engine.lattices import Array
from ...engine.lattices import Vector as Site
from ...engine.seeds.drawing import nearest_site
from ..blender import arrays, compat, keyframes
from ..blender.context import required
from ..blender.nodes import TAG, tag_of
from ..blender.objects import is_shared, world_matrix
from . import Run, placement
from .instancing.cells import TEACHING, teaching_cells
from .instancing.edits import ask_before_change
from .instancing.modifier import can_teach, make_teaching
from .instancing.opening import CUTS
from .materials import ramps
from .materials.tints import paint_tint, tint_material

# So many cells take 3 GB, and Blender crashes if its nodes run out of memory.
_MOST_FATES = min(250_000, machine_memory() // 16_000 // 10_000 * 10_000)
NO_FATES = f"This run is too large to colour by fate. That takes a run with at most {_MOST_FATES:,} cells at once"
_SWITCHES = {"Marker": "Explain", "Slicer": "Slice"}  # for each empty, the input that puts it to use
_COLOURS = {"Empty Site": "b4bccb", "Outline": "5fd4e8"}  # they show on a pale stage and on a dark one
_OPACITIES = {"Ghost": 0.3, "Empty Site": 0.08, "Outline": 0.5}


def is_too_large_for_fates(table: Table) -> bool:
    return table.is_huge or table.history.populations.max() > _MOST_FATES


def begin(run: Run, asking: bool = True) -> None:
    """Give the modifier the inputs of a lesson, all switched off. A new run has no edits to be `asking` about."""
    if not can_teach(run.object):
        run.check_readable()
        if asking:
            ask_before_change(run.object, teaching_cells())
        make_teaching(run.object)
        upward = np.abs(_upright(run)[:, 2]).argmax()
        is_layer = run.scenario.world.rule.lattice.flat and not run.settings.stack
        run.set_inputs({"Axis": 0 if is_layer else int(upward)})
        follow_world(run)
        paint_ghosts(run)


def _upright(run: Run) -> Array:
    """The nearest axes, but a flat run keeps its own."""
    return np.eye(3) if run.scenario.world.rule.lattice.flat else placement.nearest_axes(run.to_world)


def follow_world(run: Run) -> None:
    """Tell the nodes the rule and the walls."""
    if not can_teach(run.object):
        return
    world, origin, far = run.scenario.world, np.array(run.origin, np.int64), 2 * MAX_REACH
    walled = np.array([bool(side) for side in world.space.sides], bool)
    sides = np.array([side or 0 for side in world.space.sides], np.int64)
    run.set_inputs(
        {
            "Survival": sum(1 << count for count in world.rule.survive),
            "Birth": sum(1 << count for count in world.rule.birth),
            "Lowest Site": np.where(walled, -origin, -far).astype(float).tolist(),
            "Highest Site": np.where(walled, sides - 1 - origin, far).astype(float).tolist(),
        }
    )
    old = run.input("Walls", None)
    run.set_inputs({"Walls": _walls(world.space, run.origin) if isinstance(world.space, Region) else None})
    if old and tag_of(old) and not old.users:
        bpy.data.meshes.remove(old.data)


def _walls(region: Region, origin: Site) -> Object:
    """An object that is in no scene."""
    sites, mesh = explaining.sites_beyond(region) - origin, bpy.data.meshes.new("Life3D Walls")
    mesh.vertices.add(len(sites))
    arrays.write_attribute(mesh, "position", "FLOAT_VECTOR", sites)
    block = bpy.data.objects.new(mesh.name, mesh)
    block[TAG] = True
    return block


def paint_ghosts(run: Run) -> None:
    """Those of births take the ramp's colour. A material of the user's stays."""
    if not can_teach(run.object) or not (kinds := ramps.find(run.settings.surface, ramps.KINDS)):
        return
    born = np.array(required(kinds.color_ramp).evaluate(explaining.tone_of(Fate.BORN)), float)
    born[:3] /= max(born[:3].max(), 1e-3)  # or it would be muddy over a dark stage
    for name, opacity in _OPACITIES.items():
        colour, material = linear(_COLOURS[name]) if name in _COLOURS else tuple(born.tolist()), run.input(name, None)
        if not material:
            material = tint_material(name, colour, opacity)
            material[TAG] = True
        elif tag_of(material):
            material = material.copy() if is_shared(material) else material
            paint_tint(material, colour, opacity)
        run.set_inputs({name: material})


def explain(run: Run, site: Sequence[int]) -> Object:
    """Put the marker on a site, and return it."""
    world = run.scenario.world
    place = checked_site(site, world.rule, world.space) - run.origin
    begin(run)
    marker = _empty(run, "Marker")
    marker.empty_display_size = 0.3 * run.to_local.median_scale
    _put_marker(run, marker, Vector(place.tolist()))
    return marker


def _put_marker(run: Run, marker: Object, place: Vector) -> None:
    to_parent = (world_matrix(marker) @ marker.matrix_basis.inverted_safe()).inverted_safe()
    marker.location = to_parent @ run.to_world @ exploding(run) @ place
    _note_layers(run)


def _note_layers(run: Run) -> None:
    """Tell the nodes how they lie now, so that the site stays the same however far they part later."""
    layers = exploding(run)
    run.set_inputs({"Marker Spacing": layers.to_scale()[:], "Marker Shift": layers.translation[:]})


def _marker_layers(run: Run) -> Matrix:
    """What `exploding` gave when the marker was put."""
    if not run.has_input("Marker Spacing"):
        return exploding(run)
    return Matrix.LocRotScale(Vector(run.input("Marker Shift")), None, Vector(run.input("Marker Spacing")))


def _marked_place(run: Run, marker: Object) -> Vector:
    return (run.to_world @ _marker_layers(run)).inverted_safe() @ world_matrix(marker).translation


def carry_marker(run: Run) -> None:
    """Move it with its layer, unless either is animated. An object of the user's stays, and means the site at it."""
    if not (marker := run.input("Marker", None)) or _explode_keys(run):
        return
    with suppress(LifeError):  # a run that cannot be read
        if np.allclose(placement.as_array(_marker_layers(run)), placement.as_array(exploding(run))):
            return
        if not tag_of(marker):
            _note_layers(run)
        elif _is_own(run, marker) and not marker.animation_data and not marker.constraints:
            _put_marker(run, marker, _marked_place(run, marker))


def explained_site(run: Run) -> Site | None:
    """The one nearest to the marker as it stands now, if Explain is on."""
    if not run.input("Explain") or not (marker := run.input("Marker", None)):
        return None
    return nearest_site(np.array(_marked_place(run, marker), float) + run.origin, run.scenario.world)


def explanation(run: Run, site: Site, generation: int) -> Explanation:
    """It reads only the cells near the site, so that a panel can afford it."""
    table, world = run.table, run.scenario.world
    rows = table.rows(generation)
    apart = np.abs(table.site[rows] - np.subtract(site, run.origin, dtype=np.int64))
    for axis, side in enumerate(world.space.sides if world.space.wraps else ()):
        if side:
            apart[:, axis] = np.minimum(apart[:, axis] % side, -apart[:, axis] % side)
    return world.explain(table.cells_in(rows[(apart <= 1).all(axis=1)], generation), site)


def add_slicer(run: Run, is_box: bool) -> Object:
    """A box over the corner that faces the front, the right and the top; or a level plane through the middle."""
    begin(run)
    slicer = _empty(run, "Slicer")
    slicer.empty_display_type = "CUBE" if is_box else "CIRCLE"
    low, high = (Vector(run.table.index[at : at + 3].tolist()) for at in (Header.LOW, Header.HIGH))
    high.z += run.table.generations * run.settings.stack
    middle = Vector([(start + end) // 2 + 0.5 for start, end in zip(low[:], high[:], strict=True)])
    low, middle, high = (exploding(run) @ corner for corner in (low, middle, high))
    turn = _upright(run)
    reach = Vector((np.array((high - low) / 2, float) @ np.abs(turn) + 2).tolist())
    if is_box:
        place = Matrix.Translation(reach * Vector((1, -1, 1)) * 0.75) @ Matrix.Diagonal(reach * 0.75).to_4x4()
    else:
        place = Matrix.Scale(max(reach.xy.length, 2), 4)
    slicer.parent = run.object
    slicer.matrix_parent_inverse.identity()
    slicer.matrix_basis = run.to_local @ Matrix.Translation(middle) @ Matrix(turn.tolist()).to_4x4() @ place
    run.set_inputs({"Cut": CUTS.index("Inside Box" if is_box else "Above Plane")})
    return slicer


def left_by_slicer(run: Run, cells: Pattern) -> Pattern:
    """Those whose centres the slicer does not take away."""
    if not run.input("Slice") or not (slicer := run.input("Slicer", None)):
        return cells
    to_slicer = world_matrix(slicer).inverted_safe() @ run.to_world @ exploding(run)
    places = placement.moved((cells.cells - run.origin).astype(float), to_slicer)
    outside = np.abs(places).max(axis=1, initial=0) > 1
    return cells.where((outside, ~outside, places[:, 2] < 0)[run.input("Cut")])


def _is_own(run: Run, block: Object) -> bool:
    """Whether an empty is one that we made for this run, and so may move."""
    return bool(tag_of(block)) and block.is_editable and block.parent in (run.object, None)


def _empty(run: Run, name: str) -> Object:
    """The one in an input, made unless that is the run's own. It is put to use."""
    block: Object | None = run.input(name, None)
    if not block or not block.users_scene or not _is_own(run, block):
        block = bpy.data.objects.new(f"{run.name} {name}", None)
        block[TAG], block.parent = True, run.object
        for collection in run.object.users_collection:
            collection.objects.link(block)
    run.set_inputs({name: block, _SWITCHES[name]: True})
    return block


def copy_empties(copy: Run, original: Run) -> None:
    """Give the copy of a run its own marker and slicer, where the original has them."""
    for name in _SWITCHES:
        if block := copy.input(name, None):
            own = _copy_empty(copy, name)
            if block.parent != original.object:
                own.animation_data_clear()
                own.matrix_parent_inverse.identity()
                own.matrix_basis = world_matrix(original.object).inverted_safe() @ world_matrix(block)


def separate_empties(duplicate: Run) -> None:
    """Shift+D leaves it with those of its original, which do not move with it."""
    for name in _SWITCHES:
        block = duplicate.input(name, None)
        if block and tag_of(block) and (original := Run.of(block.parent)) and original != duplicate:
            _copy_empty(duplicate, name)


def _copy_empty(run: Run, name: str) -> Object:
    own: Object = run.input(name).copy()
    own.parent = run.object
    run.object.users_collection[0].objects.link(own)
    run.set_inputs({name: own})
    return own


def forget_deleted() -> None:
    """A slicer that the user has deleted must cut no more, and a marker explain no more."""
    if not any(tag_of(group) == TEACHING for group in bpy.data.node_groups):
        return
    for run in Run.among(block for block in bpy.data.objects if can_teach(block) and block.is_editable):
        for name, switch in _SWITCHES.items():
            block = run.input(name, None)
            if (block or run.input(switch)) and not (block and block.users_scene) and run.object.users_scene:
                run.set_inputs({name: None, switch: False})


def exploding(run: Run, widest: bool = False) -> Matrix:
    """From sites, less the origin, to where they are shown: now, or at the `widest` that its keys make the gaps."""
    if not can_teach(run.object):
        return Matrix.Identity(4)
    keys = _explode_keys(run) if widest else None
    gap = max([run.input("Explode"), *(point.co.y for point in (keys.keyframe_points if keys else ()))])
    return layers_apart(run, gap)


def layers_apart(run: Run, gap: float) -> Matrix:
    return Matrix(explaining.exploding(run.table, run.input("Axis"), gap).tolist())


def _explode_keys(run: Run) -> FCurve | None:
    return keyframes.curve(run.object, compat.input_path(required(run.modifier), "Explode"))


def as_hints(run: Run) -> dict[str, object]:
    """What a preset can say of it. It holds a slicer only as it was first placed."""
    site, explode = explained_site(run), round(run.input("Explode"), 3)
    slicer = run.scenario.view.slicer if run.input("Slice") else None
    return {
        "explain": site and list(site),
        "counts": run.input("Counts") or None,
        "explode": explode or None,
        "slicer": slicer,
    }
