"""Node groups for easing, budding, the cutaway and trails."""

from ....engine.film.table import Header
from ...blender.nodes import Tree, shared
from .reading import column, header, header_vector


@shared("Life3D Ease", revision=2)
def ease(tree: Tree) -> None:
    """Time that rests at each whole generation, and eases from one to the next."""
    table, generation, hold = (
        tree.input("Table", "Geometry"),
        tree.input("Generation", "Float"),
        tree.input("Hold", "Float"),
    )
    within = generation.max(tree.input("First", "Float")).min(header(table, Header.LAST))
    whole, margin = tree.math("FLOOR", within), hold.min(0.999) / 2
    tree.output("Even Time", within)
    tree.output("Time", whole + (within - whole).remap(margin, 1 - margin, curve="SMOOTHSTEP"))


@shared("Life3D Budding")
def budding(tree: Tree) -> None:
    """The cells, with each that is being born on its way out of a parent."""
    cells, table = tree.input("Cells", "Geometry"), tree.input("Table", "Geometry")
    age, place = tree.attribute("life_age"), column(table, "parent", tree.attribute("life_row", "INT")) - 1
    step = tree.xyz(place % 3, place // 3 % 3, place // 9) - 1
    tree.output(
        "Cells", tree.add("GeometryNodeSetPosition", cells, (age < 0.0) & (place > -1), Offset=step * (age * -1))
    )


@shared("Life3D Cutaway")
def cutaway(tree: Tree) -> None:
    """The cells without the corner that faces the front, the right and the top."""
    cells, table, depth = tree.input("Cells", "Geometry"), tree.input("Table", "Geometry"), tree.input("Depth", "Float")
    low, high = header_vector(table, Header.LOW) - 0.5, header_vector(table, Header.HIGH) + 0.5
    inward = ((tree.add("GeometryNodeInputPosition") - low) / (high - low) - (1, 0, 1)) * (-1, 1, -1)
    axes = tree.add("ShaderNodeSeparateXYZ", inward)
    kept = cells.where(axes.max(axes["Y"]).max(axes["Z"]) > depth - 1e-4)  # cells on the cut stay
    tree.output("Cells", (depth > 0.0).pick(cells, kept))


@shared("Life3D Trails", revision=2)
def trails(tree: Tree) -> None:
    """A point for each cell that is dying or died lately, with a bead and its dwindling scale."""
    cells, length = tree.input("Cells", "Geometry"), tree.input("Length", "Int")
    left = tree.attribute("life_left")
    dying = cells.where((left < 1.0) & (tree.attribute("life_age") > 0.0))
    tree.output("Points", tree.add("GeometryNodeRemoveAttribute", dying, Name="life_glow"))
    tree.output("Bead", tree.add("GeometryNodeSetShadeSmooth", tree.add("GeometryNodeMeshUVSphere", 8, 5, 0.085)))
    tree.output("Scale", left.remap(length * -1, 0))


@shared("Life3D Realized")
def realized(tree: Tree) -> None:
    """The cells as real mesh, with each vertex's place in its own cell, by which a look finds a cube's edges."""
    cells = tree.input("Cells", "Geometry").store(life_local=tree.add("GeometryNodeInputPosition"))
    tree.output("Mesh", tree.add("GeometryNodeRealizeInstances", cells))
