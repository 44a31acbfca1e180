"""Node groups that open a run up: the slicer, and the exploded view."""

from ....engine.film.table import Header
from ...blender.nodes import Socket, Tree, shared
from .reading import anchors, header_vector

CUTS = ("Inside Box", "Outside Box", "Above Plane")  # what the slicer takes away. Files store the position
_EDGE = 0.25  # sites on either side of a cut, over which a cell shrinks away


def in_sites(block: Socket, table: Socket) -> Socket:
    """An object's matrix, in the coordinates of the run's sites."""
    tree = block.tree
    relative = tree.add("GeometryNodeObjectInfo", block, transform_space="RELATIVE")["Transform"]
    inverse = tree.add("FunctionNodeInvertMatrix", tree.group(anchors(), table))
    return tree.add("FunctionNodeMatrixMultiply", inverse, relative)


@shared("Life3D Exploding")
def exploding(tree: Tree) -> None:
    """The matrix that pulls the layers apart, as `engine.film.explaining.exploding` has it."""
    table, gap, axis = tree.input("Table", "Geometry"), tree.input("Gap", "Float"), tree.input("Axis", "Int")
    gaps = axis.pick(tree.xyz(x=gap), tree.xyz(y=gap), tree.xyz(z=gap))
    shift = gaps * header_vector(table, Header.LOW) * -1
    tree.output("Matrix", tree.add("FunctionNodeCombineTransform", Translation=shift, Scale=gaps + 1))


@shared("Life3D Exploded")
def exploded(tree: Tree) -> None:
    """Points under that matrix, with the steps and paths that start from them."""
    points, matrix = tree.input("Points", "Geometry"), tree.input("Matrix", "Matrix")
    for name in ("life_step", "life_vector"):
        step = tree.attribute(name, "FLOAT_VECTOR")
        longer = points.store(**{name: tree.add("FunctionNodeTransformDirection", step, matrix)})
        points = points.sample(step["Exists"], 0).pick(points, longer)
    place = tree.add("FunctionNodeTransformPoint", tree.add("GeometryNodeInputPosition"), matrix)
    tree.output("Points", tree.add("GeometryNodeSetPosition", points, Position=place))


@shared("Life3D Sliced")
def sliced(tree: Tree) -> None:
    """The points that a slicer leaves, each with the share of its size that is left."""
    points, slicer, cut = tree.input("Points", "Geometry"), tree.input("Slicer", "Matrix"), tree.input("Cut", "Int")
    with tree.frame("Sites from its faces"):
        inverse = tree.add("FunctionNodeInvertMatrix", slicer)
        within = tree.add("FunctionNodeTransformPoint", tree.add("GeometryNodeInputPosition"), inverse)
        size = tree.math("ABSOLUTE", tree.add("FunctionNodeSeparateTransform", slicer)["Scale"])
        faces = tree.add("ShaderNodeSeparateXYZ", (tree.math("ABSOLUTE", within) - 1) * size)
        outside = inverse["Invertible"].pick(1.0, faces.max(faces["Y"]).max(faces["Z"]))
        below = inverse["Invertible"].pick(1.0, tree.add("ShaderNodeSeparateXYZ", within * size)["Z"] * -1)
    share = cut.pick(outside, outside * -1, below).remap(-_EDGE, _EDGE, curve="SMOOTHSTEP")
    tree.output("Points", points.store(life_cut=1 - share).where(tree.attribute("life_cut") < 0.999))
