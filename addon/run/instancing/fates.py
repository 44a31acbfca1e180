"""Node groups that work out from the rule what becomes of each site, as `engine.fates` does."""

from typing import NamedTuple

from ....engine.fates import Fate
from ....engine.film.table import MAX_REACH, Header
from ....engine.seeds.drawing import TIE_BREAK
from ...blender.nodes import Socket, Tree, shared
from ..placement import SITE
from .colouring import KINDS
from .reading import column, header, header_vector, moment

_AROUND, _MIDDLE = 27, 13  # places in `Header.NEIGHBOURS`
_ABOVE = 2**18  # the first of its bits that stands for a site in the plane above


class World(NamedTuple):
    """The rule and the walls."""

    survival: Socket
    birth: Socket
    low: Socket
    high: Socket
    beyond: Socket

    @staticmethod
    def inputs(tree: Tree, panel: str = "") -> "World":
        far = float(2 * MAX_REACH)
        return World(
            tree.input("Survival", "Int", "Bit n is set if a cell survives on n neighbours", panel),
            tree.input("Birth", "Int", "Bit n is set if a cell is born on n neighbours", panel),
            tree.input("Lowest Site", "Vector", "Nothing is born below this", panel, default_value=(-far,) * 3),
            tree.input("Highest Site", "Vector", "Nothing is born above this", panel, default_value=(far,) * 3),
            tree.input("Walls", "Object", "A vertex for each other site where nothing is born", panel),
        )


def number_of(fate: Fate) -> int:
    return list(Fate).index(fate)


def has_fate(fate: Socket, which: Fate) -> Socket:
    return fate.compare("EQUAL", number_of(which))


def _bit(mask: Socket, place: Socket) -> Socket:
    return mask // mask.tree.math("POWER", 2, place) % 2


