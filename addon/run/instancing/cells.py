"""The node group on a run's modifier."""

from functools import reduce
from typing import Any, NamedTuple

from ....engine.film.marks import Sort
from ....engine.film.table import Header
from ....engine.hints import CHOICES, MAX_TRAILS, RANGES
from ...blender.nodes import Socket, Tree, shared
from . import effects, marks
from .colouring import KINDS, colouring, is_chosen
from .huge import huge_moment
from .lesson import Lesson, Moment, Plain
from .neighbours import bonds, neighbours
from .reading import header, moment, placed, stack
from .shapes import SWATCHES, TONES, shape, swatched, swatches
from .skin import affordable, skin, voxel_for

NAME, TEACHING, HUGE = "Life3D Cells", "Life3D Cells for Teaching", "Life3D Cells for Huge Runs"
NEWEST = 3  # revision
OLD_AGE = 8
_SIZE = 0.92
_PREVIEW_CELLS = 2_000_000
_RENDER_LIMIT = 10**6
_VIEWPORT_FACES, _RENDER_FACES = 50.0, 10.0  # that a skin may have, for each cell of the limit
_SHARE: dict[str, Any] = {"min_value": 0, "max_value": 1, "subtype": "FACTOR"}
_BUD_SWELLING = 0.35  # a bud's size is this power of its growth, so that it leaves its parent well grown


class _Inputs(NamedTuple):
    """Files address inputs by the order they were made in, so new ones go last, and by default change nothing."""

    table: Socket
    generation: Socket
    shape: Socket
    colour: Socket
    custom: Socket
    own_materials: Socket
    size: Socket
    hold: Socket
    old_age: Socket
    trails: Socket
    bonds: Socket
    cutaway: Socket
    layers: Socket
    barrier_size: Socket
    viewport_limit: Socket
    render_limit: Socket
    clock: Socket
    swatches: list[Socket]
    motion: Socket
    ribbons: Socket
    flash: Socket
    sheets: Socket
    realize: Socket
    fade: Socket
    voxel: Socket
    sheet_material: Socket


def _choice(tree: Tree, name: str) -> Socket:
    choices = CHOICES[name.lower()]
    description = ", ".join(f"{number} {choice}" for number, choice in enumerate(choices))
    return tree.input(name, "Int", description, min_value=0, max_value=len(choices) - 1)


def _inputs(tree: Tree) -> _Inputs:
    def share(name: str, description: str, default: float = 0) -> Socket:
        return tree.input(name, "Float", description, default_value=default, **_SHARE)

    def count(name: str, description: str, default: int = 0, most: float = 2**31 - 1) -> Socket:
        return tree.input(name, "Int", description, default_value=default, min_value=0, max_value=most)

    old_age = "The age, in generations, at the end of the ramp"
    voxel = "The size of the skin's faces, in sites. Past 50 faces for each cell of Viewport Limit, the viewport "
    voxel += "makes them coarser, and at last shows spheres"
    return _Inputs(
        tree.input("Table", "Geometry"),
        tree.input("Generation", "Float", "The moment to show. Retime the run by editing its keys"),
        _choice(tree, "Shape"),
        _choice(tree, "Colour"),
        tree.input("Object", "Object", "The object to use as a cell"),
        tree.input("Own Materials", "Bool", "Show the object's own materials instead of the run's colours"),
        share("Size", "How much of its site a cell fills", _SIZE),
        share("Hold", "The share of each generation for which the cells stand still", 0.3),
        tree.input("Old Age", "Float", old_age, default_value=OLD_AGE, min_value=1),
        count("Trails", "Generations for which a dead cell leaves a fading mark", most=MAX_TRAILS),
        tree.input("Bonds", "Bool", "Shrink the cells, and join those that touch with rods"),
        share("Cutaway", "How deep to cut a corner out of the run, to see inside"),
        count("Stack", "How many generations to pile up, with time as height"),
        share("Barrier Size", "The size of a barrier's cells", 0.14),
        count(
            "Viewport Limit",
            "Above this many cells the viewport shows a lighter shape, and above ten times as many, points",
            15_000,
        ),
        count("Render Limit", "Above this many cells, renders use the lighter shape", _RENDER_LIMIT),
        tree.input("Clock", "Bool", "Add a lone vertex that tells captions the generation"),
        [tree.input(name, "Material", "One step of the colour ramp", "Materials") for name in SWATCHES],
        _choice(tree, "Motion"),
        count("Ribbons", "Generations for which a glider's path shows", most=RANGES["ribbons"][1]),
        tree.input("Flash", "Bool", "Mark each impact with a flash"),
        tree.input("Sheets", "Bool", "Show barriers as tinted sheets, and not as cells"),
        tree.input("Realize", "Bool", "Make the cells real mesh, so that ordinary modifiers work after this one"),
        share("Fade", "Shrink everything away. A collision's loop keys this"),
        tree.input("Skin Detail", "Float", voxel, default_value=voxel_for(0), min_value=0.1, max_value=1),
        tree.input("Sheet", "Material", "A barrier's pane", "Materials"),
    )


