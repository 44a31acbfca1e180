"""The node group on the overlays' modifier."""

from ....engine.film.cards import GAP
from ....engine.film.graph import COMMA
from ....engine.film.shapes import Layer
from ...blender.nodes import Socket, Tree, shared
from .. import lens
from . import room
from .label_nodes import labels, objects
from .storage import Piece, field, piece

MOST_LABELS = 12
FOLLOWED = "Generation", "Fade", "Explode", "Slice", "Cut"  # inputs that drivers copy from the run's modifier


def _parts(vector: Socket) -> Socket:
    return vector.tree.add("ShaderNodeSeparateXYZ", vector)


def _bounds(geometry: Socket) -> tuple[Socket, Socket]:
    found = geometry.tree.add("GeometryNodeBoundBox", geometry)
    return found["Min"] * (1, 1, 0), found["Max"] * (1, 1, 0)


@shared("Life3D Graph")
def graph(tree: Tree) -> None:
    """The cards, with the graph and its number as far as a time."""
    mesh, time = tree.input("Mesh", "Geometry"), tree.input("Time", "Float").max(0.0)
    with tree.frame("Population"):
        populations, before = piece(mesh, Piece.POPULATIONS), time.rounded("FLOOR")
        early, late = (populations.sample(field(tree, "count"), at) for at in (before, time.rounded("CEILING")))
        level, count = early + (late - early) * (time - before), (time - before < 0.5).pick(late, early)
    with tree.frame("Number"):
        place, digit = field(tree, "place"), field(tree, "digit")
        is_right = digit.compare("EQUAL", count // place % 10).max(digit.compare("EQUAL", COMMA)) > 0
        cards = piece(mesh, Piece.CARDS).where((place < 1).max(is_right & (place <= count.max(1))) > 0)
    with tree.frame("Curve"):
        due = field(tree, "due")
        to_head = tree.xyz(time - due, (level - field(tree, "level")) * field(tree, "rises")) * field(tree, "units")
    tree.output("Cards", tree.add("GeometryNodeSetPosition", cards, due > time, Offset=to_head))


@shared("Life3D Cards")
def cards_in_picture(tree: Tree) -> None:
    """A column at the right of a landscape picture, or a block low in a portrait one, clear of the captions."""
    cards, captions = tree.input("Cards", "Geometry"), tree.input("Captions", "Geometry")
    size = tree.input("Size", "Float")
    with tree.frame("Arrange"):
        frame, position = tree.group(lens.picture()), tree.add("GeometryNodeInputPosition")
        sides, corner = _parts(frame["Sides"]), _parts(frame)
        portrait = sides["Y"] > sides
        cards = tree.add("GeometryNodeSetPosition", cards, Offset=portrait.pick(*(field(tree, n) for n in room.WAYS)))
        low, high = _bounds(cards)
        extent = _parts(high - low)
        widest = portrait.pick(size * sides * (2 * room.WIDEST), corner * 2)
        scale = portrait.pick(size * room.IN_LANDSCAPE, size * room.IN_PORTRAIT).min(widest / extent)
    with tree.frame("Keep clear of the captions"):
        at = _parts(position)
        is_above = (at["Y"] > 0.0) & (portrait.max(at > corner - extent * scale - GAP) > 0)
        lowest = tree.add("GeometryNodeAttributeStatistic", captions, is_above, at["Y"])["Min"]
        top = (lowest > 0.0).pick(corner["Y"], lowest - 2 * GAP)
        foot = portrait.pick(corner["Y"] * -1, sides["Y"] * (2 * room.COVERED - 1))
        scale = scale.min((top - foot) / extent["Y"])
    with tree.frame("Place"):
        shift = portrait.pick(tree.xyz(corner - extent * scale, top), tree.xyz(extent * scale / -2, foot))
        placed = tree.add("GeometryNodeTransform", cards, Translation=shift, Scale=tree.xyz(scale, scale, 1.0))
    tree.output("Cards", placed)
    tree.output("Inward", portrait.pick(tree.xyz(-1.0), (0, 1, 0)))


def _obstacle(geometry: Socket, away: Socket) -> Socket:
    tree, (low, high) = geometry.tree, _bounds(geometry)
    point = tree.add("GeometryNodePoints", tree.math("DISTANCE", low, high) > 0.0, (low + high) / 2)
    return point.store(life_half=(high - low) / 2 + (0.02, 0.02, 0), life_shown=tree.value(1), life_away=away)


@shared("Life3D Layers")
def layers(tree: Tree) -> None:
    """Shapes of the picture, before the scene's camera. Their z is their layer."""
    shapes, run, guide = tree.input("Shapes", "Geometry"), tree.input("Run", "Object"), tree.input("Guide", "Object")
    with tree.frame("Camera"):
        eye, position = lens.Lens(tree), tree.add("GeometryNodeInputPosition")
        flat = position * (1, 1, 0)
    with tree.frame("Distance"):
        panels = shapes.where(_parts(position)["Z"].compare("EQUAL", float(Layer.PANEL)))
        depth = lens.distance_for(eye, panels, flat, run, guide, "FACES")
        step = lens.layer_step(eye, depth)
        place = eye.place(flat, depth + step * _parts(position)["Z"])
    tree.output("Geometry", tree.add("GeometryNodeSetPosition", shapes, Position=place))


@shared("Life3D Overlays")
def group(tree: Tree) -> None:
    """A run's rule card, legend, graph and labels, held in the picture."""
    mesh, run = tree.input("Geometry", "Geometry"), tree.input("Run", "Object")
    captions = tree.input("Captions", "Object", "Text that the overlays keep clear of")
    guide = tree.input("Guide", "Object", "The floor, which must not hide them")
    card_size, label_size = (
        tree.input(f"{name} Size", "Float", default_value=1, min_value=0, max_value=3) for name in ("Card", "Label")
    )
    most = tree.input("Most Labels", "Int", "In the picture at once", default_value=MOST_LABELS, min_value=0)
    fade = tree.input("Fade", "Float", "The run's own, with which its labels shrink away", min_value=0, max_value=1)
    kinds = {"Generation": "Float", "Explode": "Float", "Slice": "Bool", "Slicer": "Object", "Cut": "Int"}
    generation, gap, slices, slicer, cut = (
        tree.input(name, kind, "The run's own, which the overlays follow", "From the Run")
        for name, kind in kinds.items()
    )
    with tree.frame("The run and the captions"):
        source = tree.add("GeometryNodeObjectInfo", run)
        clock = tree.attribute("life_generation")  # which cannot be switched on in a linked run
        time = source["Geometry"].sample(clock["Exists"], 0).pick(generation, source["Geometry"].sample(clock, 0))
        to_own = tree.add("GeometryNodeObjectInfo", run, transform_space="RELATIVE")["Transform"]
        position, words = tree.add("GeometryNodeInputPosition"), tree.add("GeometryNodeObjectInfo", captions)
        to_picture = tree.add("GeometryNodeObjectInfo", captions, transform_space="RELATIVE")["Transform"]
        flat, _ = lens.Lens(tree).seen(tree.add("FunctionNodeTransformPoint", position, to_picture))
        words = tree.add("GeometryNodeSetPosition", words["Geometry"], Position=flat)
    with tree.frame("Cards and labels"):
        cards = tree.group(cards_in_picture(), tree.group(graph(), mesh, time), words, card_size)
        upper = words.where(_parts(position)["Y"] > -0.5)
        ways = (cards, cards["Inward"]), (upper, tree.xyz(y=-1.0)), (upper["Inverted"], tree.xyz(y=1.0))
        obstacles = tree.join(*(_obstacle(*pair) for pair in ways))
        slicer = tree.add("GeometryNodeObjectInfo", slicer, transform_space="RELATIVE")["Transform"]
        slicer = tree.add("FunctionNodeMatrixMultiply", tree.add("FunctionNodeInvertMatrix", to_own), slicer)
        found = tree.group(objects(), mesh, time, gap, slices, slicer, cut)
        tags = tree.group(labels(), mesh, found, to_own, obstacles, label_size, most, 1 - fade)
    # Under depth of field, labels stay in focus even where a cell may hide them: there is always one near.
    tree.output("Geometry", tree.join(tree.group(layers(), cards, run, guide), tree.group(layers(), tags, None, guide)))
