"""The node group that lays labels out in the picture.

Each stands above its object, unless cards or captions push it aside. One that would cover an earlier label climbs over
it, and one that still has no room shrinks away.
All of that is continuous in where the objects are, so nothing jumps, and no frame depends on another.
"""

from collections.abc import Callable

from ...blender.nodes import Socket, Tree, shared
from ...run.instancing.opening import sliced
from .. import lens
from .label_shapes import HEIGHT
from .storage import Piece, field, piece

MOST_ALIKE = 4  # labels at once with the same species and text
_LEADER, _MARGIN, _SPACE = 0.075, 0.03, 0.014
_TICK = 0.022  # at each end of a bracket
_INSIDE = 0.8  # of the way to an object's side, where it is still likely to have cells
_CLIMBS, _OBSTACLES = 2, 3


def _xy(vector: Socket) -> tuple[Socket, Socket]:
    parts = vector.tree.add("ShaderNodeSeparateXYZ", vector)
    return parts, parts["Y"]


def _least(vector: Socket) -> Socket:
    x, y = _xy(vector)
    return x.min(y)


def _position(tree: Tree) -> Socket:
    return tree.add("GeometryNodeInputPosition")


def _sum_over_earlier(points: Socket, term: Callable[[Socket, Socket], Socket]) -> Socket:
    """For each point. `term` gets the way from an earlier one to it, and the least at which the two are clear."""
    tree, index = points.tree, points.tree.add("GeometryNodeInputIndex")
    count = tree.add("GeometryNodeAttributeDomainSize", points, component="POINTCLOUD")
    pairs = tree.add("GeometryNodeDuplicateElements", points, Amount=count)
    own, other = index // count, index % count
    way = _position(tree) - points.sample(_position(tree), other)
    clear = field(tree, "half") + points.sample(field(tree, "half"), other)
    terms = term(way, clear) * points.sample(field(tree, "shown"), other) * (other < own)
    return pairs.sample(tree.add("GeometryNodeAccumulateField", terms, own)["Total"], index * count)


def _climb(way: Socket, clear: Socket) -> Socket:
    (x, y), (width, height) = _xy(way), _xy(clear)
    beside = (way.tree.math("ABSOLUTE", x) - width).remap(0.06, _SPACE, curve="SMOOTHSTEP")
    return (height + _SPACE - y).max(0) * beside * (y / height).remap(-1.15, -0.85)


def _overlap(way: Socket, clear: Socket) -> Socket:
    return _least(clear - way.tree.math("ABSOLUTE", way)).remap(0, 0.03)


def _within_limit(points: Socket, most: Socket | float, group: Socket | None = None) -> Socket:
    tree, shown = points.tree, field(points.tree, "shown")
    before = tree.add("GeometryNodeAccumulateField", shown, group)["Trailing"]
    return points.store(life_shown=shown.min(most - before)).where(shown > 0.001)


@shared("Life3D Labelled Objects")
def objects(tree: Tree) -> None:
    """A point in the run's space for each object that is there, and of which the slicer leaves something."""
    mesh, time, gap = tree.input("Mesh", "Geometry"), tree.input("Time", "Float"), tree.input("Explode", "Float")
    slices, slicer, cut = tree.input("Slice", "Bool"), tree.input("Slicer", "Matrix"), tree.input("Cut", "Int")
    with tree.frame("Where they are"):
        there = ((time - field(tree, "since")).min(field(tree, "until") - time) / field(tree, "easing")).clamp()
        middle = field(tree, "start") + field(tree, "velocity") * time
        middle += field(tree, "layer_step") * ((field(tree, "layer") + field(tree, "climb") * time) * gap)
        points = tree.add("GeometryNodeMeshToPoints", piece(mesh, Piece.STAYS), there > 0.0, middle)
        widths = tree.add("ShaderNodeSeparateXYZ", field(tree, "parting") * gap + 1)
        reaches = {f"life_reach_{axis}": field(tree, f"reach_{axis}") * widths[axis.upper()] for axis in "xyz"}
        points = points.store(life_shown=there, **reaches)
    with tree.frame("What the slicer leaves"):
        left = points.store(life_shown=field(tree, "shown") * _left_by_slicer(points, slicer, cut))
    tree.output("Points", slices.pick(points, left))


def _left_by_slicer(points: Socket, slicer: Socket, cut: Socket) -> Socket:
    """From 0 to 1 for each object. It is tried in its middle, and towards each of its six sides."""
    tree, index = points.tree, points.tree.add("GeometryNodeInputIndex")
    points = points.store(life_object=index)
    ways = [field(tree, f"reach_{axis}") * share for axis in "xyz" for share in (-_INSIDE, _INSIDE)]
    trials = tree.join(points, *(tree.add("GeometryNodeSetPosition", points, Offset=way) for way in ways))
    pitch = points.sample(tree.math("LENGTH", field(tree, "layer_step")), 0)
    to_sites = tree.add("FunctionNodeCombineTransform", Scale=tree.value(1) / pitch)
    slicer = tree.add("FunctionNodeMatrixMultiply", to_sites, slicer)
    left = tree.group(sliced(), trials.transformed(to_sites), slicer, cut)
    both = tree.join(points.store(life_cut=tree.value(1)), left)
    total = tree.add("GeometryNodeAccumulateField", 1 - field(tree, "cut"), tree.attribute("life_object", "INT"))
    return both.sample(total["Total"], index).clamp()