@shared(NAME, revision=NEWEST)
def cells(tree: Tree) -> None:
    """Shows the cells that are alive at a generation of a Life3D run."""
    _show_cells(tree, Plain)


@shared(TEACHING, revision=NEWEST)
def teaching_cells(tree: Tree) -> None:
    """Shows the cells of a Life3D run, and can explain, slice and explode them."""
    _show_cells(tree, Lesson)


@shared(HUGE, revision=NEWEST)
def huge_cells(tree: Tree) -> None:
    """Shows the cells of a huge Life3D run that can be seen, and in the viewport a sample of them."""
    _show_cells(tree, Plain, is_huge=True)


def _huge_moment(tree: Tree, given: _Inputs, time: Socket) -> Socket:
    """Buried cells are left out only while nothing can show them, and nothing counts them."""
    shows_buried = tree.input("Show Buried", "Bool", "Draw the cells deep within solid cubes too, as glass needs")
    preview = "The viewport draws a sample of at most this many cells, as larger points. 0 draws all"
    most = tree.input("Preview Cells", "Int", preview, default_value=_PREVIEW_CELLS, min_value=0)
    reasons = [shows_buried, given.bonds, given.realize, given.cutaway, given.fade, given.size < _SIZE - 1e-3]
    reasons.append(1 - is_chosen(given.shape, "shape", "cube"))  # between round cells, the eye reaches any depth
    reasons += [is_chosen(given.colour, "colour", colour) for colour in ("neighbours", "distance")]
    most *= tree.add("GeometryNodeIsViewport") > given.layers
    return tree.group(huge_moment(), given.table, time, given.trails, most, reduce(Socket.max, reasons) <= 0.0)


