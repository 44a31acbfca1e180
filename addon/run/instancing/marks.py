"""Node groups for ribbons, flashes and barrier sheets. `engine.film.marks` says what their numbers mean."""

from math import pi
from typing import NamedTuple

from ....engine.analysis.kinds import Behaviour
from ....engine.film.marks import Field, Sort
from ....engine.film.table import Header
from ...blender.nodes import Socket, Tree, shared
from .reading import header_vector

MARKS = "marks"  # the attribute of the table that holds them
_RIBBON_WIDTH, _RIBBON_THICKNESS = 0.26, 0.12  # sites from its middle, at its widest
_FORMING = 3  # generations in which a new glider's ribbon widens
_FLASH_RISE, _FLASH_FALL = 0.45, 2.6  # generations
_FLASH_REACH, _STAR_LEFT = 4.4, 0.2  # sites, and the share of that which stays among the ribbons
_LINE_GLOW = 0.3
_SPARKS = 34
_GOLDEN_ANGLE = pi * (3 - 5**0.5)


class _Marks(NamedTuple):
    points: Socket
    vector: Socket
    since: Socket
    until: Socket
    tail: Socket
    tone: Socket


@shared("Life3D Marks")
def _group(tree: Tree) -> None:
    """A point at the place of each mark of one sort, and its other numbers."""
    table, sort = tree.input("Table", "Geometry"), tree.input("Sort", "Int")
    numbers, record = tree.attribute(MARKS), tree.attribute("life_record", "INT")

    def number(field: int) -> Socket:
        return table.sample(numbers, record + int(field))

    def vector(field: int) -> Socket:
        return tree.xyz(*(number(field + axis) for axis in range(3)))

    first = tree.add("GeometryNodeInputIndex") * int(Field.LENGTH) + 1
    points = tree.add("GeometryNodePoints", table.sample(numbers, 0)).store(life_record=first)
    points = points.where(table.sample(numbers, record).compare("EQUAL", sort))
    tree.output("Points", tree.add("GeometryNodeSetPosition", points, Position=vector(Field.PLACE)))
    tree.output("Vector", vector(Field.VECTOR))
    for field in (Field.SINCE, Field.UNTIL, Field.TAIL, Field.TONE):
        tree.output(field.name.title(), number(field))


def read(table: Socket, sort: Sort) -> _Marks:
    found = table.tree.group(_group(), table, int(sort))
    return _Marks(found, *(found[name.title()] for name in _Marks._fields[1:]))


def _copies(points: Socket, mesh: Socket, scale: Socket, along: Socket | None = None) -> Socket:
    """As real mesh, so that every instance of a run is a live cell. Its Z axis lies `along` a vector."""
    tree = points.tree
    turn = tree.add("FunctionNodeAlignRotationToVector", Vector=along) if along else None
    copies = tree.add("GeometryNodeInstanceOnPoints", points, Instance=mesh, Rotation=turn, Scale=scale)
    return tree.add("GeometryNodeRealizeInstances", copies)


@shared("Life3D Ribbons")
def ribbons(tree: Tree) -> None:
    """The path of each glider, tapering from its head back to nothing."""
    table, now, length = tree.input("Table", "Geometry"), tree.input("Time", "Float"), tree.input("Length", "Int")
    width = tree.input("Width", "Float")
    with tree.frame("One ribbon, from 0 to 1 along Z"):
        position = tree.add("GeometryNodeInputPosition")
        even = tree.add("ShaderNodeSeparateXYZ", position)["Z"] + 0.5
        along = 1 - tree.math("POWER", (1 - even).max(0.0), 2.5)  # more rings towards the round head
        radius = along * tree.math("SQRT", (1 - tree.math("POWER", along, 40.0)).max(0.0))
        tube = tree.add("GeometryNodeMeshCylinder", 12, 20, Radius=1.0, Depth=1.0, fill_type="NONE")
        place = position * tree.xyz(radius * _RIBBON_WIDTH, radius * _RIBBON_THICKNESS) + tree.xyz(z=along)
        tube = tree.add("GeometryNodeSetShadeSmooth", tree.add("GeometryNodeSetPosition", tube, Position=place))
    with tree.frame("From its tail to its head"):
        marks = read(table, Sort.RIBBON)
        tail, head = (now.min(marks.since) - marks.tail).max(now - length), now.min(marks.until)
        formed = (marks.since > 0.0).pick(1.0, (now - marks.since).remap(0, _FORMING, curve="SMOOTHSTEP"))
        reach = (head - tail) * tree.math("LENGTH", marks.vector)
        points = marks.points.where(formed.min(reach) > 0.0).store(life_tone=marks.tone)
        points = tree.add("GeometryNodeSetPosition", points, Offset=marks.vector * (tail - marks.since))
        across = tree.math("DISTANCE", header_vector(table, Header.LOW), header_vector(table, Header.HIGH))
        wide = formed * width * reach.remap(0, 3) * across.min(length * 0.4).remap(12, 50, 1, 1.9)
        tree.output("Mesh", _copies(points, tube, tree.xyz(wide, wide, reach), marks.vector))


