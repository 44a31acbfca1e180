"""Node groups for easing, the cutaway and trails."""

from ....engine.film.table import Header
from ...blender.nodes import Tree, shared
from .reading import header, header_vector


@shared("Life3D Ease")
def ease(tree: Tree) -> None:
    """Time that rests at each whole generation, and eases from one to the next."""
    table, generation, hold = (
        tree.input("Table", "Geometry"),
        tree.input("Generation", "Float"),
        tree.input("Hold", "Float"),
    )
    within = generation.max(0.0).min(header(table, Header.LAST))
    whole, margin = tree.math("FLOOR", within), hold.min(0.999) / 2
    tree.output("Time", whole + (within - whole).remap(margin, 1 - margin, curve="SMOOTHSTEP"))


@shared("Life3D Cutaway")
def cutaway(tree: Tree) -> None:
    """The cells without the corner that faces the front, the right and the top."""
    cells, table, depth = tree.input("Cells", "Geometry"), tree.input("Table", "Geometry"), tree.input("Depth", "Float")
    low, high = header_vector(table, Header.LOW) - 0.5, header_vector(table, Header.HIGH) + 0.5
    inward = ((tree.add("GeometryNodeInputPosition") - low) / (high - low) - (1, 0, 1)) * (-1, 1, -1)
    axes = tree.add("ShaderNodeSeparateXYZ", inward)
    kept = cells.where(axes.max(axes["Y"]).max(axes["Z"]) > depth - 1e-4)  # cells on the cut stay
    tree.output("Cells", (depth > 0.0).pick(cells, kept))


@shared("Life3D Trails")
def trails(tree: Tree) -> None:
    """A point for each cell that is dying or died lately, with a bead and its dwindling scale."""
    cells, length = tree.input("Cells", "Geometry"), tree.input("Length", "Int")
    left = tree.attribute("life_left")
    tree.output("Points", cells.where((left < 1.0) & (tree.attribute("life_age") > 0.0)))
    tree.output("Bead", tree.add("GeometryNodeSetShadeSmooth", tree.add("GeometryNodeMeshUVSphere", 8, 5, 0.085)))
    tree.output("Scale", left.remap(length * -1, 0))
