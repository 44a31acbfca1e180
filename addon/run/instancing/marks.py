"""Node groups for ribbons, flashes and barrier sheets. `engine.film.marks` says what their numbers mean."""

from typing import NamedTuple

from ....engine.analysis.kinds import Behaviour
from ....engine.film.marks import Field, Sort
from ....engine.film.table import Header
from ...blender.nodes import Socket, Tree, shared
from .colouring import KINDS, is_chosen
from .reading import header_vector

MARKS = "marks"  # the attribute of the table that holds them
_RIBBON_WIDTH, _RIBBON_THICKNESS = 0.26, 0.12  # sites from its middle, at its widest
_FORMING = 3  # generations in which a new glider's ribbon widens
_FLASH_RISE, _FLASH_FALL = 0.45, 2.6  # generations
_FLASH_REACH, _STAR_LEFT = 4.4, 0.2  # sites, and the share of that which stays among the ribbons
_RIBBON_GLOW, _LINE_GLOW = 0.12, 0.3
_RAYS = 56
_CORE = 0.085  # of the longest ray


class _Marks(NamedTuple):
    points: Socket
    vector: Socket
    since: Socket
    until: Socket
    tail: Socket
    part: Socket  # read by index, so only before any of the points are removed


@shared("Life3D Marks")
def _group(tree: Tree) -> None:
    """A point at the place of each mark of one sort, with its tone, and its other numbers."""
    table, sort = tree.input("Table", "Geometry"), tree.input("Sort", "Int")
    numbers = tree.attribute(MARKS)

    def number(field: int) -> Socket:
        return table.sample(numbers, record + int(field))

    def vector(field: int) -> Socket:
        return tree.xyz(*(number(field + axis) for axis in range(3)))

    index = tree.add("GeometryNodeInputIndex")
    record = index * int(Field.LENGTH) + table.sample(numbers, sort * 2 + 1).rounded("ROUND")
    points = tree.add("GeometryNodePoints", table.sample(numbers, sort * 2), vector(Field.PLACE))
    # Stored, since a field is worked out afresh wherever it is read.
    points = points.store(
        life_vector=vector(Field.VECTOR), life_times=vector(Field.SINCE), life_tone=number(Field.TONE)
    )
    times = tree.add("ShaderNodeSeparateXYZ", tree.attribute("life_times", "FLOAT_VECTOR"))
    tree.output("Points", points)
    tree.output("Part", number(Field.PART))
    tree.output("Vector", tree.attribute("life_vector", "FLOAT_VECTOR"))
    for name, axis in (("Since", "X"), ("Until", "Y"), ("Tail", "Z")):
        tree.output(name, times[axis])


def read(table: Socket, sort: Sort) -> _Marks:
    found = table.tree.group(_group(), table, int(sort))
    return _Marks(found, *(found[name.title()] for name in _Marks._fields[1:]))


def has_any(table: Socket, sort: Sort) -> Socket:
    return table.sample(table.tree.attribute(MARKS), 2 * sort) > 0.0


def _copies(points: Socket, mesh: Socket, scale: Socket, along: Socket | None = None) -> Socket:
    """As real mesh, so that every instance of a run is a live cell. Its Z axis lies `along` a vector."""
    tree = points.tree
    turn = tree.add("FunctionNodeAlignRotationToVector", Vector=along) if along else None
    copies = tree.add("GeometryNodeInstanceOnPoints", points, Instance=mesh, Rotation=turn, Scale=scale)
    return tree.add("GeometryNodeRealizeInstances", copies)