@shared("Life3D Flashes")
def flashes(tree: Tree) -> None:
    """A star and sparks at each impact, and the points from which they light the cells."""
    table, now, size = tree.input("Table", "Geometry"), tree.input("Time", "Float"), tree.input("Size", "Float")
    lasting = tree.input("Lasting", "Int", "Generations for which a small star stays")
    with tree.frame("Before and after the impact"):
        marks = read(table, Sort.FLASH)
        age = now - marks.since
        risen, gone = age.remap(-_FLASH_RISE, 0, curve="SMOOTHSTEP"), age.remap(0, _FLASH_FALL)
        bright = risen * (1 - gone) * (1 - gone)
        burning = marks.points.where(bright > 0.0).store(life_glow=bright)
        spike = tree.add("GeometryNodeMeshCone", 4, Radius_Bottom=1.0, Depth=1.0)
    with tree.frame("Rays, spread evenly over a sphere"):
        left = (lasting - age).remap(0, _FLASH_FALL) * risen * _STAR_LEFT
        rays = tree.add("GeometryNodeDuplicateElements", marks.points.where(bright.max(left) > 0.0), Amount=_SPARKS)
        number = rays["Duplicate Index"]
        height, turn = (number + 0.5) * (2 / _SPARKS) - 1, number * _GOLDEN_ANGLE
        level = tree.math("SQRT", 1 - height * height)
        way = tree.xyz(tree.math("COSINE", turn) * level, tree.math("SINE", turn) * level, height)
        reach = (number * 0.754 % 1.0 * 0.6 + 0.4) * size * _FLASH_REACH
    with tree.frame("Star"):
        long = bright.max(left) * reach
        wide = tree.math("SQRT", long) * 0.055
        star = _copies(rays, spike, tree.xyz(wide, wide, long), way)
    with tree.frame("Sparks"):
        flying = rays.where(gone.min(1 - gone) > 0.0)
        flying = tree.add("GeometryNodeSetPosition", flying, Offset=way * (tree.math("SQRT", gone) * reach * 1.35))
        small = gone.remap(0, 0.1) * (1 - gone) * size
        sparks = _copies(flying, spike, tree.xyz(small * 0.07, small * 0.07, small * 1.1), way * -1)
    tree.output("Mesh", tree.join(star, sparks).store(life_glow=tree.value(1), life_newborn=tree.value(1)))
    tree.output("Lights", burning)


@shared("Life3D Flashlight")
def flashlight(tree: Tree) -> None:
    """The cells, glowing where they are near a flash."""
    cells, lights = tree.input("Cells", "Geometry"), tree.input("Lights", "Geometry")
    position, glow = tree.add("GeometryNodeInputPosition"), tree.attribute("life_glow")
    nearest = tree.add("GeometryNodeSampleNearest", lights)
    near = tree.math("DISTANCE", lights.sample(position, nearest), position).remap(_FLASH_REACH, 0.5)
    lit = cells.store(life_glow=glow + (1 - glow) * lights.sample(glow, nearest) * near * near)
    count = tree.add("GeometryNodeAttributeDomainSize", lights, component="POINTCLOUD")
    tree.output("Cells", (count > 0).pick(cells, lit))


@shared("Life3D Sheets")
def sheets(tree: Tree) -> None:
    """Each barrier as a pane and its lines, and how far they stand in for its cells."""
    table, now = tree.input("Table", "Geometry"), tree.input("Time", "Float")
    for name, sort in (("Panes", Sort.SHEET), ("Lines", Sort.LINE)):
        with tree.frame(name):
            marks = read(table, sort)
            standing = (marks.until + 1 - now).clamp()
            points = tree.add("GeometryNodeSetPosition", marks.points.where(standing > 0.0), Offset=marks.vector * 0.5)
            boxes = _copies(points, tree.add("GeometryNodeMeshCube"), marks.vector.max(marks.tail * standing))
            kind = tree.add("FunctionNodeInputInt", integer=int(Behaviour.BARRIER))
            tree.output(name, boxes.store(life_kind=kind, life_glow=tree.value(_LINE_GLOW)))
    tree.output("Standing", marks.points.sample(standing, 0))
