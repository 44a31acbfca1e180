"""Node groups that look at the sites around each cell."""

from ....engine.film.table import Header
from ...blender.nodes import Socket, Tree, shared
from .reading import header, header_vector

_AROUND = 27


@shared("Life3D Probes")
def probes(tree: Tree) -> None:
    """27 points a cell, each with its step from the cell and how alive the cell there is."""
    cells, table, mask = tree.input("Cells", "Geometry"), tree.input("Table", "Geometry"), tree.input("Mask", "Int")
    with tree.frame("Step in each direction"):
        copies = tree.add("GeometryNodeDuplicateElements", cells, Amount=_AROUND)
        number = copies["Duplicate Index"]
        step = tree.xyz(number % 3, number // 3 % 3, number // 9) - 1
        wanted = mask // tree.math("POWER", 2, number) % 2
        position = tree.add("GeometryNodeInputPosition")
        ends = header_vector(table, Header.WRAP_HIGH) - 0.5, header_vector(table, Header.WRAP_LOW) - 0.5
        site = tree.math("WRAP", position + step, *ends)
    with tree.frame("Look there"):
        life = alive(table)
        living = cells.where(life > 0.0)  # a trail may share a live cell's site
        nearest = tree.add("GeometryNodeSampleNearest", living, site)
        found = tree.math("DISTANCE", living.sample(position, nearest), site) < 0.5
        touch = living.sample(life, nearest) * (found * wanted)
        tree.output("Probes", copies.store(life_step=step, life_touch=touch))


def alive(table: Socket) -> Socket:
    """1 for a live cell, 0 for a decaying one, and between the two as it is born or dies."""
    tree = table.tree
    return (tree.attribute("life_age") + 1).min(tree.attribute("life_left") - header(table, Header.DECAY)).clamp()


@shared("Life3D Neighbours")
def neighbours(tree: Tree) -> None:
    """The cells, each with its number of live neighbours."""
    cells, table = tree.input("Cells", "Geometry"), tree.input("Table", "Geometry")
    around = tree.group(probes(), cells, table, header(table, Header.NEIGHBOURS))
    index = tree.add("GeometryNodeInputIndex")
    total = tree.add("GeometryNodeAccumulateField", tree.attribute("life_touch"), index // _AROUND)["Total"]
    tree.output("Cells", cells.store(life_neighbours=around.sample(total, index * _AROUND)))


@shared("Life3D Bonds")
def bonds(tree: Tree) -> None:
    """A point midway between each pair of touching cells, with a rod's rotation and scale."""
    cells, table = tree.input("Cells", "Geometry"), tree.input("Table", "Geometry")
    thickness = tree.attribute("life_touch").min(alive(table))
    step = tree.attribute("life_step", "FLOAT_VECTOR")
    pairs = tree.group(probes(), cells, table, header(table, Header.BONDS)).where(thickness > 0.0)
    tree.output("Points", tree.add("GeometryNodeSetPosition", pairs, Offset=step * 0.5))
    tree.output("Rotation", tree.add("FunctionNodeAlignRotationToVector", Vector=step))
    tree.output("Scale", tree.xyz(thickness, thickness, tree.math("LENGTH", step)))