def _step(place: Socket) -> Socket:
    return place.tree.xyz(place % 3, place // 3 % 3, place // 9) - 1


def _wrapped(table: Socket, site: Socket) -> Socket:
    ends = header_vector(table, Header.WRAP_HIGH) - 0.5, header_vector(table, Header.WRAP_LOW) - 0.5
    return table.tree.math("WRAP", site, *ends)


def at_site(points: Socket, site: Socket) -> tuple[Socket, Socket]:
    """The index of the point nearest to a site, and whether it lies there."""
    tree = points.tree
    nearest = tree.add("GeometryNodeSampleNearest", points, site)
    place = points.sample(tree.add("GeometryNodeInputPosition"), nearest)
    has_points = tree.add("GeometryNodeAttributeDomainSize", points, component="POINTCLOUD") > 0
    return nearest, has_points & (tree.math("DISTANCE", place, site) < 0.5)


@shared("Life3D Fate")
def _fate(tree: Tree) -> None:
    """What becomes of a site: 0 empty, 1 born, 2 survives, 3 lonely, 4 crowded, 5 decays."""
    site, count = tree.input("Site", "Vector"), tree.input("Count", "Int")
    state, world = tree.input("State", "Int", "0 if it is empty, 1 if alive, 2 if decaying"), World.inputs(tree)
    with tree.frame("Within the walls"):
        beyond = tree.add("GeometryNodeMeshToPoints", tree.add("GeometryNodeObjectInfo", world.beyond)["Geometry"])
        in_box = tree.math("DISTANCE", site.max(world.low).min(world.high), site) < 0.5
        is_free = in_box > at_site(beyond, site)[1]
    with tree.frame("By the rule"):
        if_empty = _bit(world.birth, count) * is_free * number_of(Fate.BORN)
        is_crowded = world.survival % tree.math("POWER", 2, count) > 0
        if_dying = is_crowded * (number_of(Fate.CROWDED) - number_of(Fate.LONELY)) + number_of(Fate.LONELY)
        if_alive = (_bit(world.survival, count) > 0).pick(if_dying, number_of(Fate.SURVIVES))
    tree.output("Fate", state.pick(if_empty, if_alive, number_of(Fate.DECAYS)))


@shared("Life3D Generation")
def generation_cells(tree: Tree) -> None:
    """A point at the very site of each cell of a whole generation, with its state: 1 if alive, 2 if decaying."""
    table, generation = tree.input("Table", "Geometry"), tree.input("Generation", "Float")
    cells, row = (
        tree.group(moment(), table, generation, 0, tree.input("Lead-in", "Vector")),
        tree.attribute("life_row", "INT"),
    )
    cells = tree.add("GeometryNodeSetPosition", cells, Position=column(table, SITE, row, "FLOAT_VECTOR"))
    cells = tree.add("GeometryNodeSetPointRadius", cells, Radius=0.0)  # or it would widen their box
    is_decaying = tree.attribute("life_left") < header(table, Header.DECAY) + 0.5
    tree.output("Cells", cells.store(life_state=is_decaying + 1, life_kind=column(table, "kind", row)))


def _number_of_site(points: Socket) -> Socket:
    """The same for two points only if they are at one site. Searching is ten times as slow as numbering a box."""
    tree = points.tree
    box = tree.add("GeometryNodeBoundBox", points)
    sides, place = (
        tree.add("ShaderNodeSeparateXYZ", corner - box["Min"] + 1)
        for corner in (box["Max"], tree.add("GeometryNodeInputPosition"))
    )
    (width, depth), (x, y, z) = (
        [parts[axis].rounded("FLOOR") for axis in axes] for parts, axes in ((sides, "XY"), (place, "XYZ"))
    )
    fits = (sides + 1) * (sides["Y"] + 1) * (sides["Z"] + 1) < 2e9
    return fits.pick(tree.add("GeometryNodeSampleNearest", points), x + width * (y + depth * z))


@shared("Life3D Fates")
def fates(tree: Tree) -> None:
    """A point for each cell and each site that is about to be born, with its count of neighbours and its fate.

    Each live cell sends a point to each site that it touches, and the points at one site are then counted.
    """
    cells, table, world = tree.input("Cells", "Geometry"), tree.input("Table", "Geometry"), World.inputs(tree)
    position, state = tree.add("GeometryNodeInputPosition"), tree.attribute("life_state", "INT")
    with tree.frame("Send a point each way"):
        copies = tree.add("GeometryNodeDuplicateElements", cells, Amount=_AROUND)
        place = copies["Duplicate Index"]
        stays = place.compare("EQUAL", _MIDDLE)
        touches = _bit(header(table, Header.NEIGHBOURS), place) * (state < 2)
        sent = copies.where(touches + stays > 0)
        sent = tree.add("GeometryNodeSetPosition", sent, Position=_wrapped(table, position + _step(place)))
    with tree.frame("Count them"):
        sent = sent.store(life_site=_number_of_site(sent))
        site, is_barrier = tree.attribute("life_site", "INT"), tree.attribute("life_kind", "INT") > KINDS - 1
        terms = tree.xyz(1 - stays, stays * state, stays & is_barrier)
        totals = tree.add("GeometryNodeAccumulateField", terms, site, data_type="FLOAT_VECTOR")["Total"]
        is_first = tree.add("GeometryNodeAccumulateField", 1, site, data_type="INT")["Trailing"] < 1
        sites = sent.store(life_totals=totals).where(is_first)
    with tree.frame("Apply the rule"):
        found = tree.add("ShaderNodeSeparateXYZ", tree.attribute("life_totals", "FLOAT_VECTOR"))
        count = found.rounded("ROUND")
        sites = sites.store(life_count=count, life_fate=tree.group(_fate(), position, count, found["Y"], *world))
        is_told = tree.attribute("life_fate", "INT") > number_of(Fate.EMPTY)
    tree.output("Sites", sites.where(is_told & (found["Z"] < 0.5)))


@shared("Life3D Neighbourhood")
def neighbourhood(tree: Tree) -> None:
    """A point at each site that touches one site, with whether it is alive; and that site's count and fate."""
    cells, table = tree.input("Cells", "Geometry"), tree.input("Table", "Geometry")
    site, world = tree.input("Site", "Vector"), World.inputs(tree)

    def state_at(place: Socket) -> Socket:
        nearest, is_there = at_site(cells, place)
        return cells.sample(tree.attribute("life_state", "INT"), nearest) * is_there

    with tree.frame("The sites around"):
        index, position = tree.add("GeometryNodeInputIndex"), tree.add("GeometryNodeInputPosition")
        around = tree.add("GeometryNodePoints", _AROUND, _wrapped(table, site + _step(index)))
        around = around.store(life_step=_step(index)).where(_bit(header(table, Header.NEIGHBOURS), index) > 0)
        around = around.store(life_touch=state_at(position).compare("EQUAL", 1) * 1.0)
    with tree.frame("The site itself"):
        count = tree.add("GeometryNodeAttributeStatistic", around, None, tree.attribute("life_touch"))["Sum"]
        centre = tree.add("GeometryNodePoints", 1, site).store(life_count=count.rounded("ROUND"))
        fate = tree.group(_fate(), position, count.rounded("ROUND"), state_at(position), *world)
    tree.output("Around", around)
    tree.output("Centre", centre.store(life_fate=fate))


@shared("Life3D Nearest Site")
def nearest_site(tree: Tree) -> None:
    """The site of the run's lattice that is nearest to a place."""
    place, table = tree.input("Place", "Vector"), tree.input("Table", "Geometry")
    with tree.frame("Round"):
        is_solid = header(table, Header.NEIGHBOURS) > _ABOVE - 1
        place = place * tree.xyz(1.0, 1.0, is_solid * 1.0)
        rounded = tree.math("FLOOR", place + 0.5)
    with tree.frame("On FCC, an odd site gives way along the axis on which it fits worst"):
        error = place - rounded + TIE_BREAK
        misses = tree.add("ShaderNodeSeparateXYZ", tree.math("ABSOLUTE", error))
        worst = misses.max(misses["Y"]).max(misses["Z"])
        on_y, on_z = misses["Y"] > misses, misses["Z"].compare("GREATER_EQUAL", worst)
        axis = on_z.pick(on_y.pick(tree.xyz(x=1.0), (0, 1, 0)), (0, 0, 1))
        parities = tree.math("DOT_PRODUCT", tree.math("ABSOLUTE", rounded) % 2, (1, 1, 1))
        way = (tree.math("DOT_PRODUCT", error, axis) > 0.0) * 2 - 1
        site = rounded + axis * (parities % 2.0 * header(table, Header.IS_FCC) * way)
    tree.output("Site", _wrapped(table, site))