def _at_objects(points: Socket, to_own: Socket, sides: Socket, obstacles: Socket) -> Socket:
    """A point in the picture at the top of each object that is in sight."""
    tree, eye = points.tree, lens.Lens(points.tree)
    middle = _position(tree)

    def seen(place: Socket) -> tuple[Socket, Socket]:
        return eye.seen(tree.add("FunctionNodeTransformPoint", place, to_own))

    flat, distance = seen(middle)
    x, y, z = (seen(middle + field(tree, f"reach_{axis}"))[0] - flat for axis in "xyz")
    width, height = (tree.math("SQRT", square) for square in _xy(x * x + y * y + z * z))
    inside = _least(sides - tree.math("ABSOLUTE", flat))
    in_sight = inside.remap(0, 0.06) * (distance > 0.0)
    for number in range(_OBSTACLES):
        depth, share, _ = _behind(flat, None, obstacles, number)
        in_sight *= 1 - depth.remap(0, 0.06) * share
    bracket = tree.xyz(width, _TICK) * field(tree, "is_large")
    points = points.store(life_anchor=flat + tree.xyz(y=height), life_bracket=bracket)
    points = points.store(life_shown=field(tree, "shown") * in_sight)
    return points.where(field(tree, "shown") > 0.001)


def _behind(place: Socket, half: Socket | None, obstacles: Socket, number: int) -> tuple[Socket, Socket, Socket]:
    """How far a box must go to be clear of an obstacle, how squarely it faces that from 0 to 1, and the way out."""
    tree = place.tree
    fields = _position(tree), field(tree, "half"), field(tree, "away")
    middle, clear, away = (obstacles.sample(each, number) for each in fields)
    way, clear, axis = place - middle, clear + half, tree.math("ABSOLUTE", away)
    depth = tree.math("DOT_PRODUCT", clear, axis) - tree.math("DOT_PRODUCT", way, away)
    beside = tree.math("DOT_PRODUCT", tree.math("ABSOLUTE", way) - clear, axis * -1 + (1, 1, 0))
    return depth.max(0), beside.remap(0.1 if half else 0.03, 0, curve="SMOOTHSTEP"), away


@shared("Life3D Labels")
def labels(tree: Tree) -> None:
    """A tag above each object, clear of the other tags and of what else is in the picture."""
    mesh, found = tree.input("Mesh", "Geometry"), tree.input("Objects", "Geometry")
    to_own = tree.input("Run", "Matrix", "From the run's space")
    obstacles = tree.input("Obstacles", "Geometry", "A point for each box that labels must not cover")
    size, most, present = tree.input("Size", "Float"), tree.input("Most", "Float"), tree.input("Present", "Float")
    shown, half, anchor = field(tree, "shown"), field(tree, "half"), field(tree, "anchor")
    with tree.frame("Find the objects"):
        sides = tree.group(lens.picture())["Sides"]
        points = _at_objects(found, to_own, sides, obstacles)
        points = _within_limit(_within_limit(points, MOST_ALIKE * 1.0, field(tree, "kin")), most)
        points = points.store(life_half=half * size)
    with tree.frame("Make room"):
        limit = sides - half - (_MARGIN, _MARGIN, 0)

        def put(points: Socket, place: Socket) -> Socket:
            return tree.add("GeometryNodeSetPosition", points, Position=place.min(limit).max(limit * -1))

        place = anchor + tree.xyz(y=size * (_LEADER + HEIGHT / 2))
        for number in range(_OBSTACLES):
            depth, share, away = _behind(place, half, obstacles, number)
            place += away * (depth * share)
        points = put(points, place)
        for _ in range(_CLIMBS):
            points = put(points, _position(tree) + tree.xyz(y=_sum_over_earlier(points, _climb)))
        points = tree.join(obstacles, points.store(life_is_label=tree.value(1)))
        points = points.store(life_shown=shown * (1 - _sum_over_earlier(points, _overlap)) * present)
        points = points.where(shown * field(tree, "is_label") > 0.001)
    with tree.frame("Tags"):
        tags = tree.add("GeometryNodeSplitToInstances", piece(mesh, Piece.TEXTS), None, field(tree, "text"))
        scale = shown.remap(0, 1, curve="SMOOTHSTEP") * size
        points = points.store(
            life_leader=(anchor - _position(tree)) * shown, life_bracket=field(tree, "bracket") * shown
        )
        placed = tree.add(
            "GeometryNodeInstanceOnPoints",
            *(points, None, tags, True, field(tree, "text")),
            Scale=tree.xyz(scale, scale, 1.0),
        )
        made = tree.add("GeometryNodeRealizeInstances", placed)
        offset = field(tree, "leader") * field(tree, "tail") + field(tree, "bracket") * field(tree, "span")
    tree.output("Labels", tree.add("GeometryNodeSetPosition", made, Offset=offset))