@shared("Life3D Ribbons")
def ribbons(tree: Tree) -> None:
    """The path of each glider, tapering from its head back to nothing: a mesh, and how to place its copies."""
    table, now, length = tree.input("Table", "Geometry"), tree.input("Time", "Float"), tree.input("Length", "Int")
    width, colour = tree.input("Width", "Float"), tree.input("Colour", "Int")
    with tree.frame("One ribbon, from 0 to 1 along Z"):
        position = tree.add("GeometryNodeInputPosition")
        behind = (0.5 - tree.add("ShaderNodeSeparateXYZ", position)["Z"]).max(0.0)
        along = 1 - behind * behind * behind  # more rings towards the round head
        radius = along * tree.math("SQRT", 1 - tree.math("POWER", along, 50.0))
        tube = tree.add("GeometryNodeMeshCylinder", 8, 12, Radius=1.0, Depth=1.0, fill_type="NONE")
        place = position * tree.xyz(radius, radius) + tree.xyz(z=along)
        tube = tree.add("GeometryNodeSetShadeSmooth", tree.add("GeometryNodeSetPosition", tube, Position=place))
    with tree.frame("From its tail to its head"):
        marks = read(table, Sort.RIBBON)
        tail, head = (now.min(marks.since) - marks.tail).max(now - length), now.min(marks.until)
        formed = (marks.since > 0.0).pick(1.0, (now - marks.since).remap(0, _FORMING, curve="SMOOTHSTEP"))
        reach = (head - tail) * tree.math("LENGTH", marks.vector)
        points = is_chosen(colour, "colour", "part").pick(marks.points, marks.points.store(life_tone=marks.part))
        gliding = points.store(life_tone=tree.value((Behaviour.GLIDER + 0.5) / KINDS))
        points = is_chosen(colour, "colour", "kind").pick(points, gliding).where(formed.min(reach) > 0.0)
        points = tree.add("GeometryNodeSetPosition", points, Offset=marks.vector * (tail - marks.since))
        across = tree.math("DISTANCE", header_vector(table, Header.LOW), header_vector(table, Header.HIGH))
        wide = formed * width * reach.remap(0, 3) * across.min(length * 0.4).remap(12, 50, 1, 1.9)
    tree.output("Points", points.store(life_glow=tree.value(_RIBBON_GLOW), life_newborn=tree.value(1)))
    tree.output("Mesh", tube)
    tree.output("Scale", tree.xyz(wide * _RIBBON_WIDTH, wide * _RIBBON_THICKNESS, reach))
    tree.output("Rotation", tree.add("FunctionNodeAlignRotationToVector", Vector=marks.vector))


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
        is_burning = tree.add("GeometryNodeAttributeDomainSize", burning, component="POINTCLOUD") > 0
    with tree.frame("Star"):
        long = bright.max((lasting - age).remap(0, _FLASH_FALL) * risen * _STAR_LEFT) * size
        showing = marks.points.where(long > 0.0)
        is_showing = tree.add("GeometryNodeAttributeDomainSize", showing, component="POINTCLOUD") > 0
        stars = _copies(showing, star := tree.group(_star()), long)
    with tree.frame("Sparks"):
        sparks = tree.add("GeometryNodeDuplicateElements", burning, Amount=_RAYS)
        tip = star["Tips"].sample(tree.add("GeometryNodeInputPosition"), sparks["Duplicate Index"])
        sparks = tree.add("GeometryNodeSetPosition", sparks, Offset=tip * (tree.math("SQRT", gone) * 1.35))
        small = gone.remap(0, 0.1) * (1 - gone) * size
        spike = tree.add("GeometryNodeMeshCone", 3, Radius_Bottom=0.07, Depth=1.1)
        sparks = is_burning.pick(None, _copies(sparks, spike, small, tip * -1))
    mesh = tree.join(stars, sparks).store(life_glow=tree.value(1), life_newborn=tree.value(1))
    tree.output("Mesh", is_showing.pick(None, mesh))
    tree.output("Lights", burning)


@shared("Life3D Star")
def _star(tree: Tree) -> None:
    """Rays of uneven lengths, and the vertex at the tip of each."""
    index, position = tree.add("GeometryNodeInputIndex"), tree.add("GeometryNodeInputPosition")
    # Its vertices lie at whole numbers from -3 to 3. An icosphere took as long to make as all the cells.
    box = tree.add("GeometryNodeMeshCube", 6, 7, 7, 7)
    is_tip = tree.math("LENGTH", tree.math("ABSOLUTE", position) % 2) > 1.7  # where all three are odd
    reach = is_tip.pick(_CORE * _FLASH_REACH, (index * 0.377 % 1.0).remap(0, 1, 0.3 * _FLASH_REACH, _FLASH_REACH))
    place = tree.math("NORMALIZE", position) * reach
    tree.output("Mesh", tree.add("GeometryNodeSetPosition", box, Position=place))
    tree.output("Tips", tree.add("GeometryNodeMeshToPoints", box, is_tip, place))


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