def _show_cells(tree: Tree, lesson_type: type[Plain], is_huge: bool = False) -> None:
    tree.raw.is_modifier = True
    given = _inputs(tree)
    table, stacked, present = given.table, given.layers > 0, 1 - given.fade
    with tree.frame("Find the cells"):
        lead_in = marks.read(table, Sort.LEAD_IN)
        early = given.generation < 0.0
        first = early.pick(0.0, lead_in.points.sample(lead_in.since, 0))
        even_time = tree.group(effects.ease(), table, given.generation, given.hold, first)
        time, early_rows = even_time["Time"], early.pick(None, lead_in.points.sample(lead_in.vector, 0))
        now = (
            _huge_moment(tree, given, time) if is_huge else tree.group(moment(), table, time, given.trails, early_rows)
        )
        points = stacked.pick(now, tree.group(stack(), table, time, given.layers))
        trailing = given.trails > stacked * MAX_TRAILS  # there are trails, unless the generations are stacked
        points = is_chosen(given.colour, "colour", "neighbours").pick(points, tree.group(neighbours(), points, table))
    lesson = lesson_type(Moment(table, time, early_rows, stacked, given.colour, given.cutaway))
    with tree.frame("Cut away and colour"):
        points = tree.group(effects.cutaway(), points, table, given.cutaway)
        points = lesson.coloured(tree.group(colouring(), points, table, given.colour, given.old_age, stacked, time))
        left = tree.attribute("life_left")
        alive = trailing.pick(points, points.where(left > 0.0))
    with tree.frame("Flashes and sheets"):
        flashes, flashing = tree.group(marks.flashes(), table, even_time, present, given.ribbons), given.flash > stacked
        alive = flashing.pick(alive, tree.group(marks.flashlight(), alive, flashes["Lights"]))
        sheets, barrier = tree.group(marks.sheets(), table, time), tree.attribute("life_kind", "INT") > KINDS - 1
        has_sheets = given.sheets & marks.has_any(table, Sort.SHEET)
        covered = has_sheets.pick(0.0, sheets["Standing"])
        alive = (covered < 1.0).pick(alive.where(barrier)["Inverted"], alive)
    with tree.frame("Size, place and swatch"):
        buds = is_chosen(given.motion, "motion", "bud") > given.bonds  # rods end at sites
        grown = (tree.attribute("life_age") + 1).clamp()
        grown = buds.pick(grown, tree.math("POWER", grown, _BUD_SWELLING))
        full = barrier.pick(given.bonds.pick(given.size, given.size * 0.58), given.barrier_size * (1 - covered))
        scale = grown.min(left.clamp()) * (full * present)
        moving = buds.pick(alive, tree.group(effects.budding(), alive, table))
        moving, scale = lesson.opened(*lesson.focused(moving, scale))
        swatch = barrier.pick((tree.attribute("life_tone") * TONES).rounded("FLOOR").min(TONES - 1), TONES)

    def instance(on: Socket, mesh: Socket, scale: Socket, rotation: Socket | None = None) -> Socket:
        copies = tree.group(swatches(), mesh, *given.swatches)
        return tree.add("GeometryNodeInstanceOnPoints", on, None, copies, True, swatch, rotation, scale)

    with tree.frame("Cells"):
        is_fcc, viewport = header(table, Header.IS_FCC), tree.add("GeometryNodeIsViewport")
        count = tree.add("GeometryNodeAttributeDomainSize", alive, component="POINTCLOUD")
        low_poly = count > viewport.pick(given.render_limit, given.viewport_limit)
        mesh, pitch = tree.group(shape(), given.shape, given.custom, is_fcc, low_poly), tree.math("SQRT", is_fcc + 1.0)
        as_is = tree.add("GeometryNodeInstanceOnPoints", moving, Instance=mesh, Scale=scale)
        shown = (given.own_materials & is_chosen(given.shape, "shape", "object")).pick(
            instance(moving, mesh, scale), as_is
        )
        skinned, too_many = is_chosen(given.shape, "shape", "skin"), viewport & (count // 10 > given.viewport_limit)
        radius = scale * pitch / 2
        if is_huge:
            radius, too_many = radius * now["Widening"], too_many.max(now["Widening"] > 1.0)
        dots = tree.add("GeometryNodeSetPointRadius", moving, Radius=radius).with_material(given.swatches[TONES // 2])
        as_dots = is_chosen(given.shape, "shape", "points").max(too_many) > 0
        is_real = given.realize > too_many  # or one click could take all the memory, and Blender would crash
        cells = is_real.pick(as_dots.pick(shown, dots), tree.group(effects.realized(), shown))
    with tree.frame("Skin"):
        by_kind = lesson.is_stepped(is_chosen(given.colour, "colour", "kind"))
        is_wanted, width = skinned > too_many, scale * pitch
        faces = given.render_limit.max(_RENDER_LIMIT) * _RENDER_FACES  # a draft lowers the limit, and keeps its skin
        faces = viewport.pick(faces, faces.min(given.viewport_limit * _VIEWPORT_FACES))
        wrapped = is_wanted.pick(None, moving.where(barrier)["Inverted"])
        wrapped = tree.group(affordable(), wrapped, width, given.voxel, faces, pitch)
        surface = tree.group(skin(), wrapped, width, wrapped["Voxel"], time, by_kind)
        surface = tree.group(swatched(), surface, swatch, *given.swatches)
        is_made = tree.add("GeometryNodeAttributeDomainSize", surface) > 0  # not if too large, or without OpenVDB
        surface = is_made.pick(cells, tree.join(surface, instance(moving.where(barrier), mesh, scale)))
        cells = is_wanted.pick(cells, surface)
    # All but the cells is real mesh, so that every instance of a run is a live cell.
    with tree.frame("Trails"):
        dying = tree.group(effects.trails(), points, given.trails)
        places, size = lesson.opened(dying, dying["Scale"] * present)
        beads = instance(places, dying["Bead"], size)
        beads = trailing.pick(None, tree.add("GeometryNodeRealizeInstances", beads))
    with tree.frame("Bonds"):
        pairs = tree.group(bonds(), alive.where(barrier)["Inverted"], table)
        rod = tree.add(
            "GeometryNodeSetShadeSmooth",
            tree.add("GeometryNodeMeshCylinder", 10, Radius=0.075, Depth=1.0, fill_type="NONE"),
        )
        places, size = lesson.opened(pairs, pairs["Scale"] * present)
        rods = instance(places, rod, size, pairs["Rotation"])
        rods = given.bonds.pick(None, tree.add("GeometryNodeRealizeInstances", rods))
    with tree.frame("Ribbons"):
        paths = tree.group(marks.ribbons(), table, even_time, given.ribbons, present, given.colour)
        ribbons = instance(lesson.exploded(paths), paths["Mesh"], paths["Scale"], paths["Rotation"])
        ribbons = tree.add("GeometryNodeRealizeInstances", ribbons)
        ribbons = (given.ribbons > stacked * RANGES["ribbons"][1]).pick(None, ribbons)
    with tree.frame("Other mesh"):
        flashes = flashing.pick(None, flashes.with_material(given.swatches[0]))
        panes = sheets.with_material(given.sheet_material), sheets["Lines"].with_material(given.swatches[TONES])
        vertex = given.clock.pick(None, tree.add("GeometryNodeMeshLine", 1).store(life_generation=time))
        others = lesson.extras(beads, rods, ribbons, flashes, has_sheets.pick(None, tree.join(*panes)))
    others += lesson.ghosts(mesh, given.size * present)
    tree.output("Geometry", tree.group(placed(), tree.join(vertex, cells, *others), table))
