"""Node groups that find the cells of one moment in a run's table."""

from functools import reduce
from operator import add

from ....engine.film.anchors import ANCHORS
from ....engine.film.table import Header
from ...blender.nodes import Socket, Tree, shared
from ..placement import SITE


def header(table: Socket, place: int | Socket) -> Socket:
    return table.sample(table.tree.attribute("index", "INT"), place)


def header_vector(table: Socket, place: int) -> Socket:
    index = table.tree.attribute("index", "INT")
    return table.tree.xyz(*(table.sample(index, place + axis) for axis in range(3)))


def column(table: Socket, name: str, row: Socket, data_type: str = "INT") -> Socket:
    return table.sample(table.tree.attribute(name, data_type), row)


def row_range(table: Socket, now: Socket, reach: Socket) -> tuple[Socket, Socket]:
    """The first row of the chunks from `reach` generations ago until `now`, and how many they have."""
    first = header(table, (now - reach).max(0) * 2 + int(Header.ENTRIES))
    return first, header(table, now * 2 + int(Header.ENTRIES + 1)) - first


def _rows(table: Socket, now: Socket, reach: Socket) -> Socket:
    """A point for each of those rows."""
    tree, (first, count) = table.tree, row_range(table, now, reach)
    return tree.add("GeometryNodePoints", count).store(life_row=tree.add("GeometryNodeInputIndex") + first)


@shared("Life3D Moment", revision=3)
def moment(tree: Tree) -> None:
    """A point for each cell that shows at a time, and for each that left a trail."""
    table, time, trails = tree.input("Table", "Geometry"), tree.input("Time", "Float"), tree.input("Trails", "Int")
    with tree.frame("Read this chunk"):
        now = time.rounded("CEILING")
        lead_in = tree.add("ShaderNodeSeparateXYZ", tree.input("Lead-in", "Vector", "Its first row, and their count"))
        row = tree.add("GeometryNodeInputIndex") + lead_in.rounded("ROUND")
        early = tree.add("GeometryNodePoints", lead_in["Y"]).store(life_row=row)
        points = (time < 0.0).pick(_rows(table, now, trails), early)
    tree.output("Points", showing(points, table, time, now, trails))


def showing(
    points: Socket, table: Socket, time: Socket, now: Socket, trails: Socket, hidden: Socket | None = None
) -> Socket:
    """Of points that stand for rows, those that show and are not `hidden`, in their places."""
    tree = table.tree
    with tree.frame("Keep what shows"):
        row = tree.attribute("life_row", "INT")
        left = column(table, "death", row) - (time - header(table, Header.DECAY))
        current = (column(table, "since", row) <= now) & (now < column(table, "until", row))
        shows = current & (left > trails * -1)
        points = points.where(shows > hidden if hidden else shows)
    with tree.frame("Place and grow"):
        return tree.add("GeometryNodeSetPosition", points, Position=tree.group(site(), table, row)).store(
            life_age=time - column(table, "birth", row), life_left=left
        )


@shared("Life3D Stack", revision=2)
def stack(tree: Tree) -> None:
    """A point for each cell of each generation so far, with time as height."""
    table, time, layers = tree.input("Table", "Geometry"), tree.input("Time", "Float"), tree.input("Layers", "Int")
    with tree.frame("Read every chunk so far"):
        now = time.rounded("CEILING")
        points = _rows(table, now, layers)
    with tree.frame("One point a generation"):
        row = tree.attribute("life_row", "INT")
        gone = column(table, "death", row) + header(table, Header.DECAY)
        first = column(table, "since", row).max(now - layers + 1)
        count = (column(table, "until", row).min(gone).min(now + 1) - first).max(0)
        points = tree.add("GeometryNodeDuplicateElements", points, Amount=count)
        layer = first + points["Duplicate Index"]
    with tree.frame("Place and grow"):
        place = tree.group(site(), table, row) + tree.xyz(z=layer)
        points = tree.add("GeometryNodeSetPosition", points, Position=place).store(
            life_age=(layer - column(table, "birth", row)) * 1.0,
            life_left=(now > layer).pick((time - layer + 1).clamp(), (gone - layer) * 1.0),
        )
        tree.output("Points", points)


def _at_rest(table: Socket, *rows: Socket) -> list[Socket]:
    """Vertices as they were before any shape key or modifier. The run's object asks Blender for that attribute."""
    tree = table.tree
    has_rest = table.sample(tree.attribute("rest_position", "FLOAT_VECTOR")["Exists"], 0)
    names = (tree.add("FunctionNodeInputString", string=name) for name in ("position", "rest_position"))
    field = tree.add("GeometryNodeInputNamedAttribute", has_rest.pick(*names), data_type="FLOAT_VECTOR")
    return [table.sample(field, row) for row in rows]


@shared("Life3D Anchors")
def anchors(tree: Tree) -> None:
    """What Apply Transform and Set Origin have done to the table's last four vertices."""
    table = tree.input("Table", "Geometry")
    with tree.frame("Read the anchors"):
        first, site = tree.add("GeometryNodeAttributeDomainSize", table) - ANCHORS, tree.attribute(SITE, "FLOAT_VECTOR")
        rows = [first, *(first + number for number in range(1, ANCHORS))]
        sites, places = [table.sample(site, row) for row in rows], _at_rest(table, *rows)
        shifts = [tree.math("DISTANCE", site, place) for site, place in zip(sites, places, strict=True)]
    with tree.frame("Make the matrix"):
        x, y, z = ((places[n] - places[0]) / tree.math("DISTANCE", sites[n], sites[0]) for n in (1, 2, 3))
        corner = tree.add("ShaderNodeSeparateXYZ", sites[0])
        shift = places[0] - (x * corner + y * corner["Y"] + z * corner["Z"])
        columns = [tree.add("ShaderNodeSeparateXYZ", vector) for vector in (x, y, z, shift)]
        entries = [entry for parts in columns for entry in (parts, parts["Y"], parts["Z"], None)]
        volume = tree.math("ABSOLUTE", tree.math("DOT_PRODUCT", x, tree.math("CROSS_PRODUCT", y, z)))
    tree.output("Matrix", tree.add("FunctionNodeCombineMatrix", *entries))
    tree.output("Scale", tree.math("POWER", volume, 1 / 3))
    tree.output("Applied", table.sample(site["Exists"], 0) & (reduce(add, shifts) > 0.0))


@shared("Life3D Site")
def site(tree: Tree) -> None:
    """A row's site, and as far from it as earlier modifiers have moved its vertex."""
    table, row = tree.input("Table", "Geometry"), tree.input("Row", "Int")
    applied, position = tree.group(anchors(), table), column(table, "position", row, "FLOAT_VECTOR")
    inverse = tree.add("FunctionNodeInvertMatrix", applied)
    moved = tree.add("FunctionNodeTransformDirection", position - _at_rest(table, row)[0], inverse)
    tree.output("Site", applied["Applied"].pick(position, column(table, SITE, row, "FLOAT_VECTOR") + moved))


@shared("Life3D Placement")
def placed(tree: Tree) -> None:
    """The cells, under the transform that was applied to the table."""
    cells, table = tree.input("Cells", "Geometry"), tree.input("Table", "Geometry")
    applied = tree.group(anchors(), table)
    radius = tree.add("GeometryNodeInputRadius") * applied["Scale"]
    moved = tree.add("GeometryNodeSetPointRadius", cells.transformed(applied), Radius=radius)
    tree.output("Cells", applied["Applied"].pick(cells, moved))
